package viz

import (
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
	for i := range c.layers {
		l := &c.layers[i]
		for k, name := range l.field.classes {
			find(name).patch = c.tint(l, k)
		}
		if l.name == "" || l.kind.role == backdrop {
			continue
		}
		e := find(l.name)
		sample := l.look
		sample.opacity = max(sample.opacity, 0.6) // A faint crowd needs a legible sample.
		if l.look.opacity == 0 {
			sample.opacity = 1
		}
		isLine := l.kind.accepts&optDash != 0
		if isLine {
			e.line = look{colour: sample.colour, dash: sample.dash, width: min(sample.width, 4), opacity: sample.opacity}
			e.vertical = l.kind == vLineKind
		}
		if !isLine || l.dotted {
			e.marker = look{colour: sample.colour, marker: sample.marker, size: 5.2, opacity: sample.opacity}
		}
		if l.kind == histKind {
			e.patch = fade(l.look.ink(), histOpacity)
			e.outlined = true
		} else if isLine && l.lo != nil {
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
	at      []vg.Point // the middle of each entry's left side, from the top left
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
			for i--; i > 0 && b.at[i].X > max(0, width-7*t.em); {
				i--
			}
			b.entries = append(b.entries[:i], entry{name: fmt.Sprintf("and %d more", len(entries)-i)})
			b.at = b.at[:i+1]
			break
		}
		b.entries, b.at = append(b.entries, e), append(b.at, vg.Point{X: x, Y: -(vg.Length(row) + 0.5) * pitch})
		b.height = vg.Length(row+1)*pitch + 0.15*t.em
		x += w + 1.2*t.em
	}
	return b
}

func (b legendBox) draw(c draw.Canvas, t *theme, topLeft vg.Point) {
	sty := t.small
	sty.Color = Black
	for i, e := range b.entries {
		left := topLeft.Add(b.at[i])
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
