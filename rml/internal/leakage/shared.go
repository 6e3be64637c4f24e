package leakage

import (
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

// Shared returns how many test rows have the features of a training row, if that is too many for
// coincidence, or else 0. Both must have the same features in the same order.
func Shared(train, test *rml.Dataset) int {
	// Test rows may repeat training rows as often as those repeat each other, and this much more.
	const excess = 0.1
	seen := map[string]int{}
	for i := range train.Len() {
		seen[groupby.Row(train.Row(i))]++
	}
	repeated := train.Len()
	for _, count := range seen {
		if count == 1 {
			repeated--
		}
	}
	shared := 0
	for i := range test.Len() {
		if seen[groupby.Row(test.Row(i))] > 0 {
			shared++
		}
	}
	if float64(shared)/float64(test.Len()) <= float64(repeated)/float64(train.Len())+excess {
		return 0
	}
	return shared
}
