package viz

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

const (
	curveWidth  = 1.7
	bandOpacity = 0.17
	lineOptions = optColour | optDash | optMarker | optBand
)

var (
	lineKind   = &kind{"Line", series, lineOptions, look{width: curveWidth}, measureSeries, drawLine}
	stepsKind  = &kind{"Steps", series, lineOptions, look{width: curveWidth}, measureSeries, drawLine}
	funcKind   = &kind{"Func", series, optColour | optDash, look{width: curveWidth}, measureFunc, drawLine}
	pointsKind = &kind{"Points", series, optColour | optMarker | optBand | optShade, look{}, measureSeries, drawPoints}
)

// Line joins the points (x[i], y[i]) in order. It breaks at NaN and infinities.
func Line[X, Y Number](x []X, y []Y) Layer { return newSeries(lineKind, x, y) }

// Steps is a [Line] that holds each y until the next x.
func Steps[X, Y Number](x []X, y []Y) Layer {
	l := newSeries(stepsKind, x, y)
	l.stepped = true
	return l
}

// Points draws a marker at each (x[i], y[i]).
func Points[X, Y Number](x []X, y []Y) Layer { return newSeries(pointsKind, x, y) }

// Func draws y = f(x) for x from lo to hi. It calls f each time the figure is drawn.
func Func(f func(x float64) float64, lo, hi float64) Layer {
	l := Layer{kind: funcKind, f: f, x: []float64{lo, hi}}
	l.require(f != nil, "the function is nil")
	l.require(axis.Finite(lo) && axis.Finite(hi) && lo <= hi,
		"the range is %v to %v; give finite ends, the lesser first", lo, hi)
	return l
}

func newSeries[X, Y Number](k *kind, x []X, y []Y) Layer {
	l := Layer{kind: k, x: floats(x), y: floats(y), wholeY: isInteger[Y]()}
	l.wholeX = isInteger[X]() || len(x) > 3 && allWhole(l.x)
	l.require(len(x) == len(y), "x has %d values and y has %d; give one y per x", len(x), len(y))
	return l
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return axis.Finite(v) && v != math.Round(v) })
}

// measureFunc samples the function evenly along the axis.
func measureFunc(c *chart, l *Layer) {
	const samples = 601
	lo, hi := l.x[0], l.x[1]
	if c.x.log && lo <= 0 {
		c.note("A curve is cut where x ≤ 0, which a log axis cannot show.")
		if hi <= 0 {
			l.x = nil
			return
		}
		lo = max(hi/1000, math.SmallestNonzeroFloat64)
	}
	l.x, l.y = make([]float64, samples), make([]float64, samples)
	for i := range l.x {
		l.x[i] = axis.Scale{Log: c.x.log}.Value(lo, hi, float64(i)/(samples-1))
		l.y[i] = l.f(l.x[i])
	}
	dropped := c.dropped
	measureSeries(c, l)
	if c.dropped > dropped { // The number of samples would mean nothing to a reader.
		c.dropped = dropped
		c.note("A curve is not drawn where it is NaN or infinite.")
	}
}

func measureSeries(c *chart, l *Layer) {
	c.x.fractional = c.x.fractional || !l.wholeX
	c.y.fractional = c.y.fractional || !l.wholeY
	// The y axis suits the points within the x limits. A line may cross the view with none.
	crosses := l.isLine() && !slices.ContainsFunc(l.x, c.x.inLimits)
	for i, x := range l.x {
		if !l.has(i) {
			c.dropped++
			continue
		}
		c.x.add(x)
		if c.x.inLimits(x) || crosses {
			c.y.add(l.y[i])
		}
		if l.shade != nil {
			c.colourScale.extent.AddEdge(l.shade[i])
		}
		switch {
		case l.lo == nil || !c.x.inLimits(x):
		case !l.hasBand(i):
			c.note("A band is not drawn where it is NaN or infinite.")
		default:
			c.y.extent.Add(l.lo[i], l.hi[i])
			if c.y.log && min(l.lo[i], l.hi[i]) <= 0 && l.y[i] > 0 {
				c.note("A band that reaches 0 is cut at the edge of the log axis.")
			}
		}
	}
	if l.shade != nil {
		c.colourScale.use(l.shadeLabel)
	}
}

