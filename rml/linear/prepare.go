package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/prepared"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A table is a data set written out once for a whole sweep of ridge.
//
// A training set's terms are X = Z·M, where Z is its rows of inputs and M is all that
// encoding learns. Then XᵀX = Mᵀ·ZᵀZ·M, and the predictions are Z·(M·β). So a replicate
// reads its training rows once, for ZᵀZ, and never encodes a row.
type table struct {
	encoding  encode.Linear
	rows      simd.Matrix // the inputs, and then the targets
	weighted  simd.Matrix // each row times the root of its weight
	origin    float64     // what was taken from a numeric target
	schema    rml.Schema
	penalties []float64
}

// Prepare implements [prepared.Ladder], for ridge of degree 1 with an intercept.
func (p path) Prepare(_ context.Context, d *rml.Dataset, _ prepared.Plan) prepared.Table {
	if p.method != ridge || p.shape.degree != 1 || p.shape.noIntercept || p.check() != nil {
		return nil
	}
	t := &table{encoding: encode.NewLinear(d, !p.shape.unscaled), schema: d.Schema(), penalties: p.penalties}
	inputs, task := t.encoding.Inputs(), t.schema.Task()
	width := inputs + t.schema.Outputs()
	if width > min(d.Len(), maxTerms) || encode.CheckSize(d.Len(), simd.Padded(width)) != nil {
		return nil
	}
	if task == rml.Regression {
		t.origin = encode.Typical(d.Len(), d.Label)
	}
	padded := simd.New(d.Len(), simd.Padded(width))
	for i := range d.Len() {
		t.encoding.Row(padded.Row(i), d.Row(i))
		k, v := batch.Target(task, d.Label(i))
		padded.Row(i)[inputs+k] = v - t.origin
	}
	t.rows = padded.Cols(0, width)
	if weights := d.Weights(); slices.ContainsFunc(weights, func(w float64) bool { return w != 1 }) {
		padded = padded.Clone()
		for i, w := range weights {
			floats.Scale(math.Sqrt(w), padded.Row(i))
		}
	}
	t.weighted = padded.Cols(0, width)
	return t
}

// Fit implements [prepared.Table].
func (t *table) Fit(_ context.Context, train, scored []int) *prepared.Forecast {
	inputs, terms, outputs, steps := t.encoding.Inputs(), 1+t.encoding.Width(), t.schema.Outputs(), len(t.penalties)
	if len(train) < terms {
		return nil
	}
	gram, m := simd.Gram(t.weighted, train), simd.New(inputs, terms)
	total := gram.At(0, 0)
	if total < 1/limit.Magnitude || !t.encoding.Fit(m.Cols(1, terms), gram) {
		return nil
	}
	products, square := simd.New(inputs+outputs, terms), simd.New(terms, terms)
	simd.Mul(products, gram.Cols(0, inputs), m) // ZᵀX above YᵀX
	simd.Mul(square, m.T(), products.Rows(0, inputs))
	sizes := make([]float64, terms)
	for j := range sizes {
		sizes[j] = math.Sqrt(square.At(j, j))
	}
	if checkScales(sizes) != nil {
		return nil
	}
	svd, ok := fromSquare(square, products.Rows(inputs, inputs+outputs), floats.Min(t.penalties), func(v simd.Matrix) float64 {
		return t.squaredNorm(train, onInputs(m, v))
	})
	if !ok {
		return nil
	}

	beta, freedom := svd.solve(t.penalties)
	floats.AddConst(1, freedom)
	coefficients := onInputs(m, beta)
	for k := range outputs {
		floats.AddConst(t.origin+gram.At(0, inputs+k)/total, coefficients.Row(0)[k*steps:][:steps])
	}
	return &prepared.Forecast{Complexity: freedom, Size: len(coefficients.Data()), Predict: func(dst simd.Matrix, first int) {
		rows, _ := dst.Dims()
		simd.MulRows(dst, t.rows.Cols(0, inputs), scored[first:][:rows], coefficients)
		if t.schema.Task() == rml.Classification {
			simd.Project(dst.Cols(0, outputs*steps), steps)
		}
	}}
}

// onInputs returns M·v, padded: columns that do to the inputs what those of v do to the terms.
func onInputs(m, v simd.Matrix) simd.Matrix {
	inputs, _ := m.Dims()
	_, cols := v.Dims()
	mv := simd.New(inputs, simd.Padded(cols))
	simd.Mul(mv.Cols(0, cols), m, v)
	return mv
}

// squaredNorm returns ‖√W·Z·v‖² over some rows.
func (t *table) squaredNorm(rows []int, v simd.Matrix) (sum float64) {
	inputs, cols := v.Dims()
	buffer := simd.New(batch.BlockRows, cols)
	for some := range slices.Chunk(rows, batch.BlockRows) {
		zv := buffer.Rows(0, len(some))
		simd.MulRows(zv, t.weighted.Cols(0, inputs), some, v)
		sum += simd.Dot(zv.Data(), zv.Data())
	}
	return sum
}
