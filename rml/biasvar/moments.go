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

// A union is the joining of a moment of n vectors with one of k more. It is made once
// for all the rows, which saves a division for each.
type union struct{ n, share float64 }

func join(n, k float64) union { return union{n, k / (n + k)} }

// merge takes other into m. It is the update of Chan, Golub and LeVeque, which stays
// accurate far from zero.
func (u union) merge(m, other moment) {
	m[len(m)-1] += other.scatter()
	u.add(m, other.mean())
}

// add is merge for vectors that all equal v.
func (u union) add(m moment, v []float64) {
	mean, distance := m[:len(v)], 0.0
	for j, x := range v {
		delta := x - mean[j]
		mean[j] += delta * u.share
		distance += delta * delta
	}
	m[len(v)] += distance * u.n * u.share
}

// addNumber is add for a moment of single numbers.
func (u union) addNumber(mean, scatter, x float64) (float64, float64) {
	delta := x - mean
	return mean + delta*u.share, scatter + delta*delta*u.n*u.share
}

// A cell holds the moments of one row at one step: that of the predictions, and then
// that of their losses.
type cell []float64

// lossWidth is the length of a moment of single numbers.
const lossWidth = 2

func (c cell) predictions() moment { return moment(c[:len(c)-lossWidth]) }
func (c cell) losses() moment      { return moment(c[len(c)-lossWidth:]) }

func (c cell) merge(u union, other cell) {
	u.merge(c.predictions(), other.predictions())
	loss, more := c.losses(), other.losses()
	loss[0], loss[1] = u.addNumber(loss[0], loss[1]+more[1], more[0])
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
//
// It is the delete-a-group jackknife for unequal groups (Busing, Meijer and van der
// Leeden, 1999).
type jackknife struct {
	*tally
	parts []jackknifeGroup
	all   cell // every group together
	rest  moment
}

type jackknifeGroup struct {
	size        float64
	lever, root float64 // how far the group moves a pseudo-value, and its scale
	in, out     union   // to take it in after the groups before it, and out of them all
}

func newJackknife(t *tally) *jackknife {
	j := &jackknife{tally: t, all: make(cell, t.width()), rest: make(moment, t.outputs+1)}
	n, before := float64(t.rounds), 0.0
	for g := range t.groups {
		size := float64(t.size(g))
		lever := n/size - 1
		j.parts = append(j.parts, jackknifeGroup{size, lever, math.Sqrt(float64(t.groups) * lever), join(before, size), join(n, -size)})
		before += size
	}
	return j
}

// estimate computes a statistic of all the predictions for one row and step.
// For each term that has a standard error, it also fills a run of deviations, one
// for each group, whose squares sum to the squared standard error. They are linear
// in the statistic, so the deviations of a mean over rows are the mean deviations.
// The last call of statistic is on all the predictions.
func (j *jackknife) estimate(deviations []float64, row, step int, statistic func(mean []float64, variance float64) terms) terms {
	clear(j.all)
	for g := range j.parts {
		j.all.merge(j.parts[g].in, j.at(g, row, step))
	}
	n, all, rest := float64(j.rounds), j.all.predictions(), j.rest
	var without [maxGroups]terms
	for g := range j.parts {
		part, m := &j.parts[g], j.at(g, row, step).predictions()
		for i, v := range all { //nolint:staticcheck // for so few numbers, copy is slower
			rest[i] = v
		}
		rest[j.outputs] -= m.scatter()
		part.out.add(rest, m.mean())
		scatter := rest.scatter()
		if scatter < 0 { // by rounding
			scatter = 0
		}
		without[g] = statistic(rest.mean(), scatter/(n-part.size))
	}
	whole := statistic(all.mean(), all.scatter()/n)

	for term := range noiseTerm {
		d, centre := deviations[term*j.groups:][:j.groups], 0.0
		for g := range d {
			d[g] = j.parts[g].lever * (whole[term] - without[g][term])
			centre += d[g] * j.parts[g].size / n
		}
		if j.rounds == 2 && term == varianceTerm {
			centre = 0 // one prediction has no variance, so all that is known is its size
		}
		for g := range d {
			d[g] = (d[g] - centre) / j.parts[g].root
		}
	}
	return whole
}
