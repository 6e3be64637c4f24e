package forest_test

import (
	"testing"

	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func TestAForestThatCannotFitInMemoryIsRefused(t *testing.T) {
	d := concrete()
	fixture.CapMemory(t, 100e6)
	fixture.Refusals{
		"use fewer trees": fixture.Err(forest.Learner{Trees: 100_000}.Fit(t.Context(), d)),
	}.Check(t)
}
