package rml_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func atTimes(times ...float64) *rml.Dataset {
	return must(must(rml.New(rml.Schema{}, mat.NewDense(len(times), 1, times), times)).WithTimes(times))
}

func TestTimeSplitsNeverLearnFromTheFuture(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		times := append(rapid.SliceOf(rapid.SampledFrom([]float64{-3, 0, 0.5, 2, 7, 8, 9})).Draw(t, "times"), 1, 4)
		k := rapid.IntRange(1, len(slices.Compact(slices.Sorted(slices.Values(times))))-1).Draw(t, "k")
		splits := must(rml.TimeSplits(atTimes(times...), k, rapid.Float64Range(0.01, 0.99).Draw(t, "share")))
		past := splits[0].Train.Len()
		for _, s := range splits {
			if slices.Max(s.Train.Labels()) >= slices.Min(s.Test.Labels()) || s.Train.Len() != past {
				t.Fatalf("trains on %v to test on %v", s.Train.Labels(), s.Test.Labels())
			}
			past += s.Test.Len()
		}
		if len(splits) != k || past != len(times) {
			t.Fatalf("%d splits cover %d rows, want %d and %d", len(splits), past, k, len(times))
		}
	})
}

func TestSplitsFollowTime(t *testing.T) {
	d := atTimes(8, 7, 6, 5, 4, 3, 2, 1)
	equal(t, "holdout", must(rml.Holdout(d, 0.25, 3)).Test.Times(), []float64{8, 7})
	equal(t, "first period", must(rml.TimeSplits(d, 2, 0.5))[0].Test.Times(), []float64{6, 5})
	equal(t, "fold", must(rml.Folds(d, 4, 3))[1].Test.Times(), []float64{4, 3})
	grouped := must(d.WithGroups([]int{0, 1, 2, 0, 3, 1, 2, 3}))
	equal(t, "purged", must(rml.Holdout(grouped, 0.25, 0)).Train.Times(), []float64{6, 4, 2, 1})
	fixture.Refusals{
		"have no times":          fixture.Err(rml.TimeSplits(must(d.WithTimes(nil)), 1, 0.5)),
		"have 8 different times": fixture.Err(rml.TimeSplits(d, 8, 0.5)),
		"between 0 and 1":        fixture.Err(rml.Holdout(d, 1, 0)),
		"leave the groups out":   fixture.Err(rml.Holdout(must(d.WithGroups(make([]int, 8))), 0.5, 0)),
		"time of row 1":          fixture.Err(atTimes(1, 2).WithTimes([]float64{1, nan})),
	}.Check(t)
}

func TestStoredTimes(t *testing.T) {
	old := new(rml.Dataset)
	fixture.Stored(t, "testdata/dataset.v2", atTimes(3, 0.1, 2), old)
	equal(t, "times", old.Times(), []float64{3, 0.1, 2})
}
