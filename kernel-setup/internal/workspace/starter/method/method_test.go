package method

import (
	"math"
	"testing"

	"github.com/rml-notebooks/robustml/rml/weight"
)

func TestDoubt(t *testing.T) {
	row := weight.Row{Loss: -math.Log(0.25)}
	for power, want := range map[float64]float64{0: 1, 0.5: 0.5, 1: 0.25} {
		if got := Doubt(power)(row); math.Abs(got-want) > 1e-12 {
			t.Errorf("Doubt(%v) gives the weight %v at p = 0.25, want %v", power, got, want)
		}
	}
}
