// Package anomaly finds implausible values among the features of a table. It never looks
// at a label.
package anomaly

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Cell is an implausible value, with one that would be usual in its place.
type Cell struct {
	Row, Feature int
	Usual        float64
}

// A column is a numeric feature.
type column struct {
	feature int
	sorted  []float64 // the known values
}

// Find returns the numbers that lie far beyond the rest of their column, or that are
// extreme and are contradicted by the rest of their row. They come row by row.
func Find(d *rml.Dataset) []Cell {
	var columns []column
	for j, f := range d.Schema().Features {
		if f.Categorical() || f.Text != "" {
			continue
		}
		c := column{feature: j}
		for _, i := range d.Order(j) {
			if v := d.Row(i)[j]; !math.IsNaN(v) {
				c.sorted = append(c.sorted, v)
			}
		}
		// If one value fills most of a column, there is no telling what is far from it.
		if len(c.sorted) >= 20 && !limit.Blurred(c.quantile(0.25), c.quantile(0.75)) {
			columns = append(columns, c)
		}
	}
	cells := contradicted(d, columns)
	for _, c := range columns {
		low, high := c.fences()
		for i := range d.Len() {
			if v := d.Row(i)[c.feature]; v < low || v > high {
				cells = append(cells, Cell{i, c.feature, c.quantile(0.5)})
			}
		}
	}
	slices.SortStableFunc(cells, func(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Feature-b.Feature) })
	return slices.CompactFunc(cells, func(a, b Cell) bool { return a.Row == b.Row && a.Feature == b.Feature })
}

func (c column) quantile(p float64) float64 {
	return c.sorted[min(len(c.sorted)-1, int(p*float64(len(c.sorted))))]
}

// fences returns the last values, going outward, before a gap several times as wide as
// all that came before it. A long tail has no such gap, but a slipped decimal point or
// a code such as −999 leaves one. At most a tenth of the values lie beyond each fence.
func (c column) fences() (low, high float64) {
	const width = 3
	n := len(c.sorted)
	from, to := n/10, n-1-n/10
	for moved := true; moved; {
		reach := width * (c.sorted[to] - c.sorted[from])
		down := from > 0 && c.sorted[from]-c.sorted[from-1] <= reach
		up := to < n-1 && c.sorted[to+1]-c.sorted[to] <= reach
		if down {
			from--
		}
		if up {
			to++
		}
		moved = down || up
	}
	return c.sorted[from], c.sorted[to]
}

// contradicted treats the columns' normal scores as jointly normal. It hides the most
// extreme values of a row, on one side at a time, and predicts them from the rest.
func contradicted(d *rml.Dataset, columns []column) []Cell {
	const (
		maxColumns = 256
		tail       = 0.002 // the share of a column, on each side, that is extreme
		surprise   = 8     // in standard deviations of the prediction
	)
	if len(columns) < 2 || len(columns) > maxColumns || d.Len() < 5*len(columns) {
		return nil
	}
	scores := normalScores(d, columns)
	precision, ok := precisionOf(scores)
	if !ok {
		return nil
	}
	extreme := -distuv.UnitNormal.Quantile(max(tail, 3/float64(d.Len())))
	var cells []Cell
	for i := range d.Len() {
		var blamed []Cell
		for _, side := range []float64{-1, 1} {
			var hidden []int
			var found []Cell
			for j, score := range scores.Row(i) {
				if side*score > extreme {
					hidden = append(hidden, j)
				}
			}
			residuals, deviations := conditional(precision, scores.Row(i), hidden)
			for at, r := range residuals {
				// A column that is nearly a copy of another is precise enough to make a
				// small slip surprising, so the slip must also be large.
				j := hidden[at]
				if side*r > max(surprise*deviations[at], 2) {
					usual := columns[j].quantile(distuv.UnitNormal.CDF(scores.At(i, j) - r))
					found = append(found, Cell{i, columns[j].feature, usual})
				}
			}
			// If the two sides contradict each other, blame the one with fewer values.
			if len(blamed) == 0 || len(found) > 0 && len(found) < len(blamed) {
				blamed = found
			}
		}
		cells = append(cells, blamed...)
	}
	return cells
}

// normalScores replaces each value by the normal quantile of its rank, or by 0 if it
// is missing.
func normalScores(d *rml.Dataset, columns []column) simd.Matrix {
	scores := simd.New(d.Len(), len(columns))
	for j, c := range columns {
		for i, rank := range basemodel.Ranks(d, c.feature) {
			if !math.IsNaN(rank) {
				scores.Row(i)[j] = distuv.UnitNormal.Quantile(rank)
			}
		}
	}
	return scores
}

func precisionOf(scores simd.Matrix) (simd.Matrix, bool) {
	n, width := scores.Dims()
	moments := simd.New(width, width)
	simd.MulAdd(moments, scores.T(), scores)
	for j := range width {
		for k := range width {
			moments.Row(j)[k] /= float64(n)
		}
		moments.Row(j)[j] += 1e-3
	}
	factor, ok := simd.Factorise(moments)
	if !ok {
		return moments, false
	}
	return factor.Inverse(), true
}

// conditional returns how far the hidden scores lie from their means given the others,
// and their standard deviations. With precision P, their covariance is (P_hh)⁻¹ and
// their residuals are (P_hh)⁻¹·(P·scores)_h.
func conditional(precision simd.Matrix, scores []float64, hidden []int) (residuals, deviations []float64) {
	n := len(hidden)
	if n == 0 {
		return nil, nil
	}
	covariance := mat.NewDense(n, n, nil)
	products := mat.NewVecDense(n, nil)
	for a, j := range hidden {
		products.SetVec(a, simd.Dot(precision.Row(j), scores))
		for b, k := range hidden {
			covariance.Set(a, b, precision.At(j, k))
		}
	}
	if covariance.Inverse(covariance) != nil {
		return nil, nil
	}
	for a := range n {
		residuals = append(residuals, mat.Dot(covariance.RowView(a), products))
		deviations = append(deviations, math.Sqrt(covariance.At(a, a)))
	}
	return residuals, deviations
}
