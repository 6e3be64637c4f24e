package biasvar

import (
	"math"

	"github.com/rml-notebooks/robustml/rml/shard"
)

// maxGroups is how many groups a sweep's rounds are dealt into. Leaving out one
// group at a time gives standard errors, here with 9 degrees of freedom, for any
// set of rows, without keeping any prediction.
const maxGroups = 10

// A moment summarises some vectors: their mean and then, in its last place, their
// sum of squared distances from that mean. The count is kept elsewhere.
type moment []float64

func (m moment) mean() []float64  { return m[:len(m)-1] }
func (m moment) scatter() float64 { return m[len(m)-1] }

// merge takes into m, which summarises n vectors, k more with this mean and
// scatter. It is the update of Chan, Golub and LeVeque, which stays accurate far
// from zero. A negative k, with the scatter negated, takes vectors out.
func (m moment) merge(n float64, mean []float64, scatter, k float64) {
	share, distance := k/(n+k), 0.0
	for j, v := range mean {
		delta := v - m[j]
		m[j] += delta * share
		distance += delta * delta
	}
	m[len(mean)] = max(0, m.scatter()+scatter+distance*n*share)
}

// add takes into m, which summarises n vectors, one more. Share is 1/(n + 1). It is
// merge without the division, which a replicate does once for all its rows.
func (m moment) add(n, share float64, v []float64) {
	mean, distance := m[:len(v)], 0.0
	for j, x := range v {
		delta := x - mean[j]
		mean[j] += delta * share
		distance += delta * delta
	}
	m[len(v)] += distance * n * share
}

// A cell holds the moments of one row at one step: that of the predictions, and then
// that of their losses.
type cell []float64

// lossWidth is the length of a moment of single numbers.
const lossWidth = 2

func (c cell) predictions() moment { return moment(c[:len(c)-lossWidth]) }
func (c cell) losses() moment      { return moment(c[len(c)-lossWidth:]) }

// merge takes into c, which summarises n rounds, a cell that summarises k more.
func (c cell) merge(n float64, other cell, k float64) {
	p, l := other.predictions(), other.losses()
	c.predictions().merge(n, p.mean(), p.scatter(), k)
	c.losses().merge(n, l.mean(), l.scatter(), k)
}

// A tally is all that a sweep keeps of its replicates.
type tally struct {
	rounds, groups       int // round r falls in group r % groups
	rows, steps, outputs int
	// Both are by group, and nil for a group that is left to other shards.
	cells      [maxGroups][]float64 // by row and step
	complexity [maxGroups][]float64 // the sum over the models, by fold and step
}

// width returns the length of a cell.
func (t *tally) width() int { return t.outputs + 1 + lossWidth }

func (t *tally) at(group, row, step int) cell {
	return t.cells[group][(row*t.steps+step)*t.width():][:t.width()]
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

// A jackknife works out the figures of one row and step after another.
type jackknife struct {
	*tally
	sizes, scales [maxGroups]float64 // by group
	all           cell               // every group together
	rest          moment
}

func newJackknife(t *tally) *jackknife {
	j := &jackknife{tally: t, all: make(cell, t.width()), rest: make(moment, t.outputs+1)}
	for g := range t.groups {
		j.sizes[g] = float64(t.size(g))
		j.scales[g] = math.Sqrt(float64(t.groups) * (float64(t.rounds)/j.sizes[g] - 1))
	}
	return j
}

// estimate computes a statistic of all the predictions for one row and step.
// For each term that has a standard error, it also fills a run of deviations, one
// for each group, whose squares sum to the squared standard error. They are linear
// in the statistic, so the deviations of a mean over rows are the mean deviations.
//
// This is the delete-a-group jackknife for unequal groups (Busing, Meijer and van
// der Leeden, 1999). The last call of statistic is on all the predictions.
func (j *jackknife) estimate(deviations []float64, row, step int, statistic func(mean []float64, variance float64) terms) terms {
	clear(j.all)
	n, sizes := 0.0, j.sizes[:j.groups]
	for g, size := range sizes {
		j.all.merge(n, j.at(g, row, step), size)
		n += size
	}
	all := j.all.predictions()
	var without [maxGroups]terms
	for g, size := range sizes {
		m := j.at(g, row, step).predictions()
		copy(j.rest, all)
		j.rest.merge(n, m.mean(), -m.scatter(), -size)
		without[g] = statistic(j.rest.mean(), j.rest.scatter()/(n-size))
	}
	whole := statistic(all.mean(), all.scatter()/n)

	for term := range noiseTerm {
		d, centre := deviations[term*j.groups:][:j.groups], 0.0
		for g, size := range sizes {
			d[g] = (n/size - 1) * (whole[term] - without[g][term])
			centre += d[g] * size / n
		}
		if j.rounds == 2 && term == varianceTerm {
			centre = 0 // one prediction has no variance, so all that is known is its size
		}
		for g := range d {
			d[g] = (d[g] - centre) / j.scales[g]
		}
	}
	return whole
}
