package paper

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
)

// A Script is both an oracle and a weak learner, and plays given rounds. It is for
// the data of [Numbered].
type Script []Round

// A Round has the hypothesis First on row 0, and Rest on the rows From to To. Its
// region is wherever that is not zero.
type Round struct {
	First    float64
	From, To int
	Rest     float64
}

// At implements [moda.Hypothesis].
func (r Round) At(x []float64) float64 {
	switch row := int(x[0]); {
	case row == 0:
		return r.First
	case row >= r.From && row <= r.To:
		return r.Rest
	}
	return 0
}

// Regions implements [moda.Oracle].
func (p Script) Regions(s *moda.State) iter.Seq[moda.Region] {
	return func(yield func(moda.Region) bool) {
		for n, r := range p {
			if s.Round() < n || !yield(s.Where(func(x []float64) bool { return r.At(x) != 0 })) {
				return
			}
		}
	}
}

// Learn implements [moda.WeakLearner].
func (p Script) Learn(s *moda.State, _ moda.Region) moda.Hypothesis { return p[s.Round()] }

// Numbered returns the rows 0 to last, which is at least 1. All are positive, and their
// one feature is their number.
func Numbered(last int) (*rml.Dataset, error) {
	n := max(last, 1) + 1
	x := mat.NewVecDense(n, floats.Span(make([]float64, n), 0, float64(n-1)))
	return rml.New(rml.Schema{Classes: []string{"negative", "positive"}}, x, slices.Repeat([]float64{1}, n))
}
