package main

import (
	"context"
	"errors"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
)

// rowCounts reads --rows. It returns nil if that was not given.
func (c *sweepCommand) rowCounts() (counts []int, err error) {
	if c.Rows == "" {
		return nil, nil
	}
	whole := builtin.Domain{Least: 1, Most: math.MaxInt32, Whole: true, Words: "whole numbers from 1 up"}
	values, err := ladderKind{Ladder: builtin.Ladder{Setting: "rows", Domain: whole}}.asWritten("--rows", c.Rows)
	for _, v := range values {
		counts = append(counts, int(v))
	}
	return counts, err
}

// overRows turns the sweep of one model into its learning curve.
func (s sweep) overRows(counts []int) (sweep, error) {
	if len(s.ladder.Axis().Values) > 1 {
		return s, errors.New("--rows varies the rows of one model; give --ladder a single value")
	}
	s.ladder = biasvar.Rows(onlyStep{s.ladder}, counts...)
	s.options.TrainingError = true
	if s.options.Fraction == 0.5 { // the default, which the library raises if it must
		s.options.Fraction = 0
	}
	return s, nil
}

// onlyStep is the learner of a ladder that has one step.
type onlyStep struct{ ladder rml.Ladder }

func (l onlyStep) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	staged, err := l.ladder.Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return staged.Model(0), nil
}
