package viz

import (
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
	"github.com/rml-notebooks/robustml/rml/viz/internal/contour"
)

// tints are the strengths that zones take in turn, so that they differ in grey.
var tints = []float64{0.26, 0.15, 0.2}

var (
	zonesKind   = &kind{"Zones", background, 0, look{}, measureField, drawZones}
	surfaceKind = &kind{"Surface", background, 0, look{}, measureField, drawSurface}
)

// A field is a function of the plane. It is sampled once the limits are
// known, so that it fills the data area whatever they are.
type field struct {
	eval    func(x, y []float64) ([]float64, error)
	classes []string

	cells  int          // along each side of the grid
	zones  *contour.Map // the samples of Zones
	values []float64    // the samples of a Surface, by row from the bottom
}

// Zones tints the plane by class and draws the borders between classes. class
// returns an index into names. The zones fill the figure, whose limits come
// from its other layers or from [Figure.XLim] and [Figure.YLim]. Points with
// the name of a class take its colour.
//
// For a fitted model, use [Regions].
func Zones(class func(x, y float64) int, names ...string) Layer {
	l := Layer{kind: zonesKind, field: field{classes: slices.Clone(names)}}
	l.require(class != nil && len(names) != 0, "give a function and a name for each class")
	l.field.eval = pointwise(func(x, y float64) float64 { return float64(class(x, y)) })
	return l
}

// Surface colours the plane by the value of f, with a colour bar. It fills the
// figure as [Zones] does.
func Surface(f func(x, y float64) float64) Layer {
	l := Layer{kind: surfaceKind, field: field{eval: pointwise(f)}}
	l.require(f != nil, "the function is nil")
	return l
}

func pointwise(f func(x, y float64) float64) func(x, y []float64) ([]float64, error) {
	return func(x, y []float64) ([]float64, error) {
		values := make([]float64, len(x))
		for i := range values {
			values[i] = f(x[i], y[i])
		}
		return values, nil
	}
}

func measureField(c *chart, l *Layer) {
	c.hasBackground = true
	c.x.fractional, c.y.fractional = true, true
	if l.field.classes == nil {
		c.colourScale.use(l.name)
	}
}

// sample evaluates any field of l over the data area, in a panel of the given width.
func (c *chart) sample(l *Layer, width vg.Length) (err error) {
	f := &l.field
	if f.eval == nil {
		return nil
	}
	f.cells = max(56, min(160, int(width/2.5)))
	eval := func(points []contour.Point) ([]float64, error) {
		x, y := make([]float64, len(points)), make([]float64, len(points))
		for i, p := range points {
			x[i], y[i] = c.x.valueAt(p.X), c.y.valueAt(p.Y)
		}
		return f.eval(x, y)
	}
	if l.kind == zonesKind {
		f.zones, err = contour.Trace(f.cells, func(points []contour.Point) ([]int, error) {
			values, err := eval(points)
			classes := make([]int, len(values))
			for i, v := range values {
				if !(v >= 0 && v < float64(len(f.classes))) {
					return nil, fmt.Errorf("class %v has no name; classes run from 0 to %d", v, len(f.classes)-1)
				}
				classes[i] = int(v)
			}
			return classes, err
		})
		return err
	}
	f.values, err = eval(contour.Grid(f.cells))
	c.colourScale.extent.AddEdge(f.values...)
	if slices.ContainsFunc(f.values, func(v float64) bool { return !axis.Finite(v) }) {
		c.note("The surface is blank where it is NaN or infinite.")
	}
	return err
}

func drawZones(p *pen, l *Layer) {
	place := func(shapes [][]contour.Point) [][]vg.Point {
		out := make([][]vg.Point, len(shapes))
		for i, shape := range shapes {
			for _, pt := range shape {
				out[i] = append(out[i], vg.Point{X: p.X(pt.X), Y: p.Y(pt.Y)})
			}
		}
		return out
	}
	zones := l.field.zones
	for _, k := range slices.Sorted(maps.Keys(zones.Regions)) {
		p.fill(p.chart.tint(l.field.classes[k], k), place(zones.Regions[k])...)
	}
	var borders vg.Path
	for _, line := range place(zones.Borders) {
		borders.Move(line[0])
		borders.Line(line[1])
	}
	if len(borders) > 0 {
		p.SetLineStyle(p.theme.rule(mutedInk))
		p.Stroke(borders)
	}
}

// tint returns the colour of zone k, of this class: a pale form of that of its points.
func (c *chart) tint(class string, k int) color.NRGBA {
	colour := classLook(k).colour
	for _, l := range c.layers {
		if l.kind.role == series && l.name != "" && l.name == class {
			colour = l.look.colour
		}
	}
	return blend(white, colour, tints[k%len(tints)])
}

func drawSurface(p *pen, l *Layer) {
	values := l.field.values
	cells, side := float64(l.field.cells), l.field.cells+1
	p.paint(func(u, v float64) color.NRGBA {
		col, s := math.Modf(u * cells)
		row, t := math.Modf(v * cells)
		i := int(row)*side + int(col)
		below, above := (1-s)*values[i]+s*values[i+1], (1-s)*values[i+side]+s*values[i+side+1]
		return p.chart.colourScale.colour((1-t)*below + t*above)
	})
}
