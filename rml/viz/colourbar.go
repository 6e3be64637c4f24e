package viz

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// ColourMap turns values into colours. The zero value means Viridis.
type ColourMap int

// The colour maps. All but Diverging keep their order in grey.
const (
	Viridis   ColourMap = iota + 1 // dark violet, through green, to yellow
	Blues                          // nearly white to dark blue
	Greys                          // white to black
	Diverging                      // blue, through white, to red; centred on zero unless limits are set
)

var colourStops = map[ColourMap][]uint32{
	Viridis: {
		0x440154, 0x482475, 0x414487, 0x355F8D, 0x2A788E, 0x21918C, 0x22A884, 0x44BF70, 0x7AD151, 0xBDDF26, 0xFDE725,
	},
	Blues:     {0xF1F6FB, 0xB9D6EA, 0x62A6D1, 0x0F6FAE, 0x08345F},
	Greys:     {0xFFFFFF, 0x000000},
	Diverging: {0x0A4A80, 0x3F8FC4, 0xA9CDE4, 0xF4F3F1, 0xF3BF9A, 0xD96F2B, 0x8F2F04},
}

// colourScale is the one colour scale of a chart.
type colourScale struct {
	used   bool
	label  string
	extent axis.Extent
	stops  []uint32
	lo, hi float64
}

func (s *colourScale) use(label string) {
	s.used = true
	s.label = cmp.Or(s.label, label)
}

// settleColourScale fixes the colour map and its limits.
func (c *chart) settleColourScale() {
	s := &c.colourScale
	least, greatest, _ := s.extent.Range()
	if c.colourMap == Diverging {
		s.extent.AddEdge(-least, -greatest)
	}
	s.stops = colourStops[cmp.Or(c.colourMap, Viridis)]
	s.lo, s.hi = c.colourLimits.apply(s.extent)
	if s.used && (least < s.lo || greatest > s.hi) {
		c.note("Values beyond the colour bar take the colour of its end.")
	}
}

// colour returns the colour of v, which is white if v is not finite.
func (s *colourScale) colour(v float64) color.NRGBA {
	if !axis.Finite(v) {
		return white
	}
	last := len(s.stops) - 1
	t := max(0, min(1, axis.Scale{}.Normalize(s.lo, s.hi, v))) * float64(last)
	i := min(int(t), last-1)
	return blend(rgb(s.stops[i]), rgb(s.stops[i+1]), t-float64(i))
}

// A colourBar is the key to a colour scale, laid out beside a data area.
// Its lengths run rightwards from the edge of that area.
type colourBar struct {
	ticks                        []plot.Tick
	label                        string
	from, to, labelAt, fullWidth vg.Length
}

func (c *chart) layOutBar(height vg.Length) colourBar {
	if !c.colourScale.used || c.hideAxes {
		return colourBar{}
	}
	t := c.theme
	ticker := axis.Ticker{
		Length: height.Points(), Spacing: 2.6 * t.em.Points(), Room: func(string) float64 { return 1.3 * t.em.Points() },
	}
	b := colourBar{
		ticks: ticker.Ticks(c.colourScale.lo, c.colourScale.hi),
		label: typeset.Wrap(t.label, c.colourScale.label, height, 2),
		from:  0.9 * t.em,
		to:    1.8 * t.em,
	}
	for _, tick := range b.ticks {
		b.labelAt = max(b.labelAt, b.to+0.4*t.em+t.small.Width(tick.Label))
	}
	b.fullWidth = b.labelAt + heightOf(t.label, b.label, 0.4*t.em)
	return b
}

func (c *chart) drawBar(dc draw.Canvas) {
	b, s, t := c.bar, &c.colourScale, c.theme
	if b.fullWidth == 0 {
		return
	}
	const slabs = 128
	left, right := dc.Max.X+b.from, dc.Max.X+b.to
	for i := range slabs { // Each slab reaches under the next few, to leave no seam.
		v := axis.Scale{}.Value(s.lo, s.hi, (float64(i)+0.5)/slabs)
		from, to := dc.Y(float64(i)/slabs), dc.Y(min(1, float64(i+4)/slabs))
		dc.FillPolygon(s.colour(v), box(vg.Point{X: left, Y: from}, vg.Point{X: right, Y: to}))
	}
	for _, tick := range b.ticks {
		y := dc.Y(axis.Scale{}.Normalize(s.lo, s.hi, tick.Value))
		dc.StrokeLine2(t.rule(axisColour), right, y, right+0.25*t.em, y)
		write(dc, t.small, vg.Point{X: right + 0.4*t.em, Y: y}, start, middle, tick.Label)
	}
	sty := t.label
	sty.Rotation = math.Pi / 2
	write(dc, sty, vg.Point{X: dc.Max.X + b.fullWidth, Y: dc.Center().Y}, middle, start, b.label)
}
