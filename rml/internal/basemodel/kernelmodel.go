package basemodel

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A kernelModel is a [kernel] that has been fitted to each cell of a table.
type kernelModel struct {
	scales []float64 // nil unless relevance was learned
	cuts   []cut
	cells  []*ridge
}

// refit ignores its seed, so that kernels which do not scale the points have the same cells.
func (k kernel) refit(ctx context.Context, t *Table, _ uint64) (_ member, err error) {
	m := new(kernelModel)
	if k.folds > 0 {
		m.scales, err = relevance(t, ints.Spread(t.labelledRows(), relevanceRows))
		if err != nil {
			return nil, err
		}
	}
	cells, cuts := t.cells(m.scales, k.cell, random.New(0, "cells", 0))
	m.cuts = cuts
	m.cells = make([]*ridge, len(cells))
	return m, t.each(ctx, len(cells), func(_ context.Context, i int) error {
		fit, err := k.fit(t.points(cells[i].labelled, m.scales), t.targets(cells[i].labelled))
		if err == nil {
			m.cells[i] = &ridge{kernel: k, x: fit.x, spread: fit.spread, alpha: fit.alpha} // without the large factor
		}
		return err
	})
}

func (*kernelModel) reads() form { return clipped }

func (m *kernelModel) predict(ctx context.Context, t *Table) (*mat.Dense, error) {
	return predictKernels(t, []*kernelModel{m})[0], ctx.Err()
}

// samePoints reports whether two models have the same cells of the same points.
func (m *kernelModel) samePoints(other *kernelModel) bool {
	return slices.Equal(m.scales, other.scales) &&
		slices.EqualFunc(m.cuts, other.cuts, func(a, b cut) bool {
			return a.threshold == b.threshold && slices.Equal(a.direction, b.direction)
		}) &&
		slices.EqualFunc(m.cells, other.cells, func(a, b *ridge) bool { return slices.Equal(a.x.Data(), b.x.Data()) })
}

// predictKernels returns the predictions of models that have the same points. They share the
// distances, which are most of the work.
func predictKernels(t *Table, models []*kernelModel) []*mat.Dense {
	const block = 32 // rows whose distances stay in the cache
	first := models[0]
	members := make([][]int, len(first.cells))
	for row := range t.data.Len() {
		cell := route(first.cuts, t.clipped.Row(row))
		members[cell] = append(members[cell], row)
	}
	_, outputs := first.cells[0].alpha.Dims()
	all := make([]*mat.Dense, len(models))
	for i := range all {
		all[i] = mat.NewDense(t.data.Len(), outputs, nil)
	}
	for cell, rows := range members {
		if rows == nil {
			continue
		}
		points := first.cells[cell].x.ByColumns()
		n, _ := points.Dims()
		size := min(block, len(rows))
		distances, gram, values := simd.New(size, n), simd.New(size, n), simd.New(size, outputs)
		for rows := range slices.Chunk(rows, block) {
			size := len(rows)
			simd.SquaredDistances(distances.Rows(0, size), t.points(rows, first.scales), points)
			for i, m := range models {
				copy(gram.Data(), distances.Data())
				m.cells[cell].applyKernel(gram.Rows(0, size).Data())
				simd.Mul(values.Rows(0, size), gram.Rows(0, size), m.cells[cell].alpha)
				for at, row := range rows {
					all[i].SetRow(row, values.Row(at))
				}
			}
		}
	}
	return all
}

var kernelFormat = codec.Format{Name: "basemodel.Kernel", Version: 1}

type storedKernel struct {
	Gamma     float64
	Laplacian bool
	Cells     []storedCell
}

type storedCell struct {
	Rows   int
	Spread float64
}

func (m *kernelModel) MarshalBinary() ([]byte, error) {
	s := storedKernel{Gamma: m.cells[0].gamma, Laplacian: m.cells[0].laplacian}
	var cuts, points, alphas []float64
	for _, c := range m.cuts {
		cuts = append(append(cuts, c.direction...), c.threshold)
	}
	for _, fit := range m.cells {
		rows, _ := fit.x.Dims()
		s.Cells = append(s.Cells, storedCell{rows, fit.spread})
		points = append(points, fit.x.Data()...)
		alphas = append(alphas, fit.alpha.Data()...)
	}
	return codec.Marshal(kernelFormat, s, m.scales, cuts, points, alphas)
}

func decodeKernel(data []byte, width, outputs int) (*kernelModel, error) {
	m := new(kernelModel)
	var cuts, points, alphas []float64
	s, err := codec.Unmarshal[storedKernel](kernelFormat, data, &m.scales, &cuts, &points, &alphas)
	if err != nil {
		return nil, err
	}
	if len(cuts) != (len(s.Cells)-1)*(width+1) || m.scales != nil && len(m.scales) != width {
		return nil, kernelFormat.Damaged()
	}
	for c := range slices.Chunk(cuts, width+1) {
		m.cuts = append(m.cuts, cut{c[:width], c[width]})
	}
	for _, c := range s.Cells {
		if c.Rows < 1 || c.Rows > len(points)/width || c.Rows > len(alphas)/outputs {
			return nil, kernelFormat.Damaged()
		}
		m.cells = append(m.cells, &ridge{
			kernel: kernel{gamma: s.Gamma, laplacian: s.Laplacian}, spread: c.Spread,
			x: simd.View(c.Rows, width, points), alpha: simd.View(c.Rows, outputs, alphas),
		})
		points = points[c.Rows*width:]
		alphas = alphas[c.Rows*outputs:]
	}
	return m, nil
}
