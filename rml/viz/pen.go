package viz

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A pen draws in the data area of a chart, and clips to it.
type pen struct {
	draw.Canvas
	chart *chart
	theme *theme

	// What labels should keep clear of. It is recorded only if there are labels.
	labelled bool
	inked    []vg.Point
	labels   []vg.Rectangle
}

// at returns the place of a point of the data.
func (p *pen) at(x, y float64) vg.Point {
	return vg.Point{X: p.X(p.chart.x.Norm(x)), Y: p.Y(p.chart.y.Norm(y))}
}

// pinned reports whether a log axis puts the point at its edge.
func (p *pen) pinned(x, y float64) bool { return p.chart.x.log && x <= 0 || p.chart.y.log && y <= 0 }

func (p *pen) stroke(sty draw.LineStyle, line []vg.Point) {
	for _, part := range p.ClipLinesXY(line) {
		// The cost of rasterising a path grows faster than its length, so a
		// long one is drawn in pieces.
		piece := len(part)
		if piece > 1000 {
			piece = 50
		}
		for from := 0; from < len(part)-1; from += piece {
			points := part[from:min(from+piece+1, len(part))]
			p.StrokeLines(sty, points)
			for i, pt := range points[1:] {
				sty.DashOffs += p.ink(points[i], pt)
			}
		}
		sty.DashOffs = 0
	}
}

// ink records a stroke from a to b, and returns its length.
func (p *pen) ink(a, b vg.Point) vg.Length {
	step := b.Sub(a)
	length := math.Hypot(step.X.Points(), step.Y.Points())
	for i, n := 0, 1+int(length/2); p.labelled && i < n; i++ {
		p.inked = append(p.inked, a.Add(step.Scale(vg.Length(i)/vg.Length(n))))
	}
	return vg.Points(length)
}

// fill fills polygons as one shape, so that no seam shows between them.
func (p *pen) fill(c color.Color, polygons ...[]vg.Point) {
	var path vg.Path
	for _, polygon := range polygons {
		polygon = p.ClipPolygonXY(polygon)
		if len(polygon) < 3 {
			continue
		}
		path.Move(polygon[0])
		for _, pt := range polygon[1:] {
			path.Line(pt)
		}
		path.Close()
	}
	if len(path) > 0 {
		p.SetColor(c)
		p.Fill(path)
	}
}

func box(a, b vg.Point) []vg.Point {
	return []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}}
}

// marker draws a marker, with a white rim if asked, unless it is out of view.
func (p *pen) marker(l look, pt vg.Point, rim bool) {
	if !p.Contains(pt) {
		return
	}
	drawMarker(p.Canvas, p.theme, l, pt, rim)
	if p.labelled {
		p.inked = append(p.inked, pt)
	}
}

// pin marks a point that a log axis cannot show.
func (p *pen) pin(l look, pt vg.Point) {
	if p.Contains(pt) {
		path := TriangleDown.outline(pt, 2.4*p.theme.pt)
		p.SetColor(white)
		p.Fill(path)
		p.SetLineStyle(draw.LineStyle{Color: l.colour, Width: p.theme.pt})
		p.Stroke(path)
	}
}

func drawMarker(c draw.Canvas, t *theme, l look, pt vg.Point, rim bool) {
	radius := vg.Length(l.size) / 2 * t.pt
	switch l.marker {
	case NoMarker:
	case Ring:
		c.SetLineStyle(draw.LineStyle{Color: l.ink(), Width: t.pt})
		c.Stroke(Ring.outline(pt, radius+1.6*t.pt))
	default:
		if rim {
			c.SetColor(fade(white, float64(l.ink().A)/255))
			c.Fill(l.marker.outline(pt, radius+0.55*t.pt))
		}
		c.SetColor(l.ink())
		c.Fill(l.marker.outline(pt, radius))
	}
}

// paint covers the data area with a picture. colourAt takes a position along
// each axis, from 0 to 1.
func (p *pen) paint(colourAt func(u, v float64) color.NRGBA) {
	const dpi, most = 192, 2000
	size := p.Size()
	w, h := min(most, 1+int(size.X.Dots(dpi))), min(most, 1+int(size.Y.Dots(dpi)))
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	for row := range h {
		for col := range w {
			img.SetNRGBA(col, row, colourAt((float64(col)+0.5)/float64(w), 1-(float64(row)+0.5)/float64(h)))
		}
	}
	p.DrawImage(p.Rectangle, img)
}

// simplify keeps only the first, lowest, highest and last of consecutive
// points that are too close in x to tell apart.
func simplify(line []vg.Point) []vg.Point {
	const column = 0.25 // points
	kept := line[:0]
	for from := 0; from < len(line); {
		low, high, to := from, from, from
		for ; to < len(line) && math.Abs((line[to].X-line[from].X).Points()) < column || to == from; to++ {
			if line[to].Y < line[low].Y {
				low = to
			}
			if line[to].Y > line[high].Y {
				high = to
			}
		}
		for _, i := range slices.Compact([]int{from, min(low, high), max(low, high), to - 1}) {
			kept = append(kept, line[i])
		}
		from = to
	}
	return kept
}
