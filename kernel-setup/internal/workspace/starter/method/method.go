// Package method holds this workspace's own ideas. Cells use it with no import
// line, and see each edit the next time they run.
package method

import (
	"math"

	"github.com/rml-notebooks/robustml/rml/weight"
)

// Doubt weighs a row by p to a power, where p is the probability that the model
// gives to the row's label. The power 0 is plain training.
func Doubt(power float64) weight.Func {
	return func(r weight.Row) float64 { return math.Pow(r.P(), power) }
}
