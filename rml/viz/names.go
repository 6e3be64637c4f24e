package viz

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

// tallest is the greatest height of a figure.
const tallest = 50 * vg.Inch

// heightForNames returns how high the data areas must be to name every row, as of a heat map.
// Rows are named ticks that are evenly spaced. Other ticks could ask for any height.
func (pg *page) heightForNames() (height vg.Length) {
	const lineSpacing = 1.5
	for _, c := range pg.charts {
		ticks := c.y.ticks
		if !c.y.named || len(ticks) < 2 || c.hideAxes || c.square || c.y.log || !evenlySpaced(ticks) {
			continue
		}
		rows := min((c.y.Max-c.y.Min)/(ticks[1].Value-ticks[0].Value), 2*float64(len(ticks)))
		height = max(height, vg.Length(rows*lineSpacing)*c.y.Tick.Label.Font.Size)
	}
	return height
}

func evenlySpaced(ticks []plot.Tick) bool {
	gap := ticks[1].Value - ticks[0].Value
	for i, tick := range ticks[1:] {
		if math.Abs(tick.Value-ticks[i].Value-gap) > 1e-6*gap {
			return false
		}
	}
	return gap > 0
}

// noteCrowding says so if the values of a heat map do not fit their cells, or if the
// names of rows or columns had to be thinned out.
func (c *chart) noteCrowding(area vg.Point) {
	for _, l := range c.layers {
		if l.heat.format != "" && l.heat.valueSize(c, area) == 0 {
			c.note("The cells are too small for their values; raise Size.")
		}
	}
	for _, d := range []*dimension{&c.x, &c.y} {
		if d.named && !c.hideAxes && !d.ticker.Fits(d.Min, d.Max, axis.Within(d.Min, d.Max, d.ticker.Fixed)) {
			c.note("There is no room for every name on the axis; raise Size.")
		}
	}
}
