package knn

import (
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
)

// voters are the labels and weights of the rows that neighbours refer to.
type voters struct {
	task    rml.Task
	y, w    []float64
	equal   bool    // every weight is 1
	classes []int32 // y again, in less room; nil for regression
}

func newVoters(task rml.Task, y, w []float64) *voters {
	v := &voters{task: task, y: y, w: w, equal: !slices.ContainsFunc(w, func(w float64) bool { return w != 1 })}
	if task == rml.Classification {
		v.classes = make([]int32, len(y))
		for row, class := range y {
			v.classes[row] = int32(class)
		}
	}
	return v
}

// vote fills in a bundle of predictions, by output and then step, walking outwards through
// the neighbours once. Sums is scratch space.
func (v *voters) vote(bundle, ks []float64, near []neighbour, sums []float64) {
	clear(sums)
	next, taken := 0, 0.0
	for step, k := range slices.Backward(ks) {
		if v.equal { // there is no need to weigh them one by one
			end := max(next, min(int(k), len(near))-1)
			v.count(sums, near[next:end])
			next, taken = end, float64(end)
		}
		row := near[next].row()
		for next+1 < len(near) && taken+v.w[row] < k {
			output, value := batch.Target(v.task, v.y[row])
			sums[output] += v.w[row] * value
			taken, next, row = taken+v.w[row], next+1, near[next+1].row()
		}
		for j, sum := range sums {
			bundle[j*len(ks)+step] = sum / k
		}
		output, value := batch.Target(v.task, v.y[row])
		bundle[output*len(ks)+step] = (sums[output] + (k-taken)*value) / k // the last neighbour makes up the rest
	}
}

// count adds the votes of neighbours of weight 1.
func (v *voters) count(sums []float64, near []neighbour) {
	switch y, classes := v.y, v.classes; {
	case classes == nil:
		sum := sums[0]
		for _, n := range near {
			sum += y[n.row()]
		}
		sums[0] = sum
	case len(sums) == 2: // a count in a register does not wait for memory
		ones := 0
		for _, n := range near {
			ones += int(classes[n.row()])
		}
		sums[0], sums[1] = sums[0]+float64(len(near)-ones), sums[1]+float64(ones)
	default:
		for _, n := range near {
			sums[classes[n.row()]]++
		}
	}
}
