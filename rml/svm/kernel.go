package svm

import (
	"cmp"
	"fmt"
	"math"
)

// A Kernel is [Linear], [Polynomial] or [RBF].
type Kernel interface {
	resolve(gamma float64) (kernel, error)
}

// Linear is the kernel x·z.
type Linear struct{}

// Polynomial is the kernel (1 + γ·x·z)^Degree.
type Polynomial struct {
	Degree int     // the default is 3, and the most is 20
	Gamma  float64 // the default is as for [RBF]
}

// RBF is the Gaussian kernel exp(−γ‖x − z‖²).
type RBF struct {
	// Gamma is γ. The default is 1 over the total variance of the encoded columns: for
	// standardised numbers, 1 over their count.
	Gamma float64
}

const maxDegree = 20

// A kernel has its defaults filled in. It is (Offset + Gamma·x·z)^Degree, or RBF if
// Degree is 0.
type kernel struct {
	Degree        int
	Gamma, Offset float64
}

func (Linear) resolve(float64) (kernel, error) { //nolint:unparam // other kernels can fail
	return kernel{Degree: 1, Gamma: 1}, nil
}

func (k Polynomial) resolve(gamma float64) (kernel, error) {
	if k.Degree < 0 || k.Degree > maxDegree {
		return kernel{}, fmt.Errorf("svm: Degree is %d; use 1 to %d", k.Degree, maxDegree)
	}
	return kernel{Degree: cmp.Or(k.Degree, 3), Gamma: cmp.Or(k.Gamma, gamma), Offset: 1}, checkGamma(k.Gamma)
}

func (k RBF) resolve(gamma float64) (kernel, error) {
	return kernel{Gamma: cmp.Or(k.Gamma, gamma)}, checkGamma(k.Gamma)
}

func checkGamma(gamma float64) error {
	if !(gamma >= 0) || math.IsInf(gamma, 0) {
		return fmt.Errorf("svm: Gamma is %g; use a positive number, or 0 for the default", gamma)
	}
	return nil
}

// points holds encoded rows, interleaved four at a time so that a kernel column is
// worked out with four independent sums.
type points struct {
	n, width int
	quads    [][4]float64 // by four rows, then by feature
}

// gather returns the n points that row yields.
func gather(n, width int, row func(i int) []float64) points {
	p := points{n, width, make([][4]float64, (n+3)/4*width)}
	for i := range n {
		for j, v := range row(i) {
			p.quads[i/4*width+j][i%4] = v
		}
	}
	return p
}

// row copies point i to dst, and returns dst.
func (p points) row(dst []float64, i int) []float64 {
	for j := range dst {
		dst[j] = p.quads[i/4*p.width+j][i%4]
	}
	return dst
}

// padded returns the length of a column, which is a multiple of four.
func (p points) padded() int { return (p.n + 3) / 4 * 4 }

// column sets dst, of length p.padded(), to the kernel of x with each point.
func (k kernel) column(dst []float64, p points, x []float64) {
	if k.Degree == 0 {
		p.distances(dst, x)
		decay(dst, k.Gamma)
		return
	}
	p.dots(dst, x)
	for i, dot := range dst {
		dst[i] = k.power(dot)
	}
}

// self returns the kernel of x with itself.
func (k kernel) self(x []float64) float64 {
	dot := 0.0
	for _, v := range x {
		dot += v * v
	}
	return k.power(dot)
}

func (k kernel) power(dot float64) float64 {
	base, product := k.Offset+k.Gamma*dot, 1.0
	for range k.Degree {
		product *= base
	}
	return product
}

func (p points) dots(dst, x []float64) {
	for quads := p.quads; len(dst) >= 4; dst, quads = dst[4:], quads[len(x):] {
		var a, b, c, d float64
		for j := range quads[:len(x)] {
			q, v := &quads[j], x[j]
			a, b, c, d = a+q[0]*v, b+q[1]*v, c+q[2]*v, d+q[3]*v
		}
		dst[0], dst[1], dst[2], dst[3] = a, b, c, d
	}
}

// distances squares differences, since ‖x‖² + ‖z‖² − 2x·z cancels far from the origin.
func (p points) distances(dst, x []float64) {
	for quads := p.quads; len(dst) >= 4; dst, quads = dst[4:], quads[len(x):] {
		var a, b, c, d float64
		for j := range quads[:len(x)] {
			q, v := &quads[j], x[j]
			e, f, g, h := q[0]-v, q[1]-v, q[2]-v, q[3]-v
			a, b, c, d = a+e*e, b+f*f, c+g*g, d+h*h
		}
		dst[0], dst[1], dst[2], dst[3] = a, b, c, d
	}
}

// halvings[i] is 2^(−i/256).
var halvings = func() (table [256]float64) {
	for i := range table {
		table[i] = math.Exp2(-float64(i) / 256)
	}
	return table
}()

// decay replaces each d ≥ 0 by exp(−γd), to within 10⁻¹⁵. With math.Exp this would be
// most of a fit. Write γd as n·ln 2/256 − r; then the result is 2^(−n/256)·exp(r), and
// r is small enough for a short series.
func decay(values []float64, gamma float64) {
	const step = math.Ln2 / 256
	for i, d := range values {
		t := gamma * d
		if !(t < 200) { // so that no product with it is subnormal, and slow
			values[i] = 0
			continue
		}
		n := int64(t*(1/step) + 0.5)
		r := float64(n)*step - t
		series := 1 + r + r*r*(1.0/2+r*(1.0/6+r*(1.0/24)))
		values[i] = math.Float64frombits(math.Float64bits(halvings[n&255])-uint64(n>>8)<<52) * series
	}
}
