package biasvar

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A jackknife turns the moments of one row at one step into its terms and their standard errors.
//
// It is the delete-a-group jackknife for unequal groups (Busing, Meijer and van der Leeden,
// 1999). Let θ be a term computed from all n rounds, and θ₋g the same without the n_g rounds
// of group g. Of G groups, that one has
//
//	ratio     = (n − n_g)/n_g
//	influence = ratio·(θ − θ₋g)
//	deviation = (influence − the mean influence) / √(G·ratio)
//
// The squared deviations sum to the squared standard error of θ. A result keeps the deviations
// and not that sum, because those of a mean over rows are the means of the rows' own.
type jackknife struct {
	*tally
	share        byGroup // n_g/n
	inverseSize  byGroup // 1/n_g
	ratio        byGroup
	inverseRatio byGroup
	scale        byGroup // 1/√(G·ratio)

	moments []byGroup // of the row, by step and then as [welford] has them
	mean    []float64 // by output, over all the groups
	without []float64 // the same without one group
}

// A byGroup has a figure for each group. Any groups beyond the last have no share.
type byGroup [maxGroups]float64

func newJackknife(t *tally) *jackknife {
	j := &jackknife{
		tally:   t,
		moments: make([]byGroup, t.width()),
		mean:    make([]float64, t.outputs),
		without: make([]float64, t.outputs),
	}
	for g := range t.groups {
		size, others := float64(t.size(g)), float64(t.rounds-t.size(g))
		j.share[g] = size / float64(t.rounds)
		j.inverseSize[g] = 1 / size
		j.ratio[g], j.inverseRatio[g] = others/size, size/others
		j.scale[g] = 1 / math.Sqrt(float64(t.groups)*j.ratio[g])
	}
	return j
}

// load copies the moments of a row, which may then be overwritten in the tally.
func (j *jackknife) load(row int) {
	from, to := j.tally.moments.Row(row), j.moments
	for g := range min(j.groups, maxGroups) {
		for i, v := range from[g*len(to):][:len(to)] {
			to[i][g] = v
		}
	}
}

// pool sets the mean at a step. It returns how far each group's mean lies from that, by output,
// and each group's scatter. Groups that agree have gaps of exactly zero.
func (j *jackknife) pool(step int) (gaps []byGroup, scatters *byGroup) {
	moments := j.moments[step*(j.outputs+1):]
	for k := range j.mean {
		means := &moments[k]
		first := means[0]
		offset := 0.0
		for g := range means {
			offset += j.share[g] * (means[g] - first)
		}
		for g := range means {
			means[g] = means[g] - first - offset
		}
		j.mean[k] = first + offset
	}
	return moments[:j.outputs], &moments[j.outputs]
}

// estimate computes terms that depend on the mean alone, and fills in their deviations. The
// last call of statistic is on all the groups.
func (j *jackknife) estimate(deviations []float64, step int, statistic func(mean []float64) terms) terms {
	gaps, _ := j.pool(step)
	var without [maxGroups]terms
	for g := range j.groups {
		for k, mean := range j.mean {
			j.without[k] = mean - j.inverseRatio[g]*gaps[k][g]
		}
		without[g] = statistic(j.without)
	}
	whole := statistic(j.mean)
	for term := range noiseTerm {
		d := deviations[term*j.groups:][:j.groups]
		meanInfluence := 0.0
		for g := range d {
			d[g] = j.ratio[g] * (whole[term] - without[g][term])
			meanInfluence += j.share[g] * d[g]
		}
		if j.rounds == 2 && term == varianceTerm {
			meanInfluence = 0 // one prediction has no variance, so all that is known is its size
		}
		for g := range d {
			d[g] = (d[g] - meanInfluence) * j.scale[g]
		}
	}
	return whole
}

// squared is estimate for squared loss, where leaving out a group has a closed form.
//
// Let m be the mean residual, so that the bias is ‖m‖². A group's mean lies at δ from m, and its
// own variance is v. Then the variance is the mean over the groups of v + ‖δ‖², and a group's
//
//	influence on bias     = 2m·δ − ‖δ‖²/ratio
//	influence on variance = v + ‖δ‖² + ‖δ‖²/ratio − variance
func (j *jackknife) squared(deviations []float64, step int, noise float64) terms {
	gaps, scatters := j.pool(step)
	var (
		products, squares byGroup // m·δ and ‖δ‖²
		bias              float64
	)
	for k, m := range j.mean {
		bias += m * m
		for g, gap := range &gaps[k] {
			products[g] += m * gap
			squares[g] += gap * gap
		}
	}
	var (
		onBias, onVariance byGroup // the influences, the second without its "− variance"
		variance           float64
		meanInfluence      float64 // on variance; that on bias is its negative
	)
	for g := range scatters {
		spread := scatters[g]*j.inverseSize[g] + squares[g]
		correction := squares[g] * j.inverseRatio[g]
		onBias[g] = 2*products[g] - correction
		onVariance[g] = spread + correction
		variance += j.share[g] * spread
		meanInfluence += j.share[g] * correction
	}
	d := split(deviations)
	for g, scale := range j.scale[:j.groups] {
		d.Bias[g] = (onBias[g] + meanInfluence) * scale
		d.Variance[g] = (onVariance[g] - variance - meanInfluence) * scale
		d.Error[g] = d.Bias[g] + d.Variance[g]
	}
	if j.rounds == 2 { // the variance is not centred, as in estimate
		floats.AddScaled(d.Variance, meanInfluence, j.scale[:j.groups])
	}
	return terms{noise + bias + variance, bias, variance, noise}
}
