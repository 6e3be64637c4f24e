package viz

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// Lengths of the layout, in ems.
const (
	border      = 0.6 // round the page
	gutter      = 1.2 // between panels
	leastExtent = 1.5 // of a data area
)

// layOut places the charts so that their data areas are of one size and line
// up. Text wraps to the data areas, which take the room that text leaves, so
// it goes round a few times. Margins only grow after the first rounds, which
// makes it settle.
func (pg *page) layOut() error {
	t := pg.theme
	em := t.em
	inner := pg.size.X - 2*border*em
	cell := vg.Point{X: (inner - gutter*em*vg.Length(pg.columns-1)) / vg.Length(pg.columns)}
	free, square := pg.size.Y == 0, pg.allSquare()
	if free {
		pg.size.Y = pg.naturalHeight()
	}
	natural := pg.size.Y
	cell.Y = pg.size.Y / vg.Length(pg.rows)
	area := cell.Scale(0.8)

	lefts, rights := make([]vg.Length, pg.columns), make([]vg.Length, pg.columns)
	bottoms := make([]vg.Length, pg.rows)
	pg.heads = make([]vg.Length, pg.rows)
	var head, foot vg.Length
	for round := range 8 {
		if round < 3 {
			for _, m := range [][]vg.Length{lefts, rights, bottoms, pg.heads} {
				clear(m)
			}
		}
		for i, c := range pg.charts {
			m := c.fit(c.within(area), cell)
			if round >= 2 { // Until then the area is a guess.
				c.noteUnprinted(c.within(area))
			}
			row, col := i/pg.columns, i%pg.columns
			lefts[col], rights[col] = max(lefts[col], m.left), max(rights[col], m.right)
			bottoms[row], pg.heads[row] = max(bottoms[row], m.bottom), max(pg.heads[row], m.top)
		}
		pg.left = border*em + lefts[0]
		width := pg.size.X - border*em - pg.left
		pg.heading = typeset.Wrap(t.title, pg.title, width, 3)
		pg.key = layOutLegend(t, pg.legend, width, 0.3*natural)
		pg.foot = typeset.Wrap(t.note, pg.footnotes(), width, max(3, int(0.3*natural/em)))
		head = border*em + heightOf(t.title, pg.heading, 0.45*em) + pg.key.height
		if pg.key.height > 0 {
			head += 0.3 * em
		}
		foot = border*em + heightOf(t.note, pg.foot, 0.5*em)

		previous := area
		area.X = (inner - sum(lefts) - sum(rights) - gutter*em*vg.Length(pg.columns-1)) / vg.Length(pg.columns)
		text := head + foot + sum(bottoms) + sum(pg.heads) + gutter*em*vg.Length(pg.rows-1)
		switch rows := vg.Length(pg.rows); {
		case free && square && pg.columns > 1:
			pg.size.Y = text + rows*area.X
		case free: // Much text makes the figure taller rather than the data smaller.
			pg.size.Y = max(natural+heightOf(t.note, pg.foot, 0.5*em), text+0.55*natural)
		}
		area.Y = (pg.size.Y - text) / vg.Length(pg.rows)
		if !(min(area.X, area.Y) >= leastExtent*em) {
			return fmt.Errorf("%.3g by %.3g inches leaves no room for the data; raise Size or lower FontSize",
				pg.size.X/vg.Inch, pg.size.Y/vg.Inch)
		}
		if round >= 3 && area == previous {
			break
		}
	}

	y := pg.size.Y - head
	for row := range pg.rows {
		y -= pg.heads[row] + area.Y
		x := border * em
		for col, c := range pg.charts[row*pg.columns : min((row+1)*pg.columns, len(pg.charts))] {
			x += lefts[col]
			size := c.within(area)
			c.indent = lefts[col]
			corner := vg.Point{X: x + (area.X-size.X)/2, Y: y + area.Y - size.Y}
			c.area = vg.Rectangle{Min: corner, Max: corner.Add(size)}
			x += area.X + rights[col] + gutter*em
		}
		y -= bottoms[row] + gutter*em
	}
	return nil
}

// naturalHeight is the height of a figure whose height is not set.
func (pg *page) naturalHeight() vg.Length {
	width := pg.size.X / vg.Length(pg.columns)
	// Wide plots are 6.5 by 3.8; narrow ones are nearer square.
	height := max(width*3.8/6.5, min(width*0.8, 2.8*vg.Inch), min(width*1.1, 2.3*vg.Inch))
	if pg.rows > 1 {
		height = min(height, 2.6*vg.Inch)
	}
	height *= vg.Length(pg.rows)
	height += heightOf(pg.theme.title, pg.title, 0.5*pg.theme.em)
	if len(pg.legend) > 0 {
		height += 1.5 * pg.theme.em
	}
	return height
}

func (pg *page) allSquare() bool {
	return !slices.ContainsFunc(pg.charts, func(c *chart) bool { return !c.square })
}

// within returns the size of the chart's data area, given the most it may take.
func (c *chart) within(area vg.Point) vg.Point {
	if c.square {
		side := min(area.X, area.Y)
		return vg.Point{X: side, Y: side}
	}
	return area
}

// noteUnprinted says so if the values of a heat map do not fit their cells.
func (c *chart) noteUnprinted(area vg.Point) {
	for _, l := range c.layers {
		if l.heat.format != "" && l.heat.valueSize(c, area) == 0 {
			c.note("The cells are too small for their values; raise Size.")
		}
	}
}

func sum(lengths []vg.Length) (total vg.Length) {
	for _, l := range lengths {
		total += l
	}
	return total
}

func (pg *page) draw(c draw.Canvas) {
	t := pg.theme
	c.SetColor(white)
	c.Fill(c.Path())
	for i, chart := range pg.charts {
		chart.draw(c, pg.heads[i/pg.columns])
	}
	top := vg.Point{X: pg.left, Y: pg.size.Y - border*t.em}
	write(c, t.title, top, start, end, pg.heading)
	top.Y -= heightOf(t.title, pg.heading, 0.45*t.em)
	pg.key.draw(c, t, top)
	write(c, t.note, vg.Point{X: pg.left, Y: border * t.em}, start, start, pg.foot)
}
