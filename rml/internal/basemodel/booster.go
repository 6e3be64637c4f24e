package basemodel

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A booster is gradient boosting, of log loss for classes and of squared error for a
// number. It finds sharp thresholds on a few features, which a forest blurs. Its trees are
// oblivious, with one split for a whole level, and so are very quick. It needs rows
// with no missing value and a weight of 1.
type booster struct{ rounds, depth int }

const (
	bins         = 64   // the most for one feature
	learningRate = 0.25 // the share of each Newton step that is taken
	leafPenalty  = 10   // added to a leaf's rows, or to its curvature
)

// An obliviousTree numbers its leaves by the outcomes of its splits, read as binary digits.
type obliviousTree struct {
	splits []cart.Rule
	leaves simd.Matrix
}

func (t obliviousTree) leaf(x []float64) []float64 {
	leaf := 0
	for _, split := range t.splits {
		leaf *= 2
		if !split.GoesLeft(x) {
			leaf++
		}
	}
	return t.leaves.Row(leaf)
}

func (b booster) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	s := d.Schema()
	link := func(scores []float64) { // to predictions
		if s.Task() == rml.Classification {
			simd.Softmax(scores)
		}
	}
	g := newGrower(d, b.depth)
	scores, hessians := simd.New(d.Len(), s.Outputs()), simd.New(d.Len(), s.Outputs())
	trees := make([]obliviousTree, b.rounds)
	for round := range trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := range d.Len() {
			residual := g.residuals.Row(i)
			copy(residual, scores.Row(i))
			link(residual)
			for k, p := range residual {
				residual[k] = -p
				hessians.Row(i)[k] = 1
				if s.Task() == rml.Classification {
					hessians.Row(i)[k] = p * (1 - p)
				}
			}
			k, target := batch.Target(s.Task(), d.Label(i))
			residual[k] += target
		}
		trees[round] = g.grow(hessians)
		for i, leaf := range g.leaves {
			floats.Add(scores.Row(i), trees[round].leaves.Row(leaf))
		}
	}
	return rml.NewModel(s, func(out, x []float64) {
		for _, t := range trees {
			floats.Add(out, t.leaf(x))
		}
		link(out)
	}), nil
}

// A grower fits oblivious trees to residuals.
type grower struct {
	depth      int
	rng        *rand.Rand
	thresholds [][]float64 // by feature
	codes      [][]uint32  // by feature and row: how many thresholds the value is above
	residuals  simd.Matrix
	leaves     []int     // each row's leaf in the tree so far
	histogram  []float64 // by leaf and bin: the sums of residuals, and then the count
}

func newGrower(d *rml.Dataset, depth int) *grower {
	s := d.Schema()
	g := &grower{
		depth: depth, rng: rand.New(rand.NewPCG(uint64(d.Len()), 0)),
		residuals: simd.New(d.Len(), s.Outputs()), leaves: make([]int, d.Len()),
		histogram: make([]float64, bins*(s.Outputs()+1)<<(depth-1)),
	}
	for j := range s.Features {
		binned := cart.QuantileBins(d, j, bins)
		thresholds := make([]float64, len(binned.Low)-1)
		for bin := range thresholds {
			thresholds[bin] = cart.Threshold(binned.High[bin], binned.Low[bin+1], 0.5)
		}
		g.thresholds = append(g.thresholds, thresholds)
		g.codes = append(g.codes, binned.Codes)
	}
	return g
}

// grow takes at each level the split, on a random half of the features, that most lowers
// the squared residuals. It then gives each leaf a Newton step.
func (g *grower) grow(hessians simd.Matrix) (t obliviousTree) {
	clear(g.leaves)
	for level := range g.depth {
		feature, bin, best := -1, 0, 0.0
		for _, j := range g.rng.Perm(len(g.codes))[:(len(g.codes)+1)/2] {
			gains := g.gains(j, 1<<level)
			if len(gains) > 0 && slices.Max(gains) > best {
				feature = j
				bin = floats.MaxIdx(gains)
				best = slices.Max(gains)
			}
		}
		if feature < 0 {
			break
		}
		t.splits = append(t.splits, cart.Rule{Feature: int32(feature), Threshold: g.thresholds[feature][bin]})
		for i, code := range g.codes[feature] {
			g.leaves[i] *= 2
			if int(code) > bin {
				g.leaves[i]++
			}
		}
	}
	_, outputs := g.residuals.Dims()
	t.leaves = simd.New(1<<len(t.splits), outputs)
	sums := t.leaves.Clone()
	for i, leaf := range g.leaves {
		floats.Add(t.leaves.Row(leaf), g.residuals.Row(i))
		floats.Add(sums.Row(leaf), hessians.Row(i))
	}
	for leaf := range 1 << len(t.splits) {
		for k, curvature := range sums.Row(leaf) {
			t.leaves.Row(leaf)[k] *= learningRate / (curvature + leafPenalty)
		}
	}
	return t
}

// gains returns, for each threshold of a feature, Σ‖sum of residuals‖²/(rows + penalty)
// over the leaves that it would make.
func (g *grower) gains(feature, leaves int) []float64 {
	_, outputs := g.residuals.Dims()
	gains := make([]float64, len(g.thresholds[feature]))
	width := outputs + 1
	span := (len(gains) + 1) * width // of one leaf
	histogram := g.histogram[:leaves*span]
	clear(histogram)
	for i, code := range g.codes[feature] {
		cell := histogram[g.leaves[i]*span+int(code)*width:][:width]
		for k, r := range g.residuals.Row(i) {
			cell[k] += r
		}
		cell[outputs]++
	}
	for h := range slices.Chunk(histogram, span) {
		for at := width; at < span; at++ {
			h[at] += h[at-width]
		}
		total := h[span-width:]
		for bin := range gains {
			below := h[bin*width:][:width]
			var left, right float64
			for k, sum := range below[:outputs] {
				left += sum * sum
				right += (total[k] - sum) * (total[k] - sum)
			}
			gains[bin] += left/(below[outputs]+leafPenalty) + right/(total[outputs]-below[outputs]+leafPenalty)
		}
	}
	return gains
}
