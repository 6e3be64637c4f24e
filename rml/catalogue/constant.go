package catalogue

import (
	"context"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// constant predicts the mean label, or the shares of the classes: a tree of one leaf.
type constant struct{}

func (constant) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	staged, err := tree.Depths(0, 0).Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return staged.Model(0), nil
}
