package cart_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func TestQuantileBins(t *testing.T) {
	column := func(x ...float64) *rml.Dataset {
		return fixture.Must(rml.New(rml.Schema{}, mat.NewDense(len(x), 1, x), nil))
	}
	six := column(6, 5, 4, 3, 2, 1)
	for name, c := range map[string]struct {
		d    *rml.Dataset
		want cart.Bins
	}{
		"thirds": {
			six,
			cart.Bins{Low: []float64{1, 3, 5}, High: []float64{2, 4, 6}, Codes: []uint32{2, 2, 1, 1, 0, 0}},
		},
		"a heavy value leaves two bins for the rest": {
			fixture.Must(column(1, 2, 3, 4, 5).WithWeights([]float64{100, 1, 1, 1, 1})),
			cart.Bins{Low: []float64{1, 2, 4}, High: []float64{1, 3, 5}, Codes: []uint32{0, 1, 1, 2, 2}},
		},
		"few values have a bin each": {
			column(1, 2, 3, 3, 3, 3, math.NaN()),
			cart.Bins{Low: []float64{1, 2, 3}, High: []float64{1, 2, 3}, Codes: []uint32{0, 1, 2, 2, 2, 2, 3}},
		},
		"a subset has only its own values": {
			fixture.Must(six.Subset([]int{1, 4})),
			cart.Bins{Low: []float64{2, 5}, High: []float64{2, 5}, Codes: []uint32{1, 0}},
		},
		"all missing": {column(math.NaN()), cart.Bins{Codes: []uint32{0}}},
	} {
		if diff := cmp.Diff(c.want, cart.QuantileBins(c.d, 0, 3)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// Halfway between two adjacent floats may round up to the higher.
func TestThresholdPartsAdjacentValues(t *testing.T) {
	for low, n := 1.0, 0; n < 4; n++ {
		high := math.Nextafter(low, 2)
		if got := cart.Threshold(low, high, 0.5); got != low {
			t.Errorf("between %b and %b, got %b", low, high, got)
		}
		low = high
	}
	if got := cart.Threshold(2, 10, 0.25); got != 4 {
		t.Errorf("a quarter of the way from 2 to 10 is %v", got)
	}
}
