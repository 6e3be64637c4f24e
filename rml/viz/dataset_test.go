package viz

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
)

func fourRows(t *testing.T, s rml.Schema) *rml.Dataset {
	t.Helper()
	d, err := rml.New(s, mat.NewDense(4, 2, []float64{0, 0, 1, 1, 3, 0, 4, 1}), []float64{0, 0, 1, 1})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRegionsFollowTheModel(t *testing.T) {
	d := fourRows(t, rml.Schema{Classes: []string{"cat", "dog"}})
	s := d.Schema()
	s.Classes = []string{"dog", "cat"} // Classes match by name, not by place.
	m := rml.NewModel(s, func(out, x []float64) {
		if x[0] > 1.7 {
			out[0] = 1
		} else {
			out[1] = 1
		}
	})
	sheet := record(t, Regions(m, d).XLim(0, 10))
	sheet.checkTidy(t)
	area := sheet.page.charts[0].area
	border := area.Min.X + 0.17*area.Size().X
	for _, p := range sheet.drawn(mutedInk, false)[0].points {
		if !near(p.X, border) {
			t.Fatalf("the border passes %v, want x = %v", p, border)
		}
	}
	for _, p := range sheet.drawn(blend(white, Blue, tints[0]), true)[0].points {
		if p.X < border && !near(p.X, border) {
			t.Fatalf("the region of dogs reaches %v, left of %v", p, border)
		}
	}
	dogs := sheet.drawn(fade(Blue, 0.9), true)
	if len(dogs) != 2 || dogs[0].points[0].X < border {
		t.Errorf("the rows in the colour of dogs are %v", dogs)
	}
}

func TestRegionsOfRegressionShareOneColourBar(t *testing.T) {
	d := fourRows(t, rml.Schema{Label: "price"})
	s := record(t, Regions(rml.NewModel(d.Schema(), func(out, x []float64) { out[0] = x[0] }), d).XLim(0, 8))
	if sh := s.page.charts[0].colourScale; sh.lo != 0 || sh.hi != 8 || len(s.find("price")) != 1 {
		t.Errorf("the bar runs from %v to %v in a figure that says %q", sh.lo, sh.hi, s.text())
	}
}

func TestScatterNamesClassesAndLevels(t *testing.T) {
	d := fourRows(t, rml.Schema{
		Features: []rml.Feature{{Name: "age"}, {Name: "coat", Levels: []string{"short", "long"}}},
		Classes:  []string{"cat", "dog"},
	})
	s := record(t, Scatter(d, "age", "coat"))
	for _, want := range []string{"age", "coat", "short", "long", "cat", "dog"} {
		if len(s.find(want)) != 1 {
			t.Errorf("%q is not once in %q", want, s.text())
		}
	}
	if s := record(t, Scatter(fourRows(t, rml.Schema{}), "x1", "y")); len(s.find("y")) != 1 {
		t.Errorf("a target on an axis needs no colour bar: %q", s.text())
	}
}

func TestDatasetFiguresRefuseMisuse(t *testing.T) {
	d := fourRows(t, rml.Schema{})
	model := func(features ...rml.Feature) rml.Model {
		return rml.NewModel(rml.Schema{Features: features}, func(out, _ []float64) { out[0] = math.NaN() })
	}
	x1, x2 := rml.Feature{Name: "x1"}, rml.Feature{Name: "x2"}
	for want, f := range map[string]*Figure{
		`no column "age"; its features are "x1", "x2"`: Scatter(d, "x1", "age"),
		"no rows":            Scatter(nil, "x1", "x2"),
		"nil model":          Regions(nil, d),
		"this one has 1":     Regions(model(x1), d),
		"is a category":      Regions(model(x1, rml.Feature{Name: "x2", Levels: []string{"a"}}), d),
		`no column "z"`:      Regions(model(x1, rml.Feature{Name: "z"}), d),
		"for classification": Regions(model(x1, x2), fourRows(t, rml.Schema{Classes: []string{"a", "b"}})),
		"predicted [NaN]":    Regions(model(x1, x2), d),
	} {
		if _, err := f.SVG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
