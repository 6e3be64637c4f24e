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
}

func (v *voters) newPoll(s rml.Schema, d *rml.Dataset, ks []float64) *poll {
	return &poll{v, ks, batch.Blank(s, d, len(ks)), make([]float64, s.Outputs())}
}

// vote predicts row i at every step, walking outwards through its neighbours once.
func (p *poll) vote(i int, near []neighbour) {
	sums := p.sums
	clear(sums)
	next := 0    // the first neighbour that has not voted
	taken := 0.0 // the weight of those that have
	for step, k := range slices.Backward(p.ks) {
		if p.equal { // there is no need to weigh them one by one
			end := max(next, min(int(k), len(near))-1)
			p.count(sums, near[next:end])
			next, taken = end, float64(end)
		}
		row := near[next].row()
		for next+1 < len(near) && taken+p.w[row] < k {
			output, value := batch.Target(p.task, p.y[row])
			sums[output] += p.w[row] * value
			taken += p.w[row]
			next++
			row = near[next].row()
		}
		out := p.predictions[step].Values.RawRowView(i)
		for j, sum := range sums {
			out[j] = sum / k
		}
		output, value := batch.Target(p.task, p.y[row])
		out[output] = (sums[output] + (k-taken)*value) / k // the last neighbour makes up the rest
	}
}

// count adds the votes of neighbours of weight 1.
func (v *voters) count(sums []float64, near []neighbour) {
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
