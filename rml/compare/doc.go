// Package compare sets learning methods side by side under noise.
//
// [Run] tries every method on every table, kind and rate of noise, and seed. For
// each seed it sets clean test rows aside, corrupts the rest, and divides those into
// training and validation rows. Every method gets the same three parts. It fits each
// setting of its grid to the training rows, and is judged by the test scores of the
// setting that did best on the noisy validation rows. A table's groups, if it has any,
// are never divided between parts. Splits are random, unless the [Table] has times or
// test rows of its own.
//
// [Result.Frame] lists the runs. [Result.Differences] pairs them against a baseline,
// with intervals that allow for the overlap between splits of one table. [Summary.Grid] lays
// scores out for a paper, and [Summary.Ranks] tests them across tables.
//
// A result depends on the seed and not on the number of workers. With
// [Options.Store], no fit is made twice. [RunShard] and [Merge] divide a comparison
// among machines.
package compare
