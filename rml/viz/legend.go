package viz

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// An entry is one line of a legend. Each part of its sample may be zero.
type entry struct {
	name         string
	patch        color.NRGBA
	line, marker look
	outlined     bool // the line runs round the patch
	vertical     bool
	at           vg.Point // the middle of its left side, from the top left of a legendBox
}

// entries returns the legend of the chart: one entry per name.
func (c *chart) entries() []entry {
	if c.hideLegend {
		return nil
	}
	var entries []entry
	find := func(name string) *entry {
		i := slices.IndexFunc(entries, func(e entry) bool { return e.name == name })
		if i < 0 {
			i = len(entries)
			entries = append(entries, entry{name: name})
		}
		return &entries[i]
	}
	for _, l := range c.layers {
		for k, name := range l.field.classes {
			find(name).patch = c.tint(name, k)
		}
		if l.name == "" || l.kind.role == background {
			continue
		}
		e := find(l.name)
		opacity := max(cmp.Or(l.look.opacity, 1), 0.6) // Faint layers need a legible sample.
		if l.isLine() {
			e.line = look{colour: l.look.colour, dash: l.look.dash, width: min(l.look.width, 4), opacity: opacity}
			e.vertical = l.kind == vLineKind
		}
		if !l.isLine() || l.hasMarkers {
			e.marker = look{colour: l.look.colour, marker: l.look.marker, size: 5.2, opacity: opacity}
		}
		if l.kind == histKind {
			e.patch = fade(l.look.ink(), histOpacity)
			e.outlined = true
		} else if l.isLine() && l.lo != nil {
			e.patch = fade(l.look.ink(), bandOpacity)
		}
	}
	return entries
}

// sampleWidth is in ems. A line needs length to show its dashes.
func (e entry) sampleWidth() vg.Length {
	switch {
	case e.line != look{} && !e.outlined && !e.vertical:
		return 2.3
	case e.patch != color.NRGBA{}:
		return 1.4
	case e.marker != look{} || e.vertical:
		return 0.7
	}
	return 0
}

// A legendBox is a legend flowed into rows.
type legendBox struct {
	entries []entry
	height  vg.Length
}

// layOutLegend flows entries into rows of the given width. If they need more
// than the given height, the last row says how many are left out.
func layOutLegend(t *theme, entries []entry, width, height vg.Length) legendBox {
	pitch := 1.35 * t.em
	rows := max(2, int(height/pitch))
	var (
		b   legendBox
		x   vg.Length
		row int
	)
	for i, e := range entries {
		sample := (e.sampleWidth() + 0.4) * t.em
		e.name = typeset.Wrap(t.small, e.name, width-sample, 1)
		w := sample + t.small.Width(e.name)
		if x > 0 && x+w > width {
			x = 0
			row++
		}
		if row == rows {
			for i--; i > 0 && b.entries[i].at.X > max(0, width-7*t.em); {
				i--
			}
			b.entries = append(b.entries[:i], entry{name: fmt.Sprintf("and %d more", len(entries)-i), at: b.entries[i].at})
			break
		}
		e.at = vg.Point{X: x, Y: -(vg.Length(row) + 0.5) * pitch}
		b.entries = append(b.entries, e)
		b.height = vg.Length(row+1)*pitch + 0.15*t.em
		x += w + 1.2*t.em
	}
	return b
}

func (b legendBox) draw(c draw.Canvas, t *theme, topLeft vg.Point) {
	sty := t.small
	sty.Color = Black
	for _, e := range b.entries {
		left := topLeft.Add(e.at)
		right := left.Add(vg.Point{X: e.sampleWidth() * t.em})
		centre := left.Add(right).Scale(0.5)
		up := vg.Point{Y: 0.42 * t.em}
		patch := box(left.Sub(up), right.Add(up))
		if e.patch != (color.NRGBA{}) {
			c.FillPolygon(e.patch, patch)
		}
		switch {
		case e.line == look{}:
		case e.outlined:
			c.StrokeLines(e.line.line(t), append(patch, patch[0]))
		case e.vertical:
			c.StrokeLines(e.line.line(t), []vg.Point{centre.Sub(up.Scale(1.3)), centre.Add(up.Scale(1.3))})
		default:
			c.StrokeLines(e.line.line(t), []vg.Point{left, right})
		}
		if e.marker != (look{}) {
			drawMarker(c, t, e.marker, centre, true)
		}
		write(c, sty, right.Add(vg.Point{X: 0.4 * t.em}), start, middle, e.name)
	}
}
