package train

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// CoTeaching is that of Han et al. (2018), Algorithm 1. Two networks see each batch, and each
// learns from the share R of it on which the other has the smallest plain loss:
//
//	R = 1 − τ·min(T/Tₖ, 1)
//
// where T counts the epochs that are over. The networks start apart and so make different
// mistakes, which keeps either from confirming its own. The model is the first of the two.
// With τ = 0 it is the Learner's own.
type CoTeaching struct {
	// Learner describes both networks. It has one hidden layer of 32 units, if it has none.
	Learner Learner
	// Forget is τ, which is under 1. They set it to the rate of noise.
	Forget float64
	// Gradual is Tₖ, the number of epochs over which forgetting sets in. The default is their 10.
	Gradual int
}

// Fit returns a [*Model].
func (c CoTeaching) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	switch {
	case !(c.Forget >= 0 && c.Forget < 1):
		return nil, fmt.Errorf("train: Forget is %g; use the share of wrong labels, from 0 to under 1", c.Forget)
	case c.Gradual < 0:
		return nil, fmt.Errorf("train: Gradual is %d; use 1 or more", c.Gradual)
	}
	if _, err := d.Training(); err != nil {
		return nil, err
	}
	l := c.Learner
	if len(l.Hidden) == 0 {
		l.Hidden = []int{32}
	}
	if l.Loss == nil {
		l.Loss = plainLoss(d.Schema().Task() == rml.Classification)
	}
	l.Peer = true
	l.Loss = smallLoss{l.Loss, c.Forget, cmp.Or(c.Gradual, 10)}
	return l.Fit(ctx, d)
}

// smallLoss is a loss on only the rows that the peer finds easiest.
type smallLoss struct {
	loss.Objective
	forget  float64
	gradual int
}

func (s smallLoss) Start(d *rml.Dataset) (loss.Rule, error) {
	rowwise, ok := s.Objective.(loss.Rowwise)
	if !ok {
		rowwise = loss.ByRow(func(loss.Row) loss.Objective { return s.Objective })
	}
	rule, err := rowwise.Start(d)
	if err != nil {
		return nil, err
	}
	// The choice is that of self-paced learning, by the peer's losses, with min(T/Tₖ, 1) for progress.
	admit, err := weight.SelfPaced{Quantile: weight.Ramp{From: 1, To: 1 - s.forget}}.Start(d.Len())
	var judged []weight.Row
	var admitted []float64
	return func(losses []loss.Objective, batch []loss.Row) error {
		judged = judged[:0]
		for _, r := range batch {
			progress := min(float64(r.Epoch)/float64(s.gradual), 1)
			judged = append(judged, weight.Row{Loss: r.Peer.Loss, Copies: r.Copies, Progress: progress})
		}
		admitted = resize(admitted, len(batch))
		clear(admitted)
		err := cmp.Or(rule(losses, batch), admit(admitted, judged))
		for i, w := range admitted {
			if w == 0 {
				losses[i] = nil
			}
		}
		return err
	}, err
}
