package knn

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
)

// voters are the labels and weights of the rows that neighbours refer to.
type voters struct {
	task  rml.Task
	y, w  []float64
	equal bool // every weight is 1
}

func newVoters(task rml.Task, y, w []float64) *voters {
	return &voters{task, y, w, !slices.ContainsFunc(w, func(w float64) bool { return w != 1 })}
}

// A poll fills in the predictions for some rows at each of ks, which fall.
type poll struct {
	*voters
	ks          []float64
	predictions []*rml.Predictions // by step
	sums        []float64          // by output, the votes so far for one row
	tied        []float64          // by output, the votes of the neighbours that tie for the last place
}

func (v *voters) newPoll(s rml.Schema, d *rml.Dataset, ks []float64) *poll {
	return &poll{v, ks, batch.Blank(s, d, len(ks)), make([]float64, s.Outputs()), make([]float64, s.Outputs())}
}

// vote predicts row i at every step, walking outwards through its neighbours once.
func (p *poll) vote(i int, near []neighbour) {
	sums := p.sums
	clear(sums)
	next := 0    // the first neighbour that has not voted
	taken := 0.0 // the weight of those that have
	tiedEnd := 0 // the end of the neighbours that are counted in p.tied
	tiedWeight := 0.0
	for step, k := range slices.Backward(p.ks) {
		last := p.reaching(near, next, k-taken)
		if last >= tiedEnd {
			first, end := tiedWith(near, last)
			taken = p.count(sums, near[next:first], taken)
			next = first
			tiedEnd = end
			if end-first > 1 {
				clear(p.tied)
				tiedWeight = p.count(p.tied, near[first:end], 0)
			}
		}
		// The last neighbour makes up the rest, or shares that with those that tie.
		out := p.predictions[step].Values.RawRowView(i)
		if tiedEnd-next > 1 {
			for j, sum := range sums {
				out[j] = (sum + (k-taken)*(p.tied[j]/tiedWeight)) / k
			}
			continue
		}
		for j, sum := range sums {
			out[j] = sum / k
		}
		output, value := batch.Target(p.task, p.y[near[next].row()])
		out[output] = (sums[output] + (k-taken)*value) / k
	}
}

// reaching returns the place at which the neighbours from first on reach a weight, or else
// the last place.
func (v *voters) reaching(near []neighbour, first int, weight float64) int {
	if v.equal {
		return max(first, min(first+int(weight), len(near))-1)
	}
	last := first
	for ; last+1 < len(near) && v.w[near[last].row()] < weight; last++ {
		weight -= v.w[near[last].row()]
	}
	return last
}

// tiedWith returns the run of neighbours that are as near as the one at a place.
func tiedWith(near []neighbour, place int) (first, end int) {
	first, end = place, place+1
	for first > 0 && near[first-1].ties(near[place]) {
		first--
	}
	for end < len(near) && near[end].ties(near[place]) {
		end++
	}
	return first, end
}

// count adds the votes of some neighbours to sums, and returns taken plus their weight.
func (v *voters) count(sums []float64, near []neighbour, taken float64) float64 {
	if v.equal {
		v.countEqual(sums, near)
		return taken + float64(len(near))
	}
	for _, n := range near {
		output, value := batch.Target(v.task, v.y[n.row()])
		sums[output] += v.w[n.row()] * value
		taken += v.w[n.row()]
	}
	return taken
}

// countEqual adds the votes of neighbours of weight 1.
func (v *voters) countEqual(sums []float64, near []neighbour) {
	if v.task == rml.Classification {
		for _, n := range near {
			sums[int(v.y[n.row()])]++
		}
		return
	}
	sum := sums[0]
	for _, n := range near {
		sum += v.y[n.row()]
	}
	sums[0] = sum
}
