package gbdt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// A coding translates between labels and the scores that the trees add to.
type coding struct {
	Schema rml.Schema
	// Seen lists the classes that can be predicted.
	Seen []int `json:",omitempty"`
	// A label that is a number is Shift + Spread·score.
	Shift, Spread float64 `json:",omitzero"`
	// Start has each score before the first round.
	Start []float64
}

// constant reports whether the prediction is the same whatever the scores.
func (c coding) constant() bool { return len(c.Seen) < 2 && c.Spread == 0 }

// startScores returns the scores of some rows before the first round, by score and row.
func (c coding) startScores(rows int) [][]float64 {
	scores := make([][]float64, len(c.Start))
	for k, start := range c.Start {
		scores[k] = slices.Repeat([]float64{start}, rows)
	}
	return scores
}

// decode turns the scores of row i into its prediction.
func (c coding) decode(out []float64, scores [][]float64, i int) {
	if len(c.Seen) == 0 {
		out[0] = c.Shift + c.Spread*scores[0][i]
		return
	}
	for class := range out {
		out[class] = math.Inf(-1) // the score of a class that had no rows
	}
	out[c.Seen[0]] = 0 // the first of two has no score of its own
	for k, class := range c.Seen[len(c.Seen)-len(scores):] {
		out[class] = scores[k][i]
	}
	simd.Softmax(out)
}

// scored holds labelled rows, with their scores so far.
type scored struct {
	data    *rml.Dataset
	classes int       // those that were seen, or 0 for a number
	targets []float64 // the labels as a loss sees them
	weights []float64 // 0 for a row whose class has no score
	uniform bool      // every weight is 1
	scores  [][]float64
}

func (c coding) scored(d *rml.Dataset) *scored {
	s := &scored{data: d, classes: len(c.Seen), targets: d.Labels(), weights: d.Weights(), scores: c.startScores(d.Len())}
	s.uniform = !slices.ContainsFunc(s.weights, func(w float64) bool { return w != 1 })
	if s.classes == 0 {
		floats.AddConst(-c.Shift, s.targets)
		floats.Scale(1/c.Spread, s.targets)
		return s
	}
	for i, label := range s.targets {
		place, seen := slices.BinarySearch(c.Seen, int(label))
		s.targets[i] = float64(place * bit(seen))
		s.weights[i] *= float64(bit(seen))
	}
	return s
}

// width returns how many scores a loss sees.
func (s *scored) width() int { return max(1, s.classes) }

// row sets out to the scores of row i, as a loss sees them. The first of two classes scores 0.
func (s *scored) row(out []float64, i int) {
	out[0] = 0
	out = out[len(out)-len(s.scores):]
	for k := range out {
		out[k] = s.scores[k][i]
	}
}

// losses returns the loss of each row.
func (s *scored) losses(o loss.Objective) []float64 {
	losses := make([]float64, len(s.targets))
	scores, gradient := make([]float64, s.width()), make([]float64, s.width())
	for i, y := range s.targets {
		s.row(scores, i)
		losses[i] = o.Eval(gradient, scores, y)
	}
	return losses
}
