package compare_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/shard"
)

func saveShard(t *testing.T, dir string, tables []compare.Table, methods []compare.Method, o compare.Options, which shard.Shard) {
	t.Helper()
	if err := must(compare.RunShard(t.Context(), tables, methods, o, which)).Save(filepath.Join(dir, which.FileName())); err != nil {
		t.Fatal(err)
	}
}

func TestMergedShardsAreTheWholeComparison(t *testing.T) {
	methods := []compare.Method{logistic, neighbours(1, 5), compare.Fixed("too many", neighbours(1000).Grid[0].Learner)}
	o := compare.Options{Splits: 3, Noises: []compare.Noise{compare.Symmetric(0, 0.2)}}
	whole := must(compare.Run(t.Context(), moons(1), methods, o))
	for _, n := range []int{1, 4, 25} {
		dir := t.TempDir()
		for i := range n {
			saveShard(t, dir, moons(1), methods, o, shard.Shard{Index: i, Count: n})
		}
		merged := must(compare.Merge(t.Context(), must(shard.Open(dir))))
		if diff := cmp.Diff(string(must(whole.MarshalBinary())), string(must(merged.MarshalBinary()))); diff != "" {
			t.Errorf("%d shards: %s", n, diff)
		}
	}
}

func TestShardsOfOtherComparisonsAreRefused(t *testing.T) {
	merge := func(tables []compare.Table, method compare.Method, o compare.Options) error {
		dir := t.TempDir()
		saveShard(t, dir, moons(1), []compare.Method{neighbours(1, 5)}, compare.Options{}, shard.Shard{Index: 0, Count: 2})
		saveShard(t, dir, tables, []compare.Method{method}, o, shard.Shard{Index: 1, Count: 2})
		return fixture.Err(shard.Open(dir))
	}
	fixture.Refusals{
		"its data":    merge(moons(2), neighbours(1, 5), compare.Options{}),
		"its methods": merge(moons(1), neighbours(1, 7), compare.Options{}),
		"its seed":    merge(moons(1), neighbours(1, 5), compare.Options{Seed: 1}),
		"its noise":   merge(moons(1), neighbours(1, 5), compare.Options{Noises: []compare.Noise{compare.Symmetric(0.1)}}),
		"its metrics": merge(moons(1), neighbours(1, 5), compare.Options{Metrics: []compare.Metric{compare.AUC}}),
	}.Check(t)
}

func TestGroupsStayInOnePart(t *testing.T) {
	d := parity()[0].Data
	groups := make([]int, d.Len())
	for i := range groups {
		groups[i] = i / 5
	}
	var scored, leaks atomic.Int64
	spy := learnerFunc(func(train *rml.Dataset) (rml.Model, error) {
		ids := train.IDs()
		return rml.NewModel(train.Schema(), func(out, x []float64) {
			out[0] = 1
			scored.Add(1)
			if slices.ContainsFunc(ids, func(id int) bool { return groups[id] == groups[int(x[0])] }) {
				leaks.Add(1)
			}
		}), nil
	})
	noises := []compare.Noise{compare.Symmetric(0.2), compare.Asymmetric(0.2), compare.InstanceDependent(0.2), compare.Imbalance(0.5)}
	must(compare.Run(t.Context(), []compare.Table{{Name: "grouped", Data: must(d.WithGroups(groups))}}, []compare.Method{compare.Fixed("spy", spy)}, compare.Options{Splits: 3, Noises: noises}))
	if scored.Load() == 0 || leaks.Load() > 0 {
		t.Errorf("%d of %d scored rows had a relative in training", leaks.Load(), scored.Load())
	}
}

func TestRankedPutsTheBestFirstAndTheLostLast(t *testing.T) {
	s := compare.Summary{Estimates: []compare.Estimate{
		{Rate: 0.2, Method: "a", Mean: math.NaN()}, {Rate: 0.2, Method: "b", Mean: 1}, {Rate: 0.2, Method: "c", Mean: 2},
		{Method: "d", Mean: 4}, {Method: "e", Mean: 3},
	}}
	for higher, want := range map[bool]string{true: "cbade", false: "bcaed"} {
		s.Higher = higher
		got := ""
		for _, e := range s.Ranked().Estimates {
			got = fmt.Sprint(got, e.Method)
		}
		if got != want {
			t.Errorf("with Higher %v the order is %s, want %s", higher, got, want)
		}
	}
}

// The files stand for what users have stored, and must never change.
func TestStoredShardsStillMerge(t *testing.T) {
	methods, o := []compare.Method{neighbours(1, 5)}, compare.Options{Splits: 2}
	var paths []string
	for i := range 2 {
		which := shard.Shard{Index: i, Count: 2}
		paths = append(paths, filepath.Join("testdata", "v1-"+which.FileName()))
		var fresh part.Part
		if err := fresh.UnmarshalBinary(must(compare.RunShard(t.Context(), moons(1), methods, o, which))); err != nil {
			t.Fatal(err)
		}
		fixture.Stored(t, paths[i], &fresh, new(part.Part))
	}
	merged, whole := must(compare.Merge(t.Context(), must(shard.Open(paths...)))), must(compare.Run(t.Context(), moons(1), methods, o))
	fixture.Near(t, "accuracy", 1e-12, merged.Frame().Col("accuracy").Float(), whole.Frame().Col("accuracy").Float()...)
}
