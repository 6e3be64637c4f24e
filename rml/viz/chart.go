package viz

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

// A chart is one plot, or one panel, in the course of being drawn. It works on
// a copy of the layers, so the figure is left as it was.
type chart struct {
	settings
	theme  *theme
	layers []Layer
	title  string

	x, y          dimension
	colourScale   colourScale
	hasBackground bool // a background fills the data area
	points        int  // in all the layers of points
	dropped       int  // points that are not finite
	notes         []string

	plot   *plot.Plot
	legend []entry
	frame
}

// A dimension is an axis and what the layers put on it.
type dimension struct {
	axisSettings
	*plot.Axis // nil until the chart is built
	log        bool
	extent     axis.Extent
	fractional bool // some layer needs ticks between whole numbers
	pinned     bool // some value is ≤ 0 on a log axis
	ticker     axis.Ticker
}

func newDimension(s axisSettings) dimension {
	log := s.spacing == logarithmic
	return dimension{axisSettings: s, log: log, extent: axis.Extent{Log: log}}
}

func (d *dimension) add(v float64) {
	d.extent.Add(v)
	d.pinned = d.pinned || d.log && v <= 0
}

// merge makes room for what is on another frame's axis.
func (d *dimension) merge(other dimension) {
	d.extent.Merge(other.extent)
	d.fractional = d.fractional || other.fractional
}

// inLimits reports whether v is within the limits that the user set.
func (d *dimension) inLimits(v float64) bool {
	l := d.limits
	return (!l.hasLo || v >= l.lo) && (!l.hasHi || v <= l.hi)
}

// apply returns the limits of an axis, taking those not set from the extent.
func (l limits) apply(e axis.Extent) (lo, hi float64) {
	l.hasLo = l.hasLo && (!e.Log || l.lo > 0)
	l.hasHi = l.hasHi && (!e.Log || l.hi > 0)
	lo, hi = e.Limits()
	if l.hasLo {
		lo, hi = l.lo, max(hi, l.lo)
	}
	if l.hasHi {
		lo, hi = min(lo, l.hi), l.hi
	}
	return axis.Scale{Log: e.Log}.Widen(lo, hi)
}

// newChart checks a plot, or a panel of a grid, and gathers its settings.
func newChart(f, grid *Figure, t *theme) (*chart, error) {
	c := &chart{settings: f.under(grid.settings), theme: t, title: f.title, notes: slices.Clone(f.notes)}
	c.layers = slices.Concat(f.layers, grid.layers)
	c.x, c.y = newDimension(c.xAxis), newDimension(c.yAxis)
	if f.err != nil {
		return nil, f.err
	}
	if f.columns > 0 {
		return nil, errors.New("a panel cannot hold panels; put all the plots in one call of Panels")
	}
	for i, l := range c.layers {
		switch {
		case l.kind == nil:
			return nil, fmt.Errorf("layer %d is empty; make layers with functions such as viz.Line", i+1)
		case l.err != nil:
			return nil, l.wrapError(i, l.err)
		case l.shade != nil && l.look.colour.A > 0:
			return nil, l.wrapError(i, errors.New("it has both Colour and ColourBy; remove one"))
		case l.kind == heatKind && (c.x.log || c.y.log):
			return nil, errors.New("a heat map cannot have a log axis; name its rows and columns instead")
		}
	}
	return c, nil
}

// wrapError says which layer an error belongs to.
func (l *Layer) wrapError(index int, err error) error {
	if l.name != "" {
		return fmt.Errorf("layer %d (%s %q): %w", index+1, l.kind.name, l.name, err)
	}
	return fmt.Errorf("layer %d (%s): %w", index+1, l.kind.name, err)
}

// note adds a sentence to the foot of the figure, once.
func (c *chart) note(sentence string) {
	if !slices.Contains(c.notes, sentence) {
		c.notes = append(c.notes, sentence)
	}
}

// count writes a number of things.
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// measure finds what the layers cover, and notes what cannot be shown.
func (c *chart) measure() {
	c.binHistograms()
	for i := range c.layers {
		l := &c.layers[i]
		l.kind.measure(c, l)
		if l.kind == pointsKind {
			c.points += len(l.x)
		}
	}
	if c.fromZero && !c.y.log {
		c.y.extent.Add(0)
	}
	_, top, _ := c.y.extent.Range()
	if c.ceiling > 0 && top > c.ceiling && !c.y.log && !c.y.limits.hasHi {
		c.y.extent = axis.Extent{} // The bands of such curves reach far below zero too.
		c.y.extent.Add(c.floor, c.ceiling)
		c.note("The y axis stops short of the highest values.")
	}
	if c.dropped > 0 {
		c.note(count(c.dropped, "point") + " not drawn: NaN or infinite.")
	}
	for i, d := range []*dimension{&c.x, &c.y} {
		name := "xy"[i : i+1]
		if d.pinned {
			c.note(fmt.Sprintf("Values of %s ≤ 0 are clipped to the edge of the log axis.", name))
		}
		l := d.limits
		if d.log && (l.hasLo && l.lo <= 0 || l.hasHi && l.hi <= 0) {
			c.note(fmt.Sprintf("The log %s axis cannot reach its limit, which is ≤ 0.", name))
		}
	}
	_, _, hasX := c.x.extent.Range()
	_, _, hasY := c.y.extent.Range()
	if !hasX && !hasY && !c.hasBackground && len(c.edits) == 0 && !c.x.pinned && !c.y.pinned {
		c.note("No data to draw.")
	}
}

