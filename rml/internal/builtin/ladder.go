package builtin

import (
	"context"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// MaxSteps is the most steps of a ladder.
const MaxSteps = 1000

// A Ladder is a setting of a learner that a sweep can vary.
type Ladder struct {
	Setting string
	Usual   string // the default steps, as --ladder takes them
	Domain
	Make maker
}

// A maker returns a ladder with these rising values.
type maker func(values []float64, seed uint64) rml.Ladder

// A Domain is the values that a setting may take.
type Domain struct {
	Least, Most float64
	Whole       bool
	Words       string
}

var (
	depths     = Domain{0, MaxSteps - 1, true, "whole numbers from 0 to 999"}
	counts     = Domain{1, 1e6, true, "whole numbers from 1 to a million"}
	leafCounts = Domain{2, 1e5, true, "whole numbers from 2 to 100,000"}
	penalties  = Domain{0, limit.Magnitude, false, "numbers from 0 to 1e50"}
	positive   = Domain{math.SmallestNonzeroFloat64, limit.Magnitude, false, "positive numbers up to 1e50"}
	shares     = Domain{math.SmallestNonzeroFloat64, 1, false, "positive numbers up to 1"}
)

func listed(ladder func(...float64) rml.Ladder) maker {
	return func(v []float64, _ uint64) rml.Ladder { return ladder(v...) }
}

func counted(ladder func(...int) rml.Ladder) maker {
	return func(v []float64, _ uint64) rml.Ladder { return ladder(integers(v)...) }
}

// ranged suits a ladder that takes every whole number between two.
func ranged(ladder func(first, last int) rml.Ladder) maker {
	return func(v []float64, _ uint64) rml.Ladder {
		full := ladder(int(v[0]), int(v[len(v)-1]))
		if len(full.Axis().Values) == len(v) {
			return full
		}
		return someSteps{full, v}
	}
}

func integers(values []float64) []int {
	n := make([]int, len(values))
	for i, v := range values {
		n[i] = int(v)
	}
	return n
}

// someSteps is a ladder of consecutive whole numbers, with only some of them.
type someSteps struct {
	full   rml.Ladder
	values []float64
}

func (l someSteps) Axis() rml.Axis {
	return rml.Axis{Name: l.full.Axis().Name, Values: slices.Clone(l.values)}
}

func (l someSteps) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	staged, err := l.full.Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	models := make(rml.Stages, len(l.values))
	for step, v := range l.values {
		models[step] = staged.Model(int(v - l.values[0]))
	}
	return models, nil
}
