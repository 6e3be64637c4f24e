package viz

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

// mostVectorCells is the size above which a heat map is drawn as a picture.
const mostVectorCells = 4096

var heatKind = &kind{"Heat", background, optCells, look{}, measureHeat, drawHeat}

type heat struct {
	cells         [][]float64
	width         int
	rows, columns []string
	format        string // of printed values, if any
}

// Heat draws a table of values as colours, with a colour bar. The first row is
// at the top, and cell (i, j) is centred on x = j, y = i. Cells that are NaN or
// infinite are left blank.
func Heat[T Number](rows [][]T) Layer {
	l := Layer{kind: heatKind}
	for i, row := range rows {
		l.require(len(row) == len(rows[0]),
			"row %d has %d values and row 0 has %d; give rows of one length", i, len(row), len(rows[0]))
		l.heat.cells = append(l.heat.cells, floats(row))
		l.heat.width = len(row)
	}
	return l
}

// Rows names the rows of a heat map, from the top.
func (l Layer) Rows(names ...string) Layer {
	l = l.allow(optCells, "Rows")
	l.require(len(names) == len(l.heat.cells),
		"Rows has %d names for %d rows; give one per row", len(names), len(l.heat.cells))
	l.heat.rows = slices.Clone(names)
	return l
}

// Columns names the columns of a heat map, from the left.
func (l Layer) Columns(names ...string) Layer {
	l = l.allow(optCells, "Columns")
	l.require(len(names) == l.heat.width,
		"Columns has %d names for %d columns; give one per column", len(names), l.heat.width)
	l.heat.columns = slices.Clone(names)
	return l
}

// Values prints each value of a heat map in its cell, in a format for a
// float64 such as "%.2f".
func (l Layer) Values(format string) Layer {
	l.require(!strings.Contains(fmt.Sprintf(format, 1.0), "%!"),
		"Values has the format %q; give one for a float64, such as %q", format, "%.2f")
	l.heat.format = format
	return l.allow(optCells, "Values")
}

func measureHeat(c *chart, l *Layer) {
	h := l.heat
	if h.width == 0 {
		return
	}
	c.hasBackground = true
	c.y.reversed = true
	c.x.extent.AddEdge(-0.5, float64(h.width)-0.5)
	c.y.extent.AddEdge(-0.5, float64(len(h.cells))-0.5)
	c.x.nameCells(h.columns, h.width)
	c.y.nameCells(h.rows, len(h.cells))
	c.colourScale.use(l.name)
	blank := 0
	for _, row := range h.cells {
		c.colourScale.extent.AddEdge(row...)
		for _, v := range row {
			if !axis.Finite(v) {
				blank++
			}
		}
	}
	if blank > 0 {
		c.note(count(blank, "cell") + " left blank: NaN or infinite.")
	}
}

// nameCells puts a tick on each of n cells, unless the user set the ticks.
func (d *dimension) nameCells(names []string, n int) {
	if names == nil && n == 1 {
		names = []string{"0"}
	}
	if d.ticks == nil {
		d.ticks = namedTicks(names)
		d.named = names != nil
	}
}

// namedTicks puts names at 0, 1, 2 and so on.
func namedTicks(names []string) (ticks []plot.Tick) {
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
	}
	return ticks
}

func drawHeat(p *pen, l *Layer) {
	h := l.heat
	if len(h.cells)*h.width > mostVectorCells {
		p.paint(func(u, v float64) color.NRGBA {
			i, j := math.Round(p.chart.y.valueAt(v)), math.Round(p.chart.x.valueAt(u))
			if i < 0 || i >= float64(len(h.cells)) || j < 0 || j >= float64(h.width) {
				return white
			}
			return p.chart.colourScale.colour(h.cells[int(i)][int(j)])
		})
	} else {
		// Each cell reaches a little under the next, so that no seam shows between them.
		under := func(from, to vg.Length, last bool) vg.Length {
			if last {
				return to
			}
			return to + max(-0.5, min(0.5, to-from))
		}
		for i, row := range h.cells {
			for j, v := range row {
				from, to := p.at(float64(j)-0.5, float64(i)-0.5), p.at(float64(j)+0.5, float64(i)+0.5)
				to = vg.Point{X: under(from.X, to.X, j == h.width-1), Y: under(from.Y, to.Y, i == len(h.cells)-1)}
				p.fill(p.chart.colourScale.colour(v), box(from, to))
			}
		}
	}
	if h.format != "" {
		printValues(p, h)
	}
}

// valueSize returns the font size at which the values fit their cells in a
// data area, or 0 if that is too small to read.
func (h heat) valueSize(c *chart, area vg.Point) vg.Length {
	const smallest = 4.5
	sty := c.theme.small
	width := area.X * vg.Length(math.Abs(c.x.Norm(1)-c.x.Norm(0)))
	height := area.Y * vg.Length(math.Abs(c.y.Norm(1)-c.y.Norm(0)))
	size := min(sty.Font.Size, 0.8*height)
	for _, row := range h.cells {
		for _, v := range row {
			if size >= smallest && axis.Finite(v) {
				size = min(size, sty.Font.Size*0.88*width/sty.Width(h.print(v)))
			}
		}
	}
	if size < smallest {
		return 0
	}
	return size
}

func (h heat) print(v float64) string {
	return strings.Replace(fmt.Sprintf(h.format, v), "-", "−", 1)
}

func printValues(p *pen, h heat) {
	sty := p.theme.small
	sty.Font.Size = h.valueSize(p.chart, p.Size())
	if sty.Font.Size == 0 {
		return
	}
	for i, row := range h.cells {
		for j, v := range row {
			pt := p.at(float64(j), float64(i))
			if !axis.Finite(v) || !p.Contains(pt) {
				continue
			}
			sty.Color = Black
			if color.GrayModel.Convert(p.chart.colourScale.colour(v)).(color.Gray).Y < 135 {
				sty.Color = white
			}
			write(p.Canvas, sty, pt, middle, middle, h.print(v))
		}
	}
}
