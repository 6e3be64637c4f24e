package basemodel

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A kernel is kernel ridge regression, on the label or on one-hot classes.
// Leaving a row out has a closed form, so one fit stands for a fit without each row.
// That fit takes cubic time, so a long table is cut into cells of nearby rows.
type kernel struct {
	// The kernel is 1 + exp(−gamma·s), where s is the squared distance as a multiple of
	// its mean in the cell, which makes it Gaussian. For the Laplacian kernel, s is the root
	// of that. The 1 is an intercept.
	gamma     float64
	laplacian bool
	penalty   float64
	cell      int // the most rows in a cell
	// With folds, coordinates are scaled by their relevance. That is learned from
	// labels, so each fold uses what the others teach.
	folds int
}

// relevanceRows is enough to tell which coordinates matter.
const relevanceRows = 700

var errSingular = errors.New("a kernel matrix is not positive definite")

func (k kernel) predict(ctx context.Context, t *Table, seed uint64) (*mat.Dense, error) {
	folds := []fold{{test: ints.UpTo(t.data.Len())}}
	if k.folds > 0 {
		var err error
		folds, err = t.folds(k.folds, seed)
		if err != nil {
			return nil, err
		}
	}
	out := mat.NewDense(t.data.Len(), t.data.Schema().Outputs(), nil)
	groups := t.data.Groups()
	var done atomic.Int64
	return out, t.each(ctx, len(folds), func(ctx context.Context, f int) (err error) {
		var scales []float64
		if k.folds > 0 {
			scales, err = relevance(t, ints.Spread(folds[f].train, relevanceRows))
			if err != nil {
				return err
			}
		}
		wanted := make([]bool, t.data.Len())
		for _, row := range folds[f].test {
			wanted[row] = true
		}
		cells, _ := t.cells(scales, k.cell, random.New(seed, "cells", f))
		return t.each(ctx, len(cells), func(ctx context.Context, i int) error {
			c := cells[i]
			fit, err := k.fit(t.points(c.labelled, scales), t.targets(c.labelled))
			if err != nil {
				return err
			}
			keep := func(rows []int, values simd.Matrix) {
				for at, row := range rows {
					if wanted[row] {
						out.SetRow(row, values.Row(at))
					}
				}
			}
			heldOut, err := fit.heldOut(byGroup(c.labelled, groups))
			if err != nil {
				return err
			}
			keep(c.labelled, heldOut)
			for rows := range slices.Chunk(c.others, k.cell) {
				keep(rows, fit.at(t.points(rows, scales)))
			}
			rows := int(done.Add(int64(len(c.labelled))))
			rml.ReportProgress(ctx, rml.Progress{Done: rows, Total: len(folds) * t.data.Len()})
			return nil
		})
	})
}

// A ridge is a fitted kernel ridge regression.
type ridge struct {
	kernel
	x, y   simd.Matrix
	spread float64       // the mean squared distance between the rows of x
	factor simd.Cholesky // of A = K + penalty·I
	alpha  simd.Matrix   // A⁻¹y
}

func (k kernel) fit(x, y simd.Matrix) (*ridge, error) {
	n, _ := x.Dims()
	r := &ridge{kernel: k, x: x, y: y, alpha: y.Clone()}
	a := simd.New(n, n)
	simd.SquaredDistances(a, x, x)
	for i := range n {
		r.spread += floats.Sum(a.Row(i)) / float64(n*n)
	}
	r.spread = max(r.spread, 1e-100)
	for i := range n {
		r.applyKernel(a.Row(i)[i:]) // the factorisation reads only the upper triangle
		a.Row(i)[i] += k.penalty
	}
	var ok bool
	r.factor, ok = simd.Factorise(a)
	if !ok {
		return nil, errSingular
	}
	r.factor.Solve(r.alpha)
	return r, nil
}

