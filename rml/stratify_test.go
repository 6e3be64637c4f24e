package rml_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// withEvents returns groups that have so many rows of class 1, and so many of class 0.
func withEvents(events, others []int) *rml.Dataset {
	var y []float64
	var groups []int
	for g := range events {
		y = slices.Concat(y, slices.Repeat([]float64{1}, events[g]), make([]float64, others[g]))
		groups = append(groups, slices.Repeat([]int{g}, events[g]+others[g])...)
	}
	schema := rml.Schema{Classes: []string{"none", "event"}}
	return must(must(rml.New(schema, mat.NewDense(len(y), 1, nil), y)).WithGroups(groups))
}

func TestGroupedSplitsShareOutRareEvents(t *testing.T) {
	d := withEvents(slices.Repeat([]int{1, 0, 0, 0}, 10), slices.Repeat([]int{7, 8, 8, 8}, 10))
	for seed := range uint64(20) {
		for _, s := range append(must(rml.Folds(d, 5, seed)), must(rml.Holdout(d, 0.2, seed))) {
			if events := floats.Sum(s.Test.Labels()); events != 2 || s.Test.Len() != 64 {
				t.Errorf("seed %d: %g events in %d test rows, want 2 in 64", seed, events, s.Test.Len())
			}
		}
	}
}

// leastCost tries every way to deal the events of some groups to parts with these counts.
func leastCost(events []int, counts []float64, cost func([]float64) float64) float64 {
	if len(events) == 0 {
		return cost(counts)
	}
	least := math.Inf(1)
	for part := range counts {
		counts[part] += float64(events[0])
		least = min(least, leastCost(events[1:], counts, cost))
		counts[part] -= float64(events[0])
	}
	return least
}

func TestGroupedSplitsAreAsEvenAsBruteForce(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		events := rapid.SliceOfN(rapid.IntRange(0, 6), 6, 8).Draw(t, "events")
		others := rapid.SliceOfN(rapid.IntRange(13, 20), len(events), len(events)).Draw(t, "others")
		d := withEvents(events, others)
		seed := rapid.Uint64().Draw(t, "seed")

		var counts []float64
		for _, s := range must(rml.Folds(d, rapid.IntRange(2, 4).Draw(t, "folds"), seed)) {
			counts = append(counts, floats.Sum(s.Test.Labels()))
			if s.Test.Len() == 0 || s.Test.GroupCount()+s.Train.GroupCount() != len(events) {
				t.Fatal("a fold is empty, or divides a group")
			}
		}
		squares := func(counts []float64) float64 { return floats.Dot(counts, counts) }
		if want := leastCost(events, make([]float64, len(counts)), squares); squares(counts) != want {
			t.Fatalf("the folds have %v events, and their squares could sum to %g", counts, want)
		}

		share := rapid.SampledFrom([]float64{0.25, 0.3, 0.5}).Draw(t, "share")
		miss := func(counts []float64) float64 { return math.Abs(counts[0] - share*floats.Sum(d.Labels())) }
		got := floats.Sum(must(rml.Holdout(d, share, seed)).Test.Labels())
		if want := leastCost(events, make([]float64, 2), miss); miss([]float64{got}) > want+1e-9 {
			t.Fatalf("%g events are held out, and the share could be missed by only %g", got, want)
		}
	})
}
