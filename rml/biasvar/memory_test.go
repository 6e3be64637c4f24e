package biasvar_test

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// The moments of these sweeps take about 80 MB, which only a ladder with a short cut can divide.
func TestManyClassesAreSweptInLessMemoryToTheSameResult(t *testing.T) {
	d := must(synth.Gaussians{Classes: 250, Radius: 50, Rows: 1000}.Sample(1))
	halves := slices.Concat(slices.Repeat([]int{0}, 500), slices.Repeat([]int{1}, 500))
	for name, c := range map[string]struct {
		d      *rml.Dataset
		ladder rml.Ladder
		loss   biasvar.Loss
	}{
		"trees":                       {d, tree.Depths(5, 8), biasvar.Squared},
		"neighbours":                  {d, knn.Ks(1, 2, 3, 5), biasvar.ZeroOne},
		"a fold that misses the pass": {must(d.WithGroups(halves)), tree.Depths(5, 8), biasvar.Squared},
	} {
		t.Run(name, func(t *testing.T) {
			o := biasvar.Options{Replicates: 22, Loss: c.loss}
			want := must(biasvar.Sweep(t.Context(), c.d, unprepared{c.ladder}, o))
			fixture.CapMemory(t, 105e6)
			_, err := biasvar.Sweep(t.Context(), c.d, unprepared{c.ladder}, o)
			fixture.Refusals{"1000 rows of 250 classes at 4 steps": err}.Check(t)
			got := must(biasvar.Sweep(t.Context(), c.d, c.ladder, o))
			checkSame(t, got, want)
			if name == "trees" && !bytes.Equal(must(got.MarshalBinary()), must(want.MarshalBinary())) {
				t.Error("the results differ in their last digits")
			}
		})
	}
}

// counted counts the fits that start while another is under way.
type counted struct {
	rml.Ladder
	running, overlaps *atomic.Int64
}

func (l counted) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	l.overlaps.Add(l.running.Add(1) - 1)
	defer l.running.Add(-1)
	return l.Ladder.Fit(ctx, d)
}

func TestASweepShortOfMemoryFitsOneModelAtATime(t *testing.T) {
	d := must(synth.Moons{Rows: 5000}.Sample(1))
	ladder := counted{tree.Depths(1, 3), new(atomic.Int64), new(atomic.Int64)}
	fixture.CapMemory(t, 30e6)
	must(biasvar.Sweep(t.Context(), d, ladder, biasvar.Options{Replicates: 40, Workers: 16}))
	if n := ladder.overlaps.Load(); n > 0 {
		t.Errorf("fits overlapped %d times", n)
	}
}

func TestWorkPastALimitIsRefused(t *testing.T) {
	ctx := t.Context()
	g := synth.Curve{Rows: 1000}
	d := must(g.Sample(1))
	ladder := tree.Depths(1, 50)
	o := biasvar.Options{Replicates: 20}
	dir := t.TempDir()
	for i := range 10 {
		saveShard(t, dir, d, ladder, o, shard.Shard{Index: i, Count: 10})
	}
	parts := must(shard.Open(dir))
	fixture.CapMemory(t, 10e6)
	for _, err := range []error{
		fixture.Err(biasvar.Sweep(ctx, d, ladder, o)),
		fixture.Err(biasvar.Simulate(ctx, g, d, ladder, o)),
		fixture.Err(biasvar.SweepShard(ctx, d, ladder, o, shard.Shard{Count: 2})),
		fixture.Err(biasvar.Merge(ctx, parts)),
	} {
		fixture.Refusals{"1000 rows at 50 steps: about": err}.Check(t)
	}
	fixture.CapMemory(t, 1e6)
	fixture.Refusals{"merge where there is more memory": fixture.Err(shard.Open(dir))}.Check(t)
}
