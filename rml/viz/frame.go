package viz

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// A frame is what surrounds the data area of a chart. gonum/plot draws the
// axes and ticks. The title, legend and axis labels are drawn here, because
// they must wrap, and line up across panels.
type frame struct {
	area           vg.Rectangle // of the data
	ticks          margins      // the room that the axes and their ticks take
	heading        string       // the title, wrapped
	xLabel, yLabel string
	indent, head   vg.Length // the room left of and above the data area, which its column and row share
	key            legendBox
	bar            colourBar
	rotated        bool // the labels of the x ticks are turned
}

type margins struct{ left, right, bottom, top vg.Length }

// fit lays out the frame for a data area of the given size, in a cell of the
// given size, and returns the room that it needs on each side.
func (c *chart) fit(area, cell vg.Point) margins {
	t := c.theme
	p := c.plot
	c.fitTicks(area, cell)
	c.bar = c.layOutBar(area.Y)
	c.xLabel = typeset.Wrap(p.X.Label.TextStyle, p.X.Label.Text, area.X, 2)
	c.yLabel = typeset.Wrap(p.Y.Label.TextStyle, p.Y.Label.Text, area.Y+t.em, 2)
	m := c.ticks
	m.left += heightOf(p.Y.Label.TextStyle, c.yLabel, p.Y.Label.Padding)
	m.bottom += heightOf(p.X.Label.TextStyle, c.xLabel, p.X.Label.Padding)
	m.right = c.bar.fullWidth

	c.heading = typeset.Wrap(p.Title.TextStyle, p.Title.Text, area.X+m.right, 3)
	c.key = layOutLegend(t, c.legend, area.X+m.right, 0.35*cell.Y)
	head := heightOf(p.Title.TextStyle, c.heading, 0.3*t.em) + c.key.height
	if head > 0 {
		m.top = max(m.top, head+0.25*t.em)
	}

	// Long labels on the first and last ticks reach past the axis.
	for _, tick := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
		at := p.X.Norm(tick.Value)
		if at >= 0 && at <= 1 {
			r := p.X.Tick.Label.Rectangle(tick.Label)
			m.left = max(m.left, -r.Min.X-vg.Length(at)*area.X)
			m.right = max(m.right, r.Max.X-vg.Length(1-at)*area.X)
		}
	}
	return m
}

// fitTicks tells the tickers how much room they have, and measures the result.
func (c *chart) fitTicks(area, cell vg.Point) {
	em := c.theme.em
	p := c.plot
	x, y := &c.x.ticker, &c.y.ticker
	across := func(string) float64 { return 1.15 * p.Y.Tick.Label.Font.Size.Points() }
	x.Length = area.X.Points()
	x.Spacing = max(3*em, min(4.2*em, area.X/7)).Points()
	y.Length = area.Y.Points()
	y.Spacing = max(2*em, min(2.8*em, area.Y/7)).Points()
	y.Room = across
	x.Room = func(label string) float64 { return (p.X.Tick.Label.Rectangle(label).Size().X + 0.6*em).Points() }
	y.Fixed = c.y.shortTicks(0.5 * cell.X)

	// Names that do not fit side by side stand upright.
	if c.x.ticks != nil && p.X.Tick.Marker == plot.Ticker(x) {
		sty := &p.X.Tick.Label
		if c.rotated {
			sty.Rotation, sty.XAlign, sty.YAlign = 0, draw.XCenter, draw.YTop
		}
		x.Fixed = c.x.shortTicks(0.5 * cell.X)
		isLong := func(t plot.Tick) bool { return sty.Width(t.Label) > 2.2*em }
		c.rotated = sty.Rotation == 0 && !x.Fits(p.X.Min, p.X.Max, x.Fixed) && slices.ContainsFunc(x.Fixed, isLong)
		if c.rotated {
			sty.Rotation, sty.XAlign, sty.YAlign = math.Pi/2, draw.XRight, -0.3
			x.Fixed = c.x.shortTicks(0.28 * cell.Y)
			x.Room = across
			for i := range x.Fixed {
				x.Fixed[i].Label += "  " // Keeps the name off its tick.
			}
		}
	}

	outer := draw.Canvas{Rectangle: vg.Rectangle{Max: cell}}
	inner := c.bare().DataCanvas(outer)
	c.ticks = margins{left: inner.Min.X, bottom: inner.Min.Y}
	if !c.hideAxes {
		c.ticks.top = 0.5 * em
	}
}

// shortTicks returns the ticks that were set, with their labels cut to a width.
func (d *dimension) shortTicks(width vg.Length) []plot.Tick {
	ticks := slices.Clone(d.ticks)
	for i, t := range ticks {
		ticks[i].Label = typeset.Wrap(d.Tick.Label, t.Label, width, 1)
	}
	return ticks
}

// bare returns the plot without the text that the frame draws.
func (c *chart) bare() *plot.Plot {
	p := *c.plot
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "", "", ""
	return &p
}

// draw draws the chart round its data area.
func (c *chart) draw(page draw.Canvas) {
	p := c.bare()
	area := c.area

	// gonum/plot takes the outer box and derives the data area, so search for
	// the box that gives ours.
	outer := draw.Canvas{Canvas: page.Canvas, Rectangle: area}
	outer.Min = outer.Min.Sub(vg.Point{X: c.ticks.left, Y: c.ticks.bottom})
	outer.Max = outer.Max.Add(page.Size())
	for range 5 {
		got := p.DataCanvas(outer)
		outer.Min, outer.Max = outer.Min.Add(area.Min.Sub(got.Min)), outer.Max.Add(area.Max.Sub(got.Max))
	}
	p.Draw(outer)

	dc := draw.Canvas{Canvas: page.Canvas, Rectangle: area}
	c.drawBar(dc)
	below := area.Min.Y - c.ticks.bottom - p.X.Label.Padding
	write(dc, p.X.Label.TextStyle, vg.Point{X: dc.Center().X, Y: below}, middle, end, c.xLabel)
	sty := p.Y.Label.TextStyle
	sty.Rotation += math.Pi / 2
	write(dc, sty, vg.Point{X: area.Min.X - c.indent, Y: dc.Center().Y}, middle, end, c.yLabel)

	top := vg.Point{X: area.Min.X, Y: area.Max.Y + c.head}
	write(dc, p.Title.TextStyle, top, start, end, c.heading)
	top.Y = area.Max.Y + 0.25*c.theme.em + c.key.height
	c.key.draw(dc, c.theme, top)
}
