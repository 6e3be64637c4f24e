package biasvar

import (
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/shard"
)

// maxGroups is how many groups a sweep's rounds are dealt into. Leaving out one
// group at a time gives standard errors, here with 9 degrees of freedom, for any
// set of rows, without keeping any prediction.
const maxGroups = 10

// A union is the joining of moments of n vectors with those of k more. Moments are the
// mean, and then the scatter: the sum of squared distances from that mean. They are kept
// for all the steps side by side, as [simd.Tally] has them.
type union struct{ share, gain float64 }

func join(n, k int) union {
	share := float64(k) / float64(n+k)
	return union{share, float64(n) * share}
}

// add takes a row of x, which stands for k equal vectors, into each of the given rows of
// moments.
func (u union) add(moments simd.Matrix, rows []int, x simd.Matrix) {
	simd.Tally(moments, rows, x, u.share, u.gain)
}

// merge takes other moments into these. It is the update of Chan, Golub and LeVeque,
// which stays accurate far from zero.
func (u union) merge(moments, other simd.Matrix, steps int) {
	rows, width := moments.Dims()
	u.add(moments, ints.UpTo(rows), other.Cols(0, width-steps))
	for row := range rows {
		floats.Add(moments.Row(row)[width-steps:], other.Row(row)[width-steps:])
	}
}

// A tally is all that a sweep keeps of its replicates.
type tally struct {
	rounds, groups       int // round r falls in group r % groups
	rows, steps, outputs int

	first      int         // the first group that is held; the others may be in other shards
	moments    simd.Matrix // by row: those of the embedded predictions, for each group in turn
	losses     simd.Matrix // by row: the moments of the losses
	complexity []float64   // by step: the sum over the models
}

// width returns the length of one group's moments for a row.
func (t *tally) width() int { return (t.outputs + 1) * t.steps }

// allocate makes room for the groups of some stretches. If those are all the groups, there
// is also room for a row's deviations to take the place of its moments.
func (t *tally) allocate(share []stretch) {
	if len(share) == 0 {
		return
	}
	width := len(share) * t.width()
	if len(share) == t.groups {
		width = max(width, t.groups*noiseTerm*t.steps)
	}
	t.first, t.moments = share[0].group, simd.New(t.rows, width)
	t.losses, t.complexity = simd.New(t.rows, 2*t.steps), make([]float64, t.steps)
}

// touch writes to the memory of some rows before it is first read. Otherwise the system
// would map each page twice.
func (t *tally) touch(first, end int) {
	clear(t.moments.Rows(first, end).Data())
	clear(t.losses.Rows(first, end).Data())
}

// group returns the moments of one group.
func (t *tally) group(g int) simd.Matrix {
	return t.moments.Cols((g-t.first)*t.width(), (g-t.first+1)*t.width())
}

// size returns the number of rounds in a group.
func (t *tally) size(group int) int { return (t.rounds - group + t.groups - 1) / t.groups }

// A stretch is some consecutive rounds of one group, numbered by their places in it.
type stretch struct{ group, from, to int }

// stretches returns a shard's share of the rounds. They are dealt out group by group, so
// that a shard touches few groups and its file is small.
func (t *tally) stretches(s shard.Shard) (share []stretch) {
	from, to := s.Span(t.rounds)
	for g := range t.groups {
		if first, end := max(from, 0), min(to, t.size(g)); first < end {
			share = append(share, stretch{g, first, end})
		}
		from, to = from-t.size(g), to-t.size(g)
	}
	return share
}
