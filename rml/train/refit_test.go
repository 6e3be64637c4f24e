package train_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/tree"
	"github.com/rml-notebooks/robustml/rml/weight"
)

func TestRefitStopsWithTheModelSoFar(t *testing.T) {
	fading := weight.Func(func(r weight.Row) float64 { return r.P() * max(0, float64(3-r.Epoch)) })
	r := train.Refit{Learner: linear.Ridge{}, Weighting: fading}
	m, stop, err := r.Run(t.Context(), numbers)
	if err != nil || stop != train.NoWeight {
		t.Fatalf("got the stop %q and the error %v", stop, err)
	}
	fixture.Refusals{"Refit.Run for the model of round 2": fixture.Err(r.Fit(t.Context(), numbers))}.Check(t)

	r.Rounds = 2
	fixture.Near(t, "predictions", 0, fixture.Must(m.Predict(t.Context(), numbers)).Labels(), fitted(t, r, numbers)...)
	if _, stop, err := r.Run(t.Context(), numbers); err != nil || stop != train.Finished {
		t.Errorf("two rounds gave the stop %q and the error %v", stop, err)
	}
}

func TestRefitOnOneLabel(t *testing.T) {
	same := fixture.Must(two.WithLabels(make([]float64, two.Len())))
	r := train.Refit{Learner: tree.Learner{}, Weighting: weight.Focal{Gamma: 2}}
	if _, stop, err := r.Run(t.Context(), same); err != nil || stop != train.OneAnswer {
		t.Errorf("got the stop %q and the error %v", stop, err)
	}
	fixture.Near(t, "predictions", 0, fitted(t, r, same), fitted(t, r.Learner, same)...)
}

func TestEveryWayToVanishIsNamed(t *testing.T) {
	onlyFirst := weight.Func(func(r weight.Row) float64 { return max(0, float64(1-r.Index)) })
	copies := slices.Repeat([]float64{1e30}, two.Len())
	copies[0] = 1e-300
	lopsided := fixture.Must(two.WithWeights(copies))
	_, _, noPace := train.Refit{Weighting: weight.SelfPaced{Threshold: weight.Constant(1e-12)}}.Run(t.Context(), two)
	for name, err := range map[string]error{
		"in the first round":    noPace,
		"outside one fold":      fixture.Err(train.Refit{Weighting: onlyFirst, Folds: 2}.Fit(t.Context(), two)),
		"by underflow":          fixture.Err(train.Refit{Weighting: onlyFirst}.Fit(t.Context(), lopsided)),
		"by underflow, in loop": fixture.Err(train.Learner{Weighting: onlyFirst}.Fit(t.Context(), lopsided)),
	} {
		if !errors.Is(err, weight.ErrVanished) {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}

type idle struct{}

func (idle) Fit(context.Context, *rml.Dataset) (rml.Model, error) { return nil, nil }

func TestRefitRefusesALearnerWithNoModel(t *testing.T) {
	fixture.Refusals{"neither a model nor an error": fixture.Err(train.Refit{Learner: idle{}}.Fit(t.Context(), two))}.Check(t)
}
