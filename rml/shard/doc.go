// Package shard divides one run among several processes or machines.
//
// Each process does one [Shard] of the run, with biasvar.SweepShard or
// compare.RunShard, and saves the [Part] that it gets. [Open] checks that some files
// are all the parts of one run, and biasvar.Merge or compare.Merge joins them into
// the result that the whole run gives. So does the command rml merge, whatever
// program wrote the parts.
//
// A program that calls [Flags] can be run on a Slurm cluster by rml submit. The manual
// is docs/clusters.md.
package shard
