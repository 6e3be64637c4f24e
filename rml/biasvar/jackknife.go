package biasvar

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A jackknife works out the figures of one row and step after another.
//
// It is the delete-a-group jackknife for unequal groups (Busing, Meijer and van der
// Leeden, 1999). For each term that has a standard error, it gives a run of deviations,
// one for each group, whose squares sum to the squared standard error. They are linear in
// the term, so the deviations of a mean over rows are the mean deviations.
type jackknife struct {
	*tally
	// A group's share of the rounds, the inverse of their number, how many times as many
	// the others have, the inverse of that, and the scale of its deviations.
	share, each, lever, pull, scale byGroup

	row        []byGroup // one row's moments, with its means turned into gaps by pool
	mean, rest []float64 // by output: over all the groups, and all but one
}

// A byGroup has a figure for each group. Any groups beyond the last have no share.
type byGroup [maxGroups]float64

func newJackknife(t *tally) *jackknife {
	j := &jackknife{tally: t, row: make([]byGroup, t.width()), mean: make([]float64, t.outputs), rest: make([]float64, t.outputs)}
	for g := range t.groups {
		size, others := float64(t.size(g)), float64(t.rounds-t.size(g))
		j.share[g], j.each[g], j.lever[g], j.pull[g] = size/float64(t.rounds), 1/size, others/size, size/others
		j.scale[g] = 1 / math.Sqrt(float64(t.groups)*j.lever[g])
	}
	return j
}

// load turns to a row, whose moments may then be overwritten.
func (j *jackknife) load(row int) {
	moments, to := j.moments.Row(row), j.row
	for g := range min(j.groups, maxGroups) {
		for i, v := range moments[g*len(to):][:len(to)] {
			to[i][g] = v
		}
	}
}

// pool sets the mean at a step, and leaves each group's gap from it in the row. Groups
// that agree have gaps of exactly zero.
func (j *jackknife) pool(step int) {
	for k := range j.mean {
		means := &j.row[k*j.steps+step]
		first, offset := means[0], 0.0
		for g := range means {
			offset += j.share[g] * (means[g] - first)
		}
		for g := range means {
			means[g] = means[g] - first - offset
		}
		j.mean[k] = first + offset
	}
}

// estimate computes a statistic of the mean at a step, and fills in its deviations. The
// last call of statistic is on all the groups.
func (j *jackknife) estimate(deviations []float64, step int, statistic func(mean []float64) terms) terms {
	j.pool(step)
	var without [maxGroups]terms
	for g := range j.groups {
		for k, mean := range j.mean {
			j.rest[k] = mean - j.pull[g]*j.row[k*j.steps+step][g]
		}
		without[g] = statistic(j.rest)
	}
	whole := statistic(j.mean)
	for term := range noiseTerm {
		d, centre := deviations[term*j.groups:][:j.groups], 0.0
		for g := range d {
			d[g] = j.lever[g] * (whole[term] - without[g][term])
			centre += j.share[g] * d[g]
		}
		if j.rounds == 2 && term == varianceTerm {
			centre = 0 // one prediction has no variance, so all that is known is its size
		}
		for g := range d {
			d[g] = (d[g] - centre) * j.scale[g]
		}
	}
	return whole
}

// squared is estimate for squared loss, where leaving out a group has a closed form.
//
// Let m be the mean miss, so that the bias is ‖m‖². A group lies at a gap δ from it, with
// variance v of its own. Then the variance is the mean over the groups of v + ‖δ‖², and
//
//	lever·(bias − bias without the group)         = 2m·δ − ‖δ‖²/lever
//	lever·(variance − variance without the group) = v + ‖δ‖² + ‖δ‖²/lever − variance
func (j *jackknife) squared(deviations []float64, step int, noise float64) terms {
	j.pool(step)
	var (
		along, squares         byGroup // m·δ and ‖δ‖²
		bias, variance, pulled float64
	)
	for k, m := range j.mean {
		bias += m * m
		for g, gap := range &j.row[k*j.steps+step] {
			along[g] += m * gap
			squares[g] += gap * gap
		}
	}
	scatters := &j.row[j.outputs*j.steps+step]
	for g := range scatters {
		spread, pull := scatters[g]*j.each[g]+squares[g], squares[g]*j.pull[g]
		along[g], squares[g] = 2*along[g]-pull, spread+pull
		variance, pulled = variance+j.share[g]*spread, pulled+j.share[g]*pull
	}
	// Over the groups, those two have the means −pulled and variance + pulled.
	scales := j.scale[:j.groups]
	n := len(scales)
	de, db, dv := deviations[errorTerm*n:][:n], deviations[biasTerm*n:][:n], deviations[varianceTerm*n:][:n]
	for g, scale := range scales {
		b, v := (along[g]+pulled)*scale, (squares[g]-variance-pulled)*scale
		de[g], db[g], dv[g] = b+v, b, v
	}
	if j.rounds == 2 { // the variance is not centred, as in estimate
		floats.AddScaled(dv, pulled, scales)
	}
	return terms{noise + bias + variance, bias, variance, noise}
}
