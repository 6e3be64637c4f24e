package linear

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A spectrum is what every penalty needs to know of the terms X and the targets Y.
// If X = U·S·Vᵀ is the singular value decomposition, then XᵀX = V·S²·Vᵀ.
type spectrum struct {
	singular   []float64   // each s, or zero where it is only rounding
	directions simd.Matrix // V, with a column for each s
	projected  simd.Matrix // YᵀU, with a row for each output
}

const (
	// leastSingular is the share of the largest s below which an s is rounding.
	leastSingular = 1e-12
	// leastSquare is the share of the largest s² that XᵀX still gives to nine digits.
	leastSquare = 1e-7
	// nearUnderflow is a largest s² so small that the others may have underflowed.
	nearUnderflow = 1e-200
)

// solve returns β = V·diag(s/(s² + λ))·UᵀY for each penalty λ, and its degrees of freedom.
// The result has a row for each term, and a column for each output and then penalty.
func (s spectrum) solve(penalties []float64) (beta simd.Matrix, freedom []float64) {
	terms, rank := s.directions.Dims()
	outputs, _ := s.projected.Dims()
	steps := len(penalties)
	shrunk := simd.New(rank, outputs*steps)
	freedom = make([]float64, steps)
	for j, singular := range s.singular {
		if singular == 0 {
			continue
		}
		row := shrunk.Row(j)
		for step, penalty := range penalties {
			gain := 1 / (singular + penalty/singular)
			freedom[step] += singular * gain
			for k := range outputs {
				row[k*steps+step] = gain * s.projected.At(k, j)
			}
		}
	}
	beta = simd.New(terms, outputs*steps)
	simd.Mul(beta, s.directions, shrunk)
	return beta, freedom
}

// newSpectrum takes the quick way if that is accurate at this penalty and above.
func newSpectrum(x, y simd.Matrix, penalty float64) (spectrum, error) {
	rows, terms := x.Dims()
	if rows >= terms {
		if s, ok := bySquaring(x, y, penalty); ok {
			return s, nil
		}
	}
	return fromSVD(x, y)
}

// bySquaring reads the spectrum from the eigenvectors of the small matrix XᵀX. Squaring
// blurs the least values of s, so it reports false if any of those could matter.
func bySquaring(x, y simd.Matrix, penalty float64) (spectrum, bool) {
	_, terms := x.Dims()
	_, outputs := y.Dims()
	square, yx := simd.New(terms, terms), simd.New(outputs, terms)
	simd.Mul(square, x.T(), x)
	simd.Mul(yx, y.T(), x)

	// Term 0 is all zeros, and is left out.
	var eigen mat.EigenSym
	square = square.Rows(1, terms).Cols(1, terms).Clone()
	if terms == 1 || !eigen.Factorize(mat.NewSymDense(terms-1, square.Data()), true) {
		return spectrum{}, false
	}
	squares := eigen.RawValues()
	s := spectrum{make([]float64, terms-1), simd.New(terms, terms-1), simd.New(outputs, terms-1)}
	eigen.VectorsTo(mat.NewDense(terms-1, terms-1, s.directions.Rows(1, terms).Data()))

	// The values rise. A blurred one is harmless if the penalty swamps it, or if X·v
	// shows it to be zero, as it is when one-hot columns sum to a constant.
	top := floats.Max(squares)
	blurred := 0
	for blurred < len(squares) && squares[blurred]+penalty < leastSquare*top {
		blurred++
	}
	rounding := leastSingular * leastSingular * top
	if !(top > nearUnderflow) || !(squaredNorm(x, s.directions.Cols(0, blurred)) <= rounding) {
		return spectrum{}, false
	}

	simd.Mul(s.projected, yx, s.directions)
	for j := blurred; j < len(squares); j++ {
		s.singular[j] = math.Sqrt(max(squares[j], rounding))
		for k := range outputs {
			s.projected.Row(k)[j] /= s.singular[j] // U = X·V/S
		}
	}
	return s, true
}

// squaredNorm returns ‖X·V‖².
func squaredNorm(x, v simd.Matrix) float64 {
	rows, _ := x.Dims()
	_, cols := v.Dims()
	xv := simd.New(rows, cols)
	simd.Mul(xv, x, v)
	return simd.Dot(xv.Data(), xv.Data())
}

// fromSVD never forms XᵀX, which keeps polynomials of high degree accurate.
func fromSVD(x, y simd.Matrix) (spectrum, error) {
	rows, terms := x.Dims()
	_, outputs := y.Dims()
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(rows, terms, x.Data()), mat.SVDThin) {
		return spectrum{}, errors.New("linear: the terms could not be factorised; " +
			"lower the degree or let the features be scaled")
	}
	singular := svd.Values(nil)
	rank := len(singular)
	s := spectrum{make([]float64, rank), simd.New(terms, rank), simd.New(outputs, rank)}
	u := simd.New(rows, rank)
	svd.UTo(mat.NewDense(rows, rank, u.Data()))
	svd.VTo(mat.NewDense(terms, rank, s.directions.Data()))
	simd.Mul(s.projected, y.T(), u)
	for j, v := range singular {
		if v > leastSingular*singular[0] {
			s.singular[j] = v
		}
	}
	return s, nil
}
