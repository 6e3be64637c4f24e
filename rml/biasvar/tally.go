package biasvar

import (
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/shard"
)

// maxGroups is how many groups a sweep's rounds are dealt into. Leaving out one
// group at a time gives standard errors, here with 9 degrees of freedom, for any
// set of rows, without keeping any prediction.
const maxGroups = 10

// A tally is all that a sweep keeps of its replicates.
type tally struct {
	rounds, groups       int // round r falls in group r % groups
	rows, steps, outputs int
	pass, passes         int // each pass holds the moments of another span of the rows

	first      int         // the first group that is held; the others may be in other shards
	moments    simd.Matrix // of the embedded predictions: by row of the pass, group and step
	losses     simd.Matrix // the moments of the losses: by row of the pass and step
	complexity []float64   // by step: the sum over the models
	training   []float64   // by group and step: the sum of their training errors; nil unless asked for
	zeros      []float64   // by output
}

// width returns the length of one group's moments for a row.
func (t *tally) width() int { return (t.outputs + 1) * t.steps }

// rowWidth returns the length of some groups' moments for a row. If those are all the groups,
// there is also room for the row's deviations to take their place.
func (t *tally) rowWidth(groups int) int {
	if groups == t.groups {
		return groups * max(t.width(), noiseTerm*t.steps)
	}
	return groups * t.width()
}

// span returns the first row of the pass, and the end of its rows.
func (t *tally) span() (from, to int) {
	return t.pass * t.rows / t.passes, (t.pass + 1) * t.rows / t.passes
}

// passRows returns the most rows in a pass.
func (t *tally) passRows() int { return (t.rows + t.passes - 1) / t.passes }

// allocate makes room for the groups of some stretches, or clears that of the last pass.
func (t *tally) allocate(share []stretch) {
	if len(share) == 0 {
		return
	}
	if t.pass > 0 {
		clear(t.moments.Data())
		clear(t.losses.Data())
		return
	}
	t.first = share[0].group
	t.moments = simd.New(t.passRows(), t.rowWidth(len(share)))
	t.losses = simd.New(t.passRows(), 2*t.steps)
	t.complexity = make([]float64, t.steps)
	t.zeros = make([]float64, t.outputs)
}

// group returns the moments of one group.
func (t *tally) group(g int) simd.Matrix {
	return t.moments.Cols((g-t.first)*t.width(), (g-t.first+1)*t.width())
}

// size returns the number of rounds in a group.
func (t *tally) size(group int) int { return (t.rounds - group + t.groups - 1) / t.groups }

// export returns moments as a shard stores them. There, a row has its first mean at every step,
// then its second, and so on, and last its scatters.
func (t *tally) export(moments simd.Matrix) []float64 {
	_, width := moments.Dims()
	stored := simd.New(t.rows, width)
	for row := range t.rows {
		bySteps := simd.View(t.steps, width/t.steps, moments.Row(row))
		simd.Copy(simd.View(width/t.steps, t.steps, stored.Row(row)), bySteps.T())
	}
	return stored.Data()
}

// merge takes what export gave into moments.
func (t *tally) merge(w welford, moments simd.Matrix, stored []float64) {
	width := len(stored) / t.rows
	each := width / t.steps
	bySteps := simd.New(t.steps, each)
	for row := range t.rows {
		simd.Copy(bySteps, simd.View(each, t.steps, stored[row*width:]).T())
		for step := range t.steps {
			w.merge(moments.Row(row)[step*each:], bySteps.Row(step), t.zeros)
		}
	}
}

// A stretch is some consecutive rounds of one group, numbered by their places in it.
type stretch struct{ group, from, to int }

// stretches returns a shard's share of the rounds. They are dealt out group by group, so
// that a shard touches few groups and its file is small.
func (t *tally) stretches(s shard.Shard) (share []stretch) {
	from, to := s.Span(t.rounds)
	for g := range t.groups {
		first, end := max(from, 0), min(to, t.size(g))
		if first < end {
			share = append(share, stretch{g, first, end})
		}
		from, to = from-t.size(g), to-t.size(g)
	}
	return share
}
