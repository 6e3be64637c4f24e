package viz

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

const (
	mostBins    = 1000
	histOpacity = 0.3
)

var histKind = &kind{"Hist", series, optColour | optDash | optBins, look{width: 1.1}, measureHist, drawHist}

// Hist draws a histogram of values. The histograms of one figure share their
// bins, which have round edges, or equal ratios on a log axis.
func Hist[T Number](values []T) Layer { return Layer{kind: histKind, x: floats(values)} }

// Bins divides the range of a histogram into n equal bins, up to 1000.
func (l Layer) Bins(n int) Layer {
	l.require(n >= 1 && n <= mostBins, "Bins is %d; it must be from 1 to %d", n, mostBins)
	l.bins = n
	return l.allow(optBins, "Bins")
}

// Density scales a histogram to an area of 1, so that groups of different
// sizes can be compared.
func (l Layer) Density() Layer {
	l.density = true
	return l.allow(optBins, "Density")
}

// binHistograms replaces the values of each histogram with the edges of its
// bins, in x, and their heights, in y.
func (c *chart) binHistograms() {
	var hists []*Layer
	span := axis.Extent{Log: c.x.log}
	whole := true
	var largest, bins int
	for i := range c.layers {
		l := &c.layers[i]
		if l.kind == histKind {
			hists = append(hists, l)
			span.AddEdge(l.x...)
			whole = whole && allWhole(l.x)
			largest = max(largest, len(l.x))
			bins = cmp.Or(bins, l.bins)
		}
	}
	unplaced := 0
	for _, l := range hists {
		l.wholeX = whole
		values := l.x
		edges := binEdges(span, cmp.Or(l.bins, bins), largest, whole)
		l.x = edges
		l.y = make([]float64, len(edges)-1)
		total := 0.0
		for _, v := range values {
			switch {
			case !axis.Finite(v):
				c.dropped++
			case c.x.log && v <= 0:
				unplaced++
			default:
				// A bin holds its left edge, and the last its right edge too.
				l.y[sort.Search(len(l.y)-1, func(i int) bool { return v < edges[i+1] })]++
				total++
			}
		}
		for i, n := range l.y {
			if l.density && n > 0 {
				l.y[i] = min(n/total/2/(edges[i+1]/2-edges[i]/2), math.MaxFloat64)
			}
		}
	}
	if unplaced > 0 {
		c.note(fmt.Sprintf("%s ≤ 0 left out: a log axis has no bin for them.", count(unplaced, "value")))
	}
}

// binEdges returns the edges of n bins over span. If n is 0 it chooses bins to
// suit the number of values.
func binEdges(span axis.Extent, n, values int, whole bool) []float64 {
	if n == 0 {
		n = max(5, min(60, int(2.8*math.Cbrt(float64(values)))))
		edges := roundEdges(span, n, whole)
		if edges != nil {
			return edges
		}
	}
	lo, hi := span.Limits()
	edges := make([]float64, n+1)
	for i := range edges {
		edges[i] = axis.Scale{Log: span.Log}.Value(lo, hi, float64(i)/float64(n))
	}
	return edges
}

// roundEdges returns about n bins of a round width, or nil if there are none.
func roundEdges(span axis.Extent, n int, whole bool) []float64 {
	lo, hi, ok := span.Range()
	if !ok || span.Log || max(-lo, hi) > 1e15 {
		return nil
	}
	var edges []float64
	if whole && hi-lo <= float64(max(2*n, 30)) { // One bar over each number.
		for v := lo; v <= hi+1; v++ {
			edges = append(edges, v-0.5)
		}
		return edges
	}
	lo, hi = span.Limits()
	step := axis.RoundStep((hi - lo) / float64(n) / 1.5)
	// Dividing by a whole number gives 0.3 where multiplying gives 0.30000000000000004.
	multiple := func(k float64) float64 { return k * step }
	if step < 1 {
		multiple = func(k float64) float64 { return k / math.Round(1/step) }
	}
	for k := math.Floor(lo / step); len(edges) < 2 || edges[len(edges)-1] < hi; k++ {
		edges = append(edges, multiple(k))
	}
	return edges
}

func measureHist(c *chart, l *Layer) {
	c.x.fractional = c.x.fractional || !l.wholeX
	c.y.fractional = c.y.fractional || l.density
	if l.density {
		c.y.label = cmp.Or(c.y.label, "density")
	}
	c.y.label = cmp.Or(c.y.label, "count")
	if slices.Max(l.y) == 0 {
		return
	}
	c.x.extent.Add(l.x...)
	c.y.extent.AddEdge(0)
	for _, height := range l.y {
		if height > 0 {
			c.y.extent.Add(height)
			c.y.extent.AddEdge(height / 2) // The shortest bar needs height on a log axis.
		}
	}
}

func drawHist(p *pen, l *Layer) {
	for _, run := range runsOf(len(l.y), func(i int) bool { return l.y[i] > 0 }) {
		outline := []vg.Point{p.at(l.x[run[0]], 0)}
		for i := run[0]; i < run[1]; i++ {
			outline = append(outline, p.at(l.x[i], l.y[i]), p.at(l.x[i+1], l.y[i]))
		}
		outline = append(outline, p.at(l.x[run[1]], 0))
		p.fill(fade(l.look.ink(), histOpacity), outline)
		p.stroke(l.look.line(p.theme), outline)
	}
}