// build makes the plot for a panel of the given width, lets the user edit it, and samples the fields.
func (c *chart) build(width vg.Length) error {
	t := c.theme
	p := plot.New()
	c.plot = p
	p.BackgroundColor = nil
	p.TextHandler = t.setter
	p.Title.Text = c.title
	p.Title.TextStyle = t.chartTitle
	p.Legend.TextStyle = t.small
	p.Legend.Top = true
	c.setUpAxis(&p.X, &c.x)
	c.setUpAxis(&p.Y, &c.y)
	p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = draw.XCenter, draw.YTop
	p.Y.Tick.Label.XAlign, p.Y.Tick.Label.YAlign = draw.XRight, draw.YCenter
	if !c.hasBackground { // The grid does the work of a y axis.
		p.Y.Width = 0
		p.Y.Color = fade(white, 0)
		p.Y.Tick.Color = fade(white, 0)
		p.Y.Tick.Length = 0.15 * t.em
	}
	if c.hideAxes {
		p.HideAxes()
		p.X.Label.Text, p.Y.Label.Text = "", ""
	}
	p.Add(c)
	for _, edit := range c.edits {
		edit(p)
	}
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		s, _ := a.Scale.(axis.Scale)
		if !axis.Finite(a.Min) || !axis.Finite(a.Max) || a.Min >= a.Max || s.Log && a.Min <= 0 {
			return fmt.Errorf("after Edit an axis runs from %v to %v; set limits that it can show", a.Min, a.Max)
		}
	}
	for i := range c.layers {
		l := &c.layers[i]
		if err := c.sample(l, width); err != nil {
			return l.wrapError(i, err)
		}
	}
	return nil
}

func (c *chart) setUpAxis(a *plot.Axis, d *dimension) {
	t := c.theme
	d.Axis = a
	a.Min, a.Max = d.limits.apply(d.extent)
	a.Scale = axis.Scale{Log: d.log, Reversed: d.reversed}
	a.Label.Text = d.label
	a.Label.TextStyle = t.label
	a.Label.Padding = 0.4 * t.em
	a.LineStyle = t.rule(axisColour)
	a.Padding = 0
	a.Tick.Label = t.small
	a.Tick.LineStyle = t.rule(axisColour)
	a.Tick.Length = 0.35 * t.em
	hasData := slices.ContainsFunc(c.layers, func(l Layer) bool { return l.kind.role != guide })
	d.ticker = axis.Ticker{Log: d.log, Whole: hasData && !d.fractional, Fixed: d.ticks}
	a.Tick.Marker = &d.ticker
}

// valueAt returns the value at a position along the axis, from 0 to 1. It inverts Norm.
func (d *dimension) valueAt(t float64) float64 {
	if s, ok := d.Scale.(axis.Scale); ok {
		return s.Value(d.Min, d.Max, t)
	}
	// An edit set the scale, so bisect.
	lo, hi := d.Min, d.Max
	rising := d.Norm(lo) < d.Norm(hi)
	for range 40 {
		mid := lo/2 + hi/2
		if (d.Norm(mid) < t) == rising {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

// Plot draws the layers. It makes the chart a plot.Plotter.
func (c *chart) Plot(dc draw.Canvas, _ *plot.Plot) {
	p := &pen{Canvas: dc, chart: c, theme: c.theme}
	p.labelled = slices.ContainsFunc(c.layers, func(l Layer) bool { return l.label != "" })
	if !c.hasBackground {
		c.drawGrid(dc)
	}
	each := func(wanted func(Layer) bool, draw func(*pen, *Layer)) {
		for i, l := range c.layers {
			if wanted(l) {
				draw(p, &c.layers[i])
			}
		}
	}
	itself := func(p *pen, l *Layer) { l.kind.draw(p, l) }
	each(func(l Layer) bool { return l.kind.role == background }, itself)
	each(func(l Layer) bool { return l.lo != nil }, drawBand)
	each(func(l Layer) bool { return l.kind.role != background && l.kind != markKind }, itself)
	each(func(l Layer) bool { return l.kind == markKind }, drawMark)
	each(func(l Layer) bool { return l.label != "" }, drawLabel)
}

func (c *chart) drawGrid(dc draw.Canvas) {
	sty := c.theme.rule(gridColour)
	x, y := &c.x, &c.y
	for _, tick := range x.Tick.Marker.Ticks(x.Min, x.Max) {
		at := dc.X(x.Norm(tick.Value))
		if !tick.IsMinor() && dc.ContainsX(at) {
			dc.StrokeLine2(sty, at, dc.Min.Y, at, dc.Max.Y)
		}
	}
	for _, tick := range y.Tick.Marker.Ticks(y.Min, y.Max) {
		// A line at the very bottom would hide the x axis.
		at := dc.Y(y.Norm(tick.Value))
		if !tick.IsMinor() && dc.ContainsY(at) && at > dc.Min.Y+vg.Points(1) {
			dc.StrokeLine2(sty, dc.Min.X, at, dc.Max.X, at)
		}
	}
}
