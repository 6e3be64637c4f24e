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

func (k kernel) refit(ctx context.Context, t *Table, seed uint64) (_ member, err error) {
	m := new(kernelModel)
	if k.folds > 0 {
		m.scales, err = relevance(t, ints.Spread(t.labelledRows(), relevanceRows))
		if err != nil {
			return nil, err
		}
	}
	cells, cuts := t.cells(m.scales, k.cell, random.New(seed, "cells", 0))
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
	const block = 64 // rows whose kernel values stay in the cache
	members := make([][]int, len(m.cells))
	for row := range t.data.Len() {
		cell := route(m.cuts, t.clipped.Row(row))
		members[cell] = append(members[cell], row)
	}
	_, outputs := m.cells[0].alpha.Dims()
	out := mat.NewDense(t.data.Len(), outputs, nil)
	for cell, fit := range m.cells {
		for rows := range slices.Chunk(members[cell], block) {
			values := fit.at(t.points(rows, m.scales))
			for at, row := range rows {
				out.SetRow(row, values.Row(at))
			}
		}
	}
	return out, ctx.Err()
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
