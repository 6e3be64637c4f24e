// Package handover lets the library give a large matrix to rml.New without a copy.
package handover

import "gonum.org/v1/gonum/mat"

// A Matrix is one that its maker will not touch again. Its rows are contiguous.
type Matrix struct{ *mat.Dense }
