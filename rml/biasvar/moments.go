package biasvar

import "math"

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

// A tally holds a moment for each group, row and step.
type tally struct {
	rounds, groups       int // round r falls in group r % groups
	rows, steps, outputs int
	moments              []float64
}

func (t *tally) at(group, row, step int) moment {
	start := ((group*t.rows+row)*t.steps + step) * (t.outputs + 1)
	return t.moments[start : start+t.outputs+1]
}

// size returns the number of rounds in a group.
func (t *tally) size(group int) float64 {
	return float64((t.rounds - group + t.groups - 1) / t.groups)
}

// total sets all to the moment of every group together.
func (t *tally) total(all moment, row, step int) {
	clear(all)
	n := 0.0
	for g := range t.groups {
		m := t.at(g, row, step)
		all.merge(n, m.mean(), m.scatter(), t.size(g))
		n += t.size(g)
	}
}

// jackknife computes a statistic of all the predictions for one row and step.
// For each term that has a standard error, it also fills a run of deviations, one
// for each group, whose squares sum to the squared standard error. They are linear
// in the statistic, so the deviations of a mean over rows are the mean deviations.
//
// This is the delete-a-group jackknife for unequal groups (Busing, Meijer and van
// der Leeden, 1999). All and rest are scratch space. The last call of statistic is
// on all the predictions.
func (t *tally) jackknife(deviations []float64, row, step int, all, rest moment, statistic func(mean []float64, variance float64) terms) terms {
	t.total(all, row, step)
	n := float64(t.rounds)
	var without [maxGroups]terms
	for g := range t.groups {
		m := t.at(g, row, step)
		copy(rest, all)
		rest.merge(n, m.mean(), -m.scatter(), -t.size(g))
		without[g] = statistic(rest.mean(), rest.scatter()/(n-t.size(g)))
	}
	whole := statistic(all.mean(), all.scatter()/n)

	for term := range noiseTerm {
		d, centre := deviations[term*t.groups:(term+1)*t.groups], 0.0
		for g := range d {
			d[g] = (n/t.size(g) - 1) * (whole[term] - without[g][term])
			centre += d[g] * t.size(g) / n
		}
		if t.rounds == 2 && term == varianceTerm {
			centre = 0 // one prediction has no variance, so all that is known is its size
		}
		for g := range d {
			d[g] = (d[g] - centre) / math.Sqrt(float64(t.groups)*(n/t.size(g)-1))
		}
	}
	return whole
}
