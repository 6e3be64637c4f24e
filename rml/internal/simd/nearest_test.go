package simd

import (
	"slices"
	"testing"
)

func TestNearestByHand(t *testing.T) {
	x := View(5, 2, []float64{9, 9, 0, 2, 1, 0, 2, 0, 0, 0})
	last := func(row int) bool { return row == 4 }
	for name, c := range map[string]struct {
		k    int
		skip func(int) bool
		want []Neighbour
	}{
		"two":          {2, nil, []Neighbour{{2, 1}, {4, 0}}},
		"a tie":        {2, last, []Neighbour{{1, 4}, {2, 1}, {3, 4}}},
		"too few rows": {9, last, []Neighbour{{0, 162}, {1, 4}, {2, 1}, {3, 4}}},
	} {
		if got := Nearest(x, []float64{0, 0}, c.k, c.skip); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
