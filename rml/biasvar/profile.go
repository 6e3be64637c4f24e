package biasvar

import "gonum.org/v1/gonum/floats"

// A profile holds the figures of one row, or of a mean over rows, at every step. That
// of a row is a view of the result.
type profile struct {
	steps                           int
	terms, deviations, lossVariance []float64
	omega                           float64
}

func (r *Result) profile(row int) profile {
	part := func(all []float64) []float64 {
		n := len(all) / r.data.Len()
		return all[row*n:][:n]
	}
	return profile{len(r.axis.Values), part(r.terms), part(r.deviations), part(r.lossVariance), r.omega[row]}
}

func (p profile) termsAt(step int) []float64 { return p.terms[step*len(terms{}):][:len(terms{})] }

func (p profile) deviationsAt(step int) []float64 {
	n := len(p.deviations) / p.steps
	return p.deviations[step*n:][:n]
}

// add adds a multiple of q, of the same shape, to p.
func (p *profile) add(factor float64, q profile) {
	p.omega += factor * q.omega
	floats.AddScaled(p.terms, factor, q.terms)
	floats.AddScaled(p.deviations, factor, q.deviations)
	floats.AddScaled(p.lossVariance, factor, q.lossVariance)
}
