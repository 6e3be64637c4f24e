package viz

import (
	"fmt"
	"image/color"
	"slices"
)

// Number is the type of a coordinate.
type Number interface {
	~int | ~int32 | ~int64 | ~float32 | ~float64
}

// A Layer is one thing drawn in a figure: a curve, a set of points, a heat map.
//
// A Layer is a value. It copies the data that it is given, and each method
// returns a changed copy. Misuse, such as an option that does not apply, is
// kept as an error that the figure returns when it is saved or shown.
type Layer struct {
	kind *kind
	err  error
	name string
	look look

	x, y           []float64
	wholeX, wholeY bool      // the axis needs only whole ticks
	lo, hi         []float64 // the band
	hasMarkers     bool      // a line has a marker on each point
	stepped        bool      // a line holds each y until the next x
	shade          []float64 // values shown as colours
	shadeLabel     string
	label          string                               // of a Mark
	f              func(float64) float64                // of a Func
	place          func(logX, logY bool) (x, y float64) // of a Mark that moves with the axes
	bins           int
	density        bool
	heat           heat
	field          field
}

// A kind is what the layers from one constructor have in common.
type kind struct {
	name    string // of the constructor
	role    role
	accepts option
	look    look
	measure func(*chart, *Layer) // tells the chart what the layer covers
	draw    func(*pen, *Layer)
}

// A role says how a layer is styled, and how far to the front it is drawn.
type role int

const (
	background role = iota
	series
	guide
)

type option int

const (
	optColour option = 1 << iota
	optDash
	optMarker
	optBand
	optShade
	optBins
	optCells
)

// require keeps the first misuse of l. A layer that has one is never drawn or described.
func (l *Layer) require(ok bool, format string, args ...any) {
	if !ok && l.err == nil {
		l.err = fmt.Errorf(format, args...)
	}
}

// allow requires that l takes the option that the named method sets.
func (l Layer) allow(opt option, method string) Layer {
	if l.kind != nil {
		l.require(l.kind.accepts&opt != 0, "%s does not apply to %s; remove it", method, l.kind.name)
	}
	return l
}

func (l *Layer) isLine() bool { return l.kind.accepts&optDash != 0 }

// Named gives the layer an entry in the legend. Layers of one name share an
// entry and a look. The name of a [Heat] or [Surface] labels its colour bar.
func (l Layer) Named(name string) Layer {
	l.name = name
	return l
}

// Colour sets the colour, which is otherwise the next of the palette.
func (l Layer) Colour(c color.Color) Layer {
	l.require(c != nil, "Colour is nil; give one such as viz.Blue")
	if c != nil {
		l.look.colour = color.NRGBAModel.Convert(c).(color.NRGBA)
	}
	l.require(l.look.colour.A > 0, "Colour is fully transparent; set its alpha")
	return l.allow(optColour, "Colour")
}

// Opacity sets how solid the layer is: above 0, and at most 1.
func (l Layer) Opacity(share float64) Layer {
	l.require(share > 0 && share <= 1, "Opacity is %v; it must be above 0 and at most 1", share)
	l.look.opacity = share
	return l.allow(optColour, "Opacity")
}

// Dash sets the pattern of a line.
func (l Layer) Dash(d Dash) Layer {
	l.require(d >= 0 && d <= DashDotDot, "unknown Dash %d; use one such as viz.Dashed", d)
	l.look.dash = d
	return l.allow(optDash, "Dash")
}

// Width sets the width of a line, in points at a font size of 10. The default
// for a curve is 1.7.
func (l Layer) Width(points float64) Layer {
	l.require(points > 0 && points <= 50, "Width is %v; it must be above 0 and at most 50 points", points)
	l.look.width = points
	return l.allow(optDash, "Width")
}

// Marker sets the shape of points. On a line it puts that shape on each point.
func (l Layer) Marker(m Marker) Layer {
	l.require(m >= 0 && m <= NoMarker, "unknown Marker %d; use one such as viz.Circle", m)
	l.look.marker = m
	l.hasMarkers = m != NoMarker
	return l.allow(optMarker, "Marker")
}

// Markers puts a marker on each point of a line, in a shape of the figure's choice.
func (l Layer) Markers() Layer {
	l.hasMarkers = true
	return l.allow(optMarker, "Markers")
}

// Size sets the width of markers, in points at a font size of 10. By default
// they shrink as they grow in number.
func (l Layer) Size(points float64) Layer {
	l.require(points > 0 && points <= 50, "Size is %v; it must be above 0 and at most 50 points", points)
	l.look.size = points
	l.hasMarkers = l.look.marker != NoMarker
	return l.allow(optMarker, "Size")
}

// Band shades the range from lo to hi about a line, or draws it as a whisker
// through each of a set of points.
func (l Layer) Band(lo, hi []float64) Layer {
	l = l.allow(optBand, "Band")
	l.require(len(lo) == len(l.y) && len(hi) == len(l.y),
		"Band has %d low and %d high values for %d points; give one of each per point",
		len(lo), len(hi), len(l.y))
	l.lo, l.hi = slices.Clone(lo), slices.Clone(hi)
	return l
}

// Spread is the [Layer.Band] from y − times·se to y + times·se.
func (l Layer) Spread(se []float64, times float64) Layer {
	l = l.allow(optBand, "Spread")
	l.require(len(se) == len(l.y), "Spread has %d values for %d points; give one per point", len(se), len(l.y))
	l.lo, l.hi = make([]float64, len(se)), make([]float64, len(se))
	for i := range min(len(se), len(l.y)) {
		l.lo[i], l.hi[i] = l.y[i]-times*se[i], l.y[i]+times*se[i]
	}
	return l
}

// ColourBy colours each of a set of points by a value, and adds a colour bar
// with the given label.
func (l Layer) ColourBy(label string, values []float64) Layer {
	l = l.allow(optShade, "ColourBy")
	l.require(len(values) == len(l.y),
		"ColourBy has %d values for %d points; give one per point", len(values), len(l.y))
	l.shade = floats(values)
	l.shadeLabel = label
	return l
}

func floats[T Number](values []T) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = float64(v)
	}
	return out
}

func isInteger[T Number]() bool { return T(1)/2 == 0 }
