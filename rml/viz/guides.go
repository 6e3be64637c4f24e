package viz

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

var (
	ruleLook = look{colour: guideInk, dash: Dashed, width: 0.9}
	markLook = look{colour: Black, marker: Circle, size: 6.4}

	vLineKind = &kind{"VLine", guide, optColour | optDash, ruleLook, measureRule, drawRule}
	hLineKind = &kind{"HLine", guide, optColour | optDash, ruleLook, measureRule, drawRule}
	markKind  = &kind{"Mark", guide, optColour | optMarker, markLook, measureMark, drawMark}
)

// VLine draws a reference line at x, from the bottom of the figure to the top.
func VLine(x float64) Layer { return Layer{kind: vLineKind, x: []float64{x}} }

// HLine draws a reference line at y, from one side of the figure to the other.
func HLine(y float64) Layer { return Layer{kind: hLineKind, y: []float64{y}} }

// Mark picks out one point and writes a label, which may be empty, beside it
// where it covers least. With [NoMarker] it centres the label on the point.
func Mark(x, y float64, label string) Layer {
	return Layer{kind: markKind, x: []float64{x}, y: []float64{y}, label: label}
}

func measureRule(c *chart, l *Layer) {
	along, at := &c.x, l.x
	if at == nil {
		along, at = &c.y, l.y
	}
	if axis.Finite(at[0]) {
		along.add(at[0])
	} else {
		c.note("A reference line at " + axis.Number(at[0]) + " is not drawn.")
	}
}

func drawRule(p *pen, l *Layer) {
	from, to := p.Min, p.Max
	switch {
	case l.x != nil && axis.Finite(l.x[0]):
		from.X = p.at(l.x[0], 1).X
		to.X = from.X
	case l.y != nil && axis.Finite(l.y[0]):
		from.Y = p.at(1, l.y[0]).Y
		to.Y = from.Y
	default:
		return
	}
	p.stroke(l.look.line(p.theme), []vg.Point{from, to})
}

func measureMark(c *chart, l *Layer) {
	c.theme.small.Width(l.label) // Finds any missing glyph in time for the notes.
	if l.place != nil {
		x, y := l.place(c.x.log, c.y.log)
		l.x, l.y = []float64{x}, []float64{y}
	}
	if !l.has(0) {
		c.dropped++
		return
	}
	c.x.add(l.x[0])
	if c.x.inLimits(l.x[0]) {
		c.y.add(l.y[0])
	}
}

func drawMark(p *pen, l *Layer) {
	if l.has(0) {
		p.marker(l.look, p.at(l.x[0], l.y[0]), true)
	}
}

// drawLabel writes the label of a mark in the clearest of the places round it.
func drawLabel(p *pen, l *Layer) {
	if !l.has(0) || !p.Contains(p.at(l.x[0], l.y[0])) {
		return
	}
	pt := p.at(l.x[0], l.y[0])
	em := p.theme.em
	sty := p.theme.small
	sty.Color = l.look.colour
	label := typeset.Wrap(sty, l.label, p.Size().X*0.6, 3)
	half := vg.Point{X: sty.Width(label)/2 + 0.15*em, Y: sty.Height(label) / 2}

	// place returns the label's box about a centre, pushed into view.
	place := func(centre vg.Point) vg.Rectangle {
		centre = nearestIn(vg.Rectangle{Min: p.Min.Add(half), Max: p.Max.Sub(half)}, centre)
		return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
	}
	best := place(pt)
	least := math.Inf(1)
	distant := false
	for ring := 0; ring < 4 && l.look.marker != NoMarker; ring++ {
		gap := vg.Length(l.look.size)/2*p.theme.pt + (0.3+1.1*vg.Length(ring))*em
		for i, d := range []vg.Point{
			{Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1}, {X: -1}, {X: 1, Y: -1}, {X: -1, Y: -1},
		} {
			reach := gap / vg.Length(math.Hypot(d.X.Points(), d.Y.Points()))
			r := place(pt.Add(vg.Point{X: d.X * (half.X + reach), Y: d.Y * (half.Y + reach)}))
			cost := p.clutter(r) + 1.5*float64(ring) + 0.1*float64(i)
			if overlap(r, vg.Rectangle{Min: pt, Max: pt}, 0.3*em) {
				cost += 1000
			}
			end := nearestIn(r, pt)
			leader := vg.Rectangle{
				Min: vg.Point{X: min(pt.X, end.X), Y: min(pt.Y, end.Y)},
				Max: vg.Point{X: max(pt.X, end.X), Y: max(pt.Y, end.Y)},
			}
			if slices.ContainsFunc(p.labels, func(other vg.Rectangle) bool { return overlap(leader, other, 0) }) {
				cost += 200
			}
			if cost < least {
				best = r
				least = cost
				distant = ring > 0
			}
		}
	}
	if distant {
		p.stroke(look{colour: l.look.colour, width: 0.5}.line(p.theme), []vg.Point{pt, nearestIn(best, pt)})
	}
	p.labels = append(p.labels, best)
	p.fill(fade(white, 0.7), box(best.Min, best.Max))
	write(p.Canvas, sty, best.Min.Add(half), middle, middle, label)
}

// nearestIn returns the point of r that is nearest to pt.
func nearestIn(r vg.Rectangle, pt vg.Point) vg.Point {
	return vg.Point{X: max(r.Min.X, min(r.Max.X, pt.X)), Y: max(r.Min.Y, min(r.Max.Y, pt.Y))}
}

// clutter measures how much a label in r would hide.
func (p *pen) clutter(r vg.Rectangle) float64 {
	var cost float64
	for _, pt := range p.inked {
		if overlap(r, vg.Rectangle{Min: pt, Max: pt}, 1.5*p.theme.pt) {
			cost++
		}
	}
	for _, other := range p.labels {
		if overlap(r, other, p.theme.pt) {
			cost += 200
		}
	}
	return cost
}

// overlap reports whether a and b come within a gap of each other.
func overlap(a, b vg.Rectangle, gap vg.Length) bool {
	return a.Min.X < b.Max.X+gap && b.Min.X < a.Max.X+gap && a.Min.Y < b.Max.Y+gap && b.Min.Y < a.Max.Y+gap
}
