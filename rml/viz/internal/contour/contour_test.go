package contour

import (
	"math"
	"testing"
)

// A disc, and the two halves of the square round it, have known areas.
func TestRegionsHaveTheirTrueAreas(t *testing.T) {
	const radius = 0.3
	m, err := Trace(64, func(points []Point) ([]int, error) {
		classes := make([]int, len(points))
		for i, p := range points {
			if math.Hypot(p.X-0.5, p.Y-0.5) > radius {
				classes[i] = 1 + int(math.Round((p.X+p.Y)/2))
			}
		}
		return classes, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	disc, total := math.Pi*radius*radius, 0.0
	for class, want := range []float64{disc, (1 - disc) / 2, (1 - disc) / 2} {
		area := 0.0
		for _, polygon := range m.Regions[class] {
			for i, a := range polygon {
				b := polygon[(i+1)%len(polygon)]
				area += (a.X*b.Y - b.X*a.Y) / 2
			}
		}
		if total += area; math.Abs(area-want) > 5e-4 {
			t.Errorf("class %d has area %v, want %v", class, area, want)
		}
	}
	if math.Abs(total-1) > 1e-12 {
		t.Errorf("the regions cover %v of the square", total)
	}
}
