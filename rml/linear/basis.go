package linear

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// maxTerms is the most terms that a model may have. Polynomials in many features
// soon pass it.
const maxTerms = 4096

// A basis turns a row into terms. Term 0 is the constant 1, for the intercept.
type basis struct {
	encoder  encode.Encoder
	width    int // of an encoded row
	degree   int
	products []product // terms 1, 2, …
}

// A product is an earlier term times one place of the encoded row.
type product struct{ term, place int }

func newBasis(e encode.Encoder, degree int) (basis, error) {
	if degree < 0 {
		return basis{}, fmt.Errorf("linear: the degree is %d; use 0 or more", degree)
	}
	b := basis{encoder: e, width: e.Width(), degree: degree}
	from, to := 0, 1 // the terms of the degree before
	for range degree {
		for term := from; term < to; term++ {
			first := 0 // places never fall within a term, so each monomial arises once
			if term > 0 {
				first = b.products[term-1].place
			}
			for place := first; place < b.width; place++ {
				b.products = append(b.products, product{term, place})
			}
			if b.size() > maxTerms {
				return basis{}, fmt.Errorf("linear: degree %d in %d columns makes more than %d terms; use fewer features, a tree or a forest, or if it is above 1 a lower degree", degree, b.width, maxTerms)
			}
		}
		from, to = to, b.size()
	}
	return b, nil
}

func (b basis) size() int { return 1 + len(b.products) }

// expand sets terms from the row x. Those of degree 1 are the encoded row itself.
func (b *basis) expand(terms, x []float64) {
	terms[0] = 1
	if b.degree == 0 {
		return
	}
	b.encoder.Row(terms[1:], x)
	for i := b.width; i < len(b.products); i++ {
		terms[i+1] = terms[b.products[i].term] * terms[1+b.products[i].place]
	}
}

// names names the terms, as "intercept", "age" or "age·age·sex=f".
func (b basis) names(s rml.Schema) []string {
	places, names := encode.Names(s), make([]string, b.size())
	for i, p := range b.products {
		names[i+1] = strings.TrimPrefix(names[p.term]+"·"+places[p.place], "·")
	}
	names[0] = "intercept"
	return names
}

// A shape holds the options that decide a model's terms.
type shape struct {
	degree                int
	unscaled, noIntercept bool
}

// A design is a training set as a matrix of terms. With an intercept, the other
// terms are centred, which makes it independent of them. Without, term 0 is zero.
type design struct {
	data    *rml.Dataset
	schema  rml.Schema
	basis   basis
	x       simd.Matrix
	centres []float64 // what was taken from each term
	weights []float64
	total   float64 // of the weights
}

func (s shape) design(ctx context.Context, d *rml.Dataset) (*design, error) {
	d, err := d.Training()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	b, err := newBasis(encode.Fit(d, !s.unscaled), s.degree)
	if err != nil {
		return nil, err
	}
	if err := encode.CheckSize(d.Len(), b.size()); err != nil {
		return nil, fmt.Errorf("linear: %w", err)
	}
	g := &design{data: d, schema: d.Schema(), basis: b, x: simd.New(d.Len(), b.size()), centres: make([]float64, b.size()), weights: d.Weights()}
	g.total = floats.Sum(g.weights)
	for i := range g.weights {
		terms := g.x.Row(i)
		if b.expand(terms, d.Row(i)); s.noIntercept {
			terms[0] = 0
		}
	}
	if overflows(g.x.Data()) {
		for i, id := range d.IDs() {
			if overflows(g.x.Row(i)) {
				return nil, fmt.Errorf("linear: the terms of degree %d overflow in row %d; lower the degree or let the features be scaled", s.degree, id)
			}
		}
	}
	if !s.noIntercept {
		g.centre()
	}
	return g, nil
}

func overflows(terms []float64) bool {
	const most = limit.Magnitude * maxTerms
	return !(simd.Dot(terms, terms) <= most*most)
}

// centre takes each term's mean from it.
func (g *design) centre() {
	n := len(g.weights)
	simd.Mul(simd.View(1, len(g.centres), g.centres), simd.View(1, n, g.weights), g.x)
	for j, first := range g.x.Row(0) {
		same := 1
		for same < n && g.x.At(same, j) == first {
			same++
		}
		g.centres[j] /= g.total
		if same == n {
			g.centres[j] = first // a constant term must become exactly zero
		}
	}
	g.centres[0] = 0
	for i := range n {
		simd.Axpy(-1, g.centres, g.x.Row(i))
	}
}

// model returns the model with these coefficients of the centred terms, which have
// a row for each output.
func (g *design) model(coefficients simd.Matrix, l link, complexity float64) *Model {
	for k := range g.schema.Outputs() {
		row := coefficients.Row(k)
		row[0] -= simd.Dot(row[1:], g.centres[1:])
	}
	return &Model{g.schema, g.basis, coefficients, l, complexity}
}

func checkPenalty(penalty float64) error {
	if !(penalty >= 0) || math.IsInf(penalty, 1) {
		return fmt.Errorf("linear: the penalty is %g; use a finite number, 0 or more", penalty)
	}
	return nil
}
