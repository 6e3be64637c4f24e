package gbdt

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// A chooser applies a row-wise loss. Its batch is every row.
type chooser struct {
	rule   loss.Rule
	rows   []loss.Row
	losses []loss.Objective
}

func newChooser(l loss.Rowwise, s *scored) (*chooser, error) {
	rule, err := l.Start(s.data)
	if err != nil {
		return nil, err
	}
	if rule == nil {
		return nil, errors.New("gbdt: the loss's Start returned nil; return a loss.Rule")
	}
	c := &chooser{rule: rule, losses: make([]loss.Objective, s.data.Len())}
	for i, id := range s.data.IDs() {
		r := loss.Row{Index: i, ID: id, Features: s.data.Row(i), Label: s.data.Label(i), Copies: s.weights[i]}
		r.Scores = make([]float64, s.width())
		if s.classes > 0 {
			r.P = make([]float64, s.classes)
		}
		c.rows = append(c.rows, r)
	}
	return c, nil
}

// choose sets each row's loss for a round. It returns the weights omega, which may be nil, with
// those of the rows that have no loss shared among the others.
func (c *chooser) choose(s *scored, omega []float64, round int, progress float64) ([]float64, error) {
	for i, plain := range s.losses(plainLoss(s.classes > 0)) {
		r := &c.rows[i]
		s.row(r.Scores, i)
		if s.classes > 0 {
			copy(r.P, r.Scores)
			simd.Softmax(r.P)
		}
		r.Loss = plain
		r.Epoch = round
		r.Progress = progress
	}
	clear(c.losses)
	if err := c.rule(c.losses, c.rows); err != nil {
		return nil, err
	}

	shared := slices.Repeat([]float64{1}, len(c.rows))
	copy(shared, omega)
	all := floats.Dot(shared, s.weights)
	for i, l := range c.losses {
		if l == nil {
			shared[i] = 0
			c.losses[i] = plainLoss(s.classes > 0)
		}
	}
	if kept := floats.Dot(shared, s.weights); kept > 0 {
		floats.Scale(all/kept, shared)
	}
	return shared, nil
}
