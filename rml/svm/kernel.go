package svm

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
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

// resolve fills in a kernel's defaults, given that of γ.
func resolve(k Kernel, gamma float64) (kernel, error) {
	switch k {
	case nil:
		k = RBF{}
	case (*Linear)(nil), (*Polynomial)(nil), (*RBF)(nil):
		return kernel{}, fmt.Errorf("svm: Kernel is a nil %T; use a value such as svm.RBF{}, or leave it out", k)
	}
	return k.resolve(gamma)
}

func (Linear) resolve(float64) (kernel, error) {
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

// fill sets dst[i][j] to the kernel of row i of a with row j of b.
func (k kernel) fill(dst, a, b simd.Matrix) {
	values := dst.Data()
	if k.Degree == 0 {
		simd.SquaredDistances(dst, a, b)
		simd.Exp(values, -k.Gamma, values)
		return
	}
	simd.Mul(dst, a, b.T())
	for i, dot := range values {
		values[i] = k.power(dot)
	}
}

// self returns the kernel of x with itself.
func (k kernel) self(x []float64) float64 { return k.power(simd.Dot(x, x)) }

func (k kernel) power(dot float64) float64 {
	base, product := k.Offset+k.Gamma*dot, 1.0
	for range k.Degree {
		product *= base
	}
	return product
}
