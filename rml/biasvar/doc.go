// Package biasvar measures error, bias and variance for each row at each step of
// a ladder, as defined by Wu et al., "A Mathematical Foundation for Robust
// Machine Learning based on Bias-Variance Trade-off" (2021), Eq 3-17.
//
// The definitions average over training sets, and there are two ways to get many
// of those. [Simulate] draws them from a generator, whose known truth separates
// noise from bias. [Sweep] resamples a real table and scores each row with the
// models that did not see it.
//
// Either way a [Result] gives a [Curve] for the whole table or for any of its
// rows, and [Curve.Balance] finds the best complexity under both of the paper's
// meanings: where error is least, and where bias equals variance.
//
// [Rows] is a ladder that varies the size of the training set, for a learning curve, and
// [Options.TrainingError] adds the error on the training rows to any sweep.
//
// Two results say which way a robust method will move complexity, before it is run.
// [Result.Hardness] does so for weights or terms that act in scoring, and
// [TrainingEffects] for those that act in training.
//
// A result depends on the seed and not on the number of workers. Memory grows
// with rows, steps and classes, and not with replicates. [SweepShard] and [Merge]
// divide a sweep among machines.
package biasvar
