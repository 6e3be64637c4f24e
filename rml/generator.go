package rml

import "gonum.org/v1/gonum/mat"

// A Generator draws data sets from a known distribution P(x, y). Package synth
// has several. Its methods may be called from several goroutines at once.
type Generator interface {
	// Sample draws a data set. The same seed gives the same rows, and different
	// seeds, even consecutive ones, give independent rows.
	Sample(seed uint64) (*Dataset, error)
	// Truth returns the distribution of the label at each row of d.
	Truth(d *Dataset) (Truth, error)
}

// Truth is the distribution of the label, given the features, for some rows.
type Truth struct {
	// Mean has a column of probabilities for each class, or for regression the
	// one column E[y | x]. No prediction has a lower squared or log loss.
	Mean *mat.Dense
	// Variance is Var(y | x) for each row of a regression. Nil means zero.
	Variance []float64
}
