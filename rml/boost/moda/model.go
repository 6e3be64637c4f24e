package moda

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

var errEmpty = errors.New("moda: the model is empty; fit one first")

// A Model is a fitted classifier.
type Model struct {
	plms []*PLM
}

// PLMs returns a score for each class against the rest or, if there are two classes,
// the one score of the second.
func (m *Model) PLMs() []*PLM { return slices.Clone(cmp.Or(m, new(Model)).plms) }

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema {
	m = cmp.Or(m, new(Model))
	if len(m.plms) == 0 {
		return rml.Schema{}
	}
	return m.plms[0].space.Schema.Clone()
}

// Complexity returns the number of terms, over all the classes.
func (m *Model) Complexity() float64 {
	m = cmp.Or(m, new(Model))
	terms := 0
	for _, h := range m.plms {
		terms += h.Rounds()
	}
	return float64(terms)
}

// Predict gives each class its posterior σ(H), scaled to sum to 1 if there are more
// than two. Where no region covers a row, a class gets its share of the training rows.
//
// Under an asymmetric loss, the likelier class is not always the sign of H.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	m = cmp.Or(m, new(Model))
	return batch.Only(m.predict(ctx, d, []int{maxRounds}))
}

// predict reads each row's scores after each of the rounds, which rise.
func (m *Model) predict(ctx context.Context, d *rml.Dataset, rounds []int) ([]*rml.Predictions, error) {
	if len(m.plms) == 0 {
		return nil, errEmpty
	}
	var p point
	space := m.plms[0].space
	all, err := batch.Predict(ctx, space.Schema, d, len(rounds), func(out [][]float64, x []float64) {
		p.reset(space, x)
		for _, h := range m.plms {
			score, covered := 0.0, false
			p.took = p.took[:0]
			for step, round := range rounds {
				for t := len(p.took); t < min(round, len(h.terms)); t++ {
					v, inside := p.pass(&h.terms[t])
					score += v
					covered = covered || inside
				}
				yes, no := h.share, 1-h.share
				if covered {
					yes, no = h.trace.Loss.Weight(0, score), h.trace.Loss.Weight(1, score)
				}
				out[step][h.class] = yes
				if len(m.plms) == 1 {
					out[step][0] = no
				}
			}
		}
		for _, posteriors := range out {
			m.normalise(posteriors)
		}
	})
	for step := 0; err == nil && step < len(all); step++ {
		err = all[step].Check(d) // a user's hypothesis may be NaN
	}
	if err != nil {
		return nil, err
	}
	return all, nil
}

func (m *Model) normalise(posteriors []float64) {
	if floats.Sum(posteriors) == 0 { // every class has ruled itself out
		for _, h := range m.plms {
			posteriors[h.class] = h.share
		}
	}
	sum := floats.Sum(posteriors)
	for k := range posteriors {
		posteriors[k] /= sum
	}
}

// AtRounds returns the ladder that is l with each of these numbers in place of Rounds.
// A round never depends on those after it, so one run holds them all.
func (l Learner) AtRounds(rounds ...int) rml.Ladder {
	return ladder{l, slices.Sorted(slices.Values(rounds))}
}

type ladder struct {
	learner Learner
	rounds  []int
}

func (l ladder) Axis() rml.Axis {
	return rml.Axis{Name: "rounds", Values: ints.Floats(l.rounds)}
}

func (l ladder) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	if err := batch.CheckCounts("moda", l.Axis()); err != nil {
		return nil, err
	}
	if l.learner.Validation != 0 || l.learner.Patience != 0 {
		return nil, errors.New("moda: a ladder sets the rounds itself, so it cannot stop early; " +
			"leave Validation and Patience unset")
	}
	l.learner.Rounds = l.rounds[len(l.rounds)-1]
	m, err := l.learner.fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return staged{m, l.rounds}, nil
}

type staged struct {
	longest *Model
	rounds  []int
}

func (s staged) Model(step int) rml.Model {
	m := new(Model)
	for _, h := range s.longest.plms {
		m.plms = append(m.plms, h.After(s.rounds[step]))
	}
	return m
}

func (s staged) Predict(ctx context.Context, d *rml.Dataset) ([]*rml.Predictions, error) {
	return s.longest.predict(ctx, d, s.rounds)
}