// has reports whether point i can be drawn.
func (l *Layer) has(i int) bool {
	return axis.Finite(l.x[i]) && axis.Finite(l.y[i]) && (l.shade == nil || axis.Finite(l.shade[i]))
}

func (l *Layer) hasBand(i int) bool {
	return l.lo != nil && l.has(i) && axis.Finite(l.lo[i]) && axis.Finite(l.hi[i])
}

// runsOf returns the longest runs [from, to) of indices below n that are ok.
func runsOf(n int, ok func(int) bool) [][2]int {
	var runs [][2]int
	for from := 0; from < n; from++ {
		to := from
		for to < n && ok(to) {
			to++
		}
		if to > from {
			runs = append(runs, [2]int{from, to})
		}
		from = to
	}
	return runs
}

// trace returns the line through a run of the layer's x and the given y.
func (p *pen) trace(l *Layer, y []float64, run [2]int) []vg.Point {
	var line []vg.Point
	for i := run[0]; i < run[1]; i++ {
		pt := p.at(l.x[i], y[i])
		if l.stepped && len(line) > 0 {
			line = append(line, vg.Point{X: pt.X, Y: line[len(line)-1].Y})
		}
		line = append(line, pt)
	}
	return simplify(line)
}

// drawBand draws the band of a line, or the whiskers of lone points.
func drawBand(p *pen, l *Layer) {
	for _, run := range runsOf(len(l.lo), l.hasBand) {
		if l.kind == pointsKind || run[1]-run[0] == 1 {
			for i := run[0]; i < run[1]; i++ {
				p.stroke(p.theme.rule(l.look.ink()), []vg.Point{p.at(l.x[i], l.lo[i]), p.at(l.x[i], l.hi[i])})
			}
			continue
		}
		back := p.trace(l, l.hi, run)
		slices.Reverse(back)
		p.fill(fade(l.look.ink(), bandOpacity), append(p.trace(l, l.lo, run), back...))
	}
}

func drawLine(p *pen, l *Layer) {
	dot := l.look.or(look{size: lineMarkerSize})
	for _, run := range runsOf(len(l.x), l.has) {
		line := p.trace(l, l.y, run)
		p.stroke(l.look.line(p.theme), line)
		// A line of no length would not show.
		if !l.hasMarkers && !slices.ContainsFunc(line, func(pt vg.Point) bool { return pt != line[0] }) {
			p.marker(look{marker: Circle}.or(dot), line[0], true)
		}
	}
	for i := range l.x {
		switch {
		case !l.has(i) || l.f != nil:
		case p.pinned(l.x[i], l.y[i]):
			p.pin(dot, p.at(l.x[i], l.y[i]))
		case l.hasMarkers:
			p.marker(dot, p.at(l.x[i], l.y[i]), true)
		}
	}
}

const lineMarkerSize = 4.6

func drawPoints(p *pen, l *Layer) {
	// The more points share the area, the smaller and fainter they are.
	size := p.Size()
	room := math.Sqrt(float64(size.X*size.Y)/float64(max(p.chart.points, 1))) / float64(p.theme.pt)
	dot := l.look
	dot.size = cmp.Or(dot.size, max(1.6, min(5.4, 1.15*math.Sqrt(room))))
	if l.shade == nil {
		dot.opacity = cmp.Or(dot.opacity, max(0.4, min(0.9, room/9)))
	}
	for i := range l.x {
		if !l.has(i) {
			continue
		}
		if l.shade != nil {
			dot.colour = p.chart.colourScale.colour(l.shade[i])
		}
		if p.pinned(l.x[i], l.y[i]) {
			p.pin(dot, p.at(l.x[i], l.y[i]))
		} else {
			p.marker(dot, p.at(l.x[i], l.y[i]), dot.size > 3)
		}
	}
}
