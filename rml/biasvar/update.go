package biasvar

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// bandSize is how many moments a band of rows has in one group. So many stay in the
// processor's nearest caches while the band takes in one replicate after another.
const bandSize = 4096

// add takes some replicates, in order, into the moments of the rows from first up to end.
func (s *sweeper) add(ctx context.Context, replicates []*replicate, first, end int) error {
	for _, r := range replicates {
		if r.predicted == nil {
			return nil // its fit has given the error
		}
		if first == 0 {
			floats.Add(s.complexity, r.predicted.Complexity)
			floats.Add(s.trainingOf(r.round%s.groups), r.training)
		}
	}
	next := make([]int, len(replicates)) // by replicate: a place in its scored rows
	for i, r := range replicates {
		next[i], _ = slices.BinarySearch(r.scored, first)
	}
	band := max(32, bandSize/s.width())
	for ; first < end && ctx.Err() == nil; first += band {
		for i, r := range replicates {
			next[i] = s.update(r, next[i], min(first+band, end))
		}
	}
	return ctx.Err()
}

// update takes a replicate's predictions into the moments of its scored rows, from the i'th on,
// that lie before the row end. It returns the place of the first row that it leaves.
func (s *sweeper) update(r *replicate, i, end int) int {
	inGroup, inAll := newWelford(r.inGroup, 1), newWelford(r.inAll, 1)
	group := s.group(r.round % s.groups)
	steps := s.steps
	outputs := s.outputs
	from, _ := s.span()
	for ; i < len(r.scored) && r.scored[i] < end; i++ {
		row := r.scored[i]
		truth := s.truth.Mean.RawRowView(row)
		class := slices.Index(truth, 1)
		moments, losses := group.Row(row-from), s.losses.Row(row-from)
		at := i
		if r.predicted.Leaves != nil {
			at = int(r.predicted.Leaves[i])
		}
		predictions := r.predicted.Values[at*steps*outputs:]
		for step := range steps {
			f := predictions[step*outputs:][:outputs]
			if class >= 0 && f[class] == 1 && losses[2*step] == 0 && r.inGroup > 0 {
				continue // It is certain and right, as were all before it, so no moment moves.
			}
			own := moments[step*(outputs+1):]
			var loss float64
			switch s.loss {
			case Squared:
				// Residuals keep rounding small beside the error, however large the labels are.
				loss = inGroup.add(own, f, truth)
			case ZeroOne:
				vote := slices.Index(f, 1)
				if own[vote] != 1 { // A vote that joins a unanimous group moves nothing.
					inGroup.add(own, f, s.zeros)
				}
				loss = 1 - truth[vote]
			case Log:
				inGroup.add(own, f, s.zeros)
				loss = s.loss.ofEmbedded(f, truth)
			}
			inAll.addNumber(losses[2*step:], loss)
		}
	}
	return i
}
