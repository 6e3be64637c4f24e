// Package lib is a researcher's own package.
package lib

import (
	"context"

	"github.com/rml-notebooks/robustml/rml"
)

// Constant always predicts Value().
type Constant struct{ Value func() float64 }

func (c Constant) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, _ []float64) { out[0] = c.Value() }), nil
}

func Hundred() float64 { return 100 }