// applyKernel turns squared distances into values of the kernel.
func (r *ridge) applyKernel(s []float64) {
	scale := r.spread
	if r.laplacian {
		for j, v := range s {
			s[j] = math.Sqrt(v)
		}
		scale = math.Sqrt(scale)
	}
	simd.Exp(s, -r.gamma/scale, s)
	floats.AddConst(1, s)
}

// gram returns the kernel between the rows of x and the training rows.
func (r *ridge) gram(x simd.Matrix) simd.Matrix {
	rows, _ := x.Dims()
	n, _ := r.x.Dims()
	k := simd.New(rows, n)
	simd.SquaredDistances(k, x, r.x)
	for i := range rows {
		r.applyKernel(k.Row(i))
	}
	return k
}

// at predicts new rows.
func (r *ridge) at(x simd.Matrix) simd.Matrix {
	rows, _ := x.Dims()
	_, outputs := r.alpha.Dims()
	out := simd.New(rows, outputs)
	simd.MulAdd(out, r.gram(x), r.alpha)
	return out
}

// heldOut predicts each group g of the training rows as a fit to the rest would. Its
// residuals are then ((A⁻¹)_gg)⁻¹·α_g.
func (r *ridge) heldOut(groups [][]int) (simd.Matrix, error) {
	inverse := r.factor.Inverse()
	out := r.y.Clone()
	for _, g := range groups {
		if len(g) == 1 {
			simd.Axpy(-1/inverse.At(g[0], g[0]), r.alpha.Row(g[0]), out.Row(g[0]))
			continue
		}
		block := simd.New(len(g), len(g))
		residuals := r.alpha.Pick(g)
		for a, i := range g {
			for b, j := range g {
				block.Row(a)[b] = inverse.At(i, j)
			}
		}
		factor, ok := simd.Factorise(block)
		if !ok {
			return out, errSingular
		}
		factor.Solve(residuals)
		for a, i := range g {
			floats.Sub(out.Row(i), residuals.Row(a))
		}
	}
	return out, nil
}

// byGroup lists, for each group among the rows, the places of its members.
func byGroup(rows, groups []int) [][]int {
	var members [][]int
	index := map[int]int{}
	for at, g := range rows {
		if groups != nil {
			g = groups[g]
		}
		if _, seen := index[g]; !seen {
			index[g] = len(members)
			members = append(members, nil)
		}
		members[index[g]] = append(members[index[g]], at)
	}
	return members
}

// relevance returns, for each coordinate, the mean squared slope along it of a smooth
// fit to some rows. It is the diagonal of the average gradient outer product of
// Radhakrishnan et al. (2024), scaled to a largest value of 1.
func relevance(t *Table, rows []int) ([]float64, error) {
	x := t.points(rows, nil)
	fit, err := kernel{gamma: 1, penalty: 1}.fit(x, t.targets(rows))
	if err != nil {
		return nil, err
	}
	gram := fit.gram(x)
	for i := range rows {
		floats.AddConst(-1, gram.Row(i)) // the intercept has no slope
	}
	// The gradient of one output at xᵢ is a constant times Σⱼ Kᵢⱼ·αⱼ·(xⱼ − xᵢ).
	_, outputs := fit.alpha.Dims()
	fitted := simd.New(len(rows), outputs)
	scales := make([]float64, t.width())
	simd.MulAdd(fitted, gram, fit.alpha)
	weighted, slopes := simd.New(len(rows), t.width()), simd.New(len(rows), t.width())
	for _, k := range ints.Spread(ints.UpTo(outputs), 32) {
		for i := range rows {
			floats.ScaleTo(weighted.Row(i), fit.alpha.At(i, k), x.Row(i))
			floats.ScaleTo(slopes.Row(i), -fitted.At(i, k), x.Row(i))
		}
		simd.MulAdd(slopes, gram, weighted)
		for i := range rows {
			for j, slope := range slopes.Row(i) {
				scales[j] += slope * slope
			}
		}
	}
	floats.Scale(1/max(floats.Max(scales), 1e-100), scales)
	return scales, nil
}
