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
// up, within a page and from one page to the next. The pages have the same grid.
// Text wraps to the data areas, which take the room that text leaves, so it goes
// round a few times. Margins only grow after the first rounds, which makes it settle.
func layOut(pages []*page) error {
	first := pages[0]
	em := first.theme.em
	size := first.size
	rows := vg.Length(first.rows)
	columns := vg.Length(first.columns)
	inner := size.X - 2*border*em - gutter*em*(columns-1)
	free := size.Y == 0
	square := !slices.ContainsFunc(first.charts, func(c *chart) bool { return !c.square })
	if free {
		for _, pg := range pages {
			size.Y = max(size.Y, pg.naturalHeight())
		}
	}
	natural := size.Y
	cell := vg.Point{X: inner / columns, Y: natural / rows}

	r := room{area: cell.Scale(0.8)}
	for round := range 8 {
		if round < 3 {
			r.lefts, r.rights = make([]vg.Length, first.columns), make([]vg.Length, first.columns)
			r.bottoms, r.heads = make([]vg.Length, first.rows), make([]vg.Length, first.rows)
		}
		for _, pg := range pages {
			pg.fitCharts(&r, cell, round >= 2)
		}
		r.head, r.notes = 0, 0
		for _, pg := range pages {
			pg.fitText(&r, natural)
		}

		previous := r.area
		r.area.X = (inner - sum(r.lefts) - sum(r.rights)) / columns
		text := r.head + r.notes + border*em + sum(r.bottoms) + sum(r.heads) + gutter*em*(rows-1)
		switch {
		case free && square && columns > 1:
			size.Y = text + rows*r.area.X
		case free: // Much text, or many rows, make the figure taller rather than the data smaller.
			size.Y = max(natural+r.notes, text+0.55*natural, min(tallest, text+rows*first.heightForNames()))
		}
		r.area.Y = (size.Y - text) / rows
		if !(min(r.area.X, r.area.Y) >= leastExtent*em) {
			return fmt.Errorf("%.3g by %.3g inches leaves no room for the data; raise Size or lower FontSize",
				size.X/vg.Inch, size.Y/vg.Inch)
		}
		if round >= 3 && r.area == previous {
			break
		}
	}
	for _, pg := range pages {
		pg.size = size
		pg.place(r)
	}
	return nil
}

// room is how a layout divides its pages.
type room struct {
	area           vg.Point    // of each chart's data
	lefts, rights  []vg.Length // beside the data areas, by column
	bottoms, heads []vg.Length // below and above them, by row
	head, notes    vg.Length   // above and below the grid
}

// fitCharts widens the margins to hold the frames of the page's charts. Until
// the layout has settled, the area is only a guess.
func (pg *page) fitCharts(r *room, cell vg.Point, settled bool) {
	for i, c := range pg.charts {
		m := c.fit(c.within(r.area), cell)
		if settled {
			c.noteCrowding(c.within(r.area))
		}
		row, col := i/pg.columns, i%pg.columns
		r.lefts[col], r.rights[col] = max(r.lefts[col], m.left), max(r.rights[col], m.right)
		r.bottoms[row], r.heads[row] = max(r.bottoms[row], m.bottom), max(r.heads[row], m.top)
	}
}

// fitText wraps the page's title, legend and notes, and makes room for them.
func (pg *page) fitText(r *room, height vg.Length) {
	t := pg.theme
	em := pg.theme.em
	pg.left = border*em + r.lefts[0]
	width := pg.size.X - border*em - pg.left
	pg.heading = typeset.Wrap(t.title, pg.title, width, 3)
	pg.key = layOutLegend(t, pg.legend, width, 0.3*height)
	pg.foot = typeset.Wrap(t.note, pg.footnotes(), width, max(3, int(0.3*height/em)))
	head := border*em + heightOf(t.title, pg.heading, 0.45*em) + pg.key.height
	if pg.key.height > 0 {
		head += 0.3 * em
	}
	r.head = max(r.head, head)
	r.notes = max(r.notes, heightOf(t.note, pg.foot, 0.5*em))
}

// place gives each chart its data area.
func (pg *page) place(r room) {
	em := pg.theme.em
	y := pg.size.Y - r.head
	for row := range pg.rows {
		y -= r.heads[row] + r.area.Y
		x := border * em
		for col, c := range pg.charts[row*pg.columns : min((row+1)*pg.columns, len(pg.charts))] {
			x += r.lefts[col]
			size := c.within(r.area)
			c.indent, c.head = r.lefts[col], r.heads[row]
			corner := vg.Point{X: x + (r.area.X-size.X)/2, Y: y + r.area.Y - size.Y}
			c.area = vg.Rectangle{Min: corner, Max: corner.Add(size)}
			x += r.area.X + r.rights[col] + gutter*em
		}
		y -= r.bottoms[row] + gutter*em
	}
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

// within returns the size of the chart's data area, given the most it may take.
func (c *chart) within(area vg.Point) vg.Point {
	if c.square {
		side := min(area.X, area.Y)
		return vg.Point{X: side, Y: side}
	}
	return area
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
	for _, chart := range pg.charts {
		chart.draw(c)
	}
	top := vg.Point{X: pg.left, Y: pg.size.Y - border*t.em}
	write(c, t.title, top, start, end, pg.heading)
	top.Y -= heightOf(t.title, pg.heading, 0.45*t.em)
	pg.key.draw(c, t, top)
	write(c, t.note, vg.Point{X: pg.left, Y: border * t.em}, start, start, pg.foot)
}
