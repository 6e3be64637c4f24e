package linear

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
)

// MaxTerms is the most terms that a model may have. Polynomials in many features
// soon pass it.
const MaxTerms = 4096

// A basis turns a row into terms. Term 0 is the constant 1, for the intercept.
type basis struct {
	encoder  encode.Encoder
	degree   int
	products []product // terms 1, 2, …
}

// A product is an earlier term times one place of the encoded row.
type product struct{ term, place int }

func newBasis(e encode.Encoder, degree int) (basis, error) {
	if degree < 0 {
		return basis{}, fmt.Errorf("linear: the degree is %d; use 0 or more", degree)
	}
	b, width := basis{encoder: e, degree: degree}, e.Width()
	from, to := 0, 1 // the terms of the degree before
	for range degree {
		for term := from; term < to; term++ {
			first := 0 // places never fall within a term, so each monomial arises once
			if term > 0 {
				first = b.products[term-1].place
			}
			for place := first; place < width; place++ {
				b.products = append(b.products, product{term, place})
			}
			if b.size() > MaxTerms {
				return basis{}, fmt.Errorf("linear: degree %d in %d columns makes more than %d terms; lower the degree or use fewer features", degree, width, MaxTerms)
			}
		}
		from, to = to, b.size()
	}
	return b, nil
}

func (b basis) size() int { return 1 + len(b.products) }

// expand sets terms from the row x. Encoded is scratch space.
func (b basis) expand(terms, encoded, x []float64) {
	b.encoder.Row(encoded, x)
	terms[0] = 1
	for i, p := range b.products {
		terms[i+1] = terms[p.term] * encoded[p.place]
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
	x       *mat.Dense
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
	g := &design{data: d, schema: d.Schema(), basis: b, x: mat.NewDense(d.Len(), b.size(), nil), centres: make([]float64, b.size()), weights: d.Weights()}
	encoded := make([]float64, b.encoder.Width())
	for i, w := range g.weights {
		terms := g.x.RawRowView(i)
		b.expand(terms, encoded, d.Row(i))
		if !(floats.Norm(terms, 1) <= rml.MaxMagnitude*MaxTerms) {
			return nil, fmt.Errorf("linear: the terms of degree %d overflow in row %d; lower the degree or let the features be scaled", s.degree, d.IDs()[i])
		}
		g.total += w
		if s.noIntercept {
			terms[0] = 0
			continue
		}
		for j := 1; j < len(terms); j++ { // a running mean is exact for a constant term
			g.centres[j] += (terms[j] - g.centres[j]) * (w / g.total)
		}
	}
	for i := range g.weights {
		floats.Sub(g.x.RawRowView(i), g.centres)
	}
	return g, nil
}

// model returns the model with these coefficients of the centred terms, which have
// a row for each output.
func (g *design) model(coefficients *mat.Dense, l link, complexity float64) *Model {
	for k := range g.schema.Outputs() {
		row := coefficients.RawRowView(k)
		row[0] -= floats.Dot(row[1:], g.centres[1:])
	}
	return &Model{g.schema, g.basis, coefficients, l, complexity}
}

func checkPenalty(penalty float64) error {
	if !(penalty >= 0) || math.IsInf(penalty, 1) {
		return fmt.Errorf("linear: the penalty is %g; use a finite number, 0 or more", penalty)
	}
	return nil
}
