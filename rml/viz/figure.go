package viz

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

// Auto leaves one of a pair of limits to the figure.
const Auto = math.MaxFloat64

// A Figure is a plot, or a grid of plots, ready to be shown or saved.
//
// Its setters change it and return it, so that calls chain. Misuse is kept as
// an error that saving or showing returns. Drawing changes nothing, so a
// figure may be drawn many times, and from several goroutines at once.
type Figure struct {
	settings
	err    error
	layers []Layer
	title  string
	notes  []string
	alt    string

	panels         []*Figure
	columns        int // above 0 for a grid of panels
	shareX, shareY bool

	width, height float64 // in inches
	font          Font
	fontFile      string
	fontSize      float64
	dpi           int
}

// settings are what a panel inherits from its grid.
type settings struct {
	xAxis, yAxis axisSettings
	colourMap    ColourMap
	colourLimits limits
	square       bool
	hideAxes     bool
	hideLegend   bool
	edits        []func(*plot.Plot)

	// Hints for a linear y axis, which give way to the user's limits.
	fromZero       bool
	floor, ceiling float64 // the view, if the layers rise above a ceiling that is not 0
}

type axisSettings struct {
	label    string
	spacing  spacing
	reversed bool
	limits   limits
	ticks    []plot.Tick
	named    bool // the ticks are names, which cannot be guessed from their neighbours
}

type spacing int

const (
	linear spacing = iota + 1
	logarithmic
)

type limits struct {
	lo, hi       float64
	hasLo, hasHi bool
}

// Plot returns a figure of the given layers. Later layers are drawn over
// earlier ones.
func Plot(layers ...Layer) *Figure { return new(Figure).Add(layers...) }

// Panels returns a grid of figures, filled row by row. The panels share one
// legend when their entries agree.
//
// Axis and colour settings, edits and layers given to the grid apply to every
// panel. The size and the font are the grid's alone.
func Panels(columns int, figures ...*Figure) *Figure {
	f := &Figure{columns: max(1, min(columns, len(figures))), panels: slices.Clone(figures)}
	f.require(columns > 0, "Panels has %d columns; give at least 1", columns)
	f.require(len(figures) > 0, "Panels has no figures; give at least 1")
	if slices.Contains(figures, nil) {
		f.panels = nil
		f.fail("panel %d is nil", slices.Index(figures, nil)+1)
	}
	return f
}

// require keeps the first misuse of f. A figure that has one is never drawn.
func (f *Figure) require(ok bool, format string, args ...any) *Figure {
	if !ok && f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
	return f
}

func (f *Figure) fail(format string, args ...any) *Figure { return f.require(false, format, args...) }

// Add adds layers.
func (f *Figure) Add(layers ...Layer) *Figure {
	f.layers = append(f.layers, layers...)
	return f
}

// Title sets the text above the figure.
func (f *Figure) Title(title string) *Figure {
	f.title = title
	return f
}

// Labels names the axes.
func (f *Figure) Labels(x, y string) *Figure {
	f.xAxis.label, f.yAxis.label = x, y
	return f
}

// Note adds a sentence in small type below the figure.
func (f *Figure) Note(note string) *Figure {
	f.notes = append(f.notes, note)
	return f
}

// Alt sets the text that [Figure.AltText] returns.
func (f *Figure) Alt(text string) *Figure {
	f.alt = text
	return f
}

// LogX makes the x axis logarithmic. Values ≤ 0 are drawn at its edge, and a
// note on the figure says so.
func (f *Figure) LogX() *Figure {
	f.xAxis.spacing = logarithmic
	return f
}

// LogY makes the y axis logarithmic, as [Figure.LogX] does the x axis.
func (f *Figure) LogY() *Figure {
	f.yAxis.spacing = logarithmic
	return f
}

// LinearX makes the x axis linear, in a figure that chose a log axis by itself.
func (f *Figure) LinearX() *Figure {
	f.xAxis.spacing = linear
	return f
}

// ReverseX makes x fall from left to right.
func (f *Figure) ReverseX() *Figure {
	f.xAxis.reversed = true
	return f
}

// XLim sets the least and greatest x in view. Either may be [Auto].
func (f *Figure) XLim(lo, hi float64) *Figure { return f.limit("XLim", &f.xAxis.limits, lo, hi) }

// YLim sets the least and greatest y in view. Either may be [Auto].
func (f *Figure) YLim(lo, hi float64) *Figure { return f.limit("YLim", &f.yAxis.limits, lo, hi) }

// ColourLim sets the values at the ends of the colour bar. Either may be [Auto].
func (f *Figure) ColourLim(lo, hi float64) *Figure {
	return f.limit("ColourLim", &f.colourLimits, lo, hi)
}

func (f *Figure) limit(method string, l *limits, lo, hi float64) *Figure {
	*l = limits{lo, hi, axis.Finite(lo) && lo != Auto, axis.Finite(hi) && hi != Auto}
	backwards := l.hasLo && l.hasHi && lo > hi
	return f.require(!math.IsNaN(lo) && !math.IsNaN(hi) && !backwards,
		"%s is %v to %v; give two numbers or viz.Auto, the lesser first", method, lo, hi)
}

// XTicks puts the ticks of the x axis at the given values, with a label for
// each or with none. Ticks whose labels would overlap are thinned out, and if
// the labels are yours, a note says so.
func (f *Figure) XTicks(at []float64, labels ...string) *Figure {
	return f.tick("XTicks", &f.xAxis, at, labels)
}

// YTicks is [Figure.XTicks] for the y axis. Unless its height is set, the figure grows
// to hold your labels, if they are evenly spaced.
func (f *Figure) YTicks(at []float64, labels ...string) *Figure {
	return f.tick("YTicks", &f.yAxis, at, labels)
}

func (f *Figure) tick(method string, a *axisSettings, at []float64, labels []string) *Figure {
	if len(labels) > 0 && len(labels) != len(at) {
		return f.fail("%s has %d labels for %d ticks; give one per tick, or none", method, len(labels), len(at))
	}
	a.ticks = make([]plot.Tick, len(at))
	a.named = len(labels) > 0
	for i, v := range at {
		f.require(axis.Finite(v), "%s has a tick at %v; give finite values", method, v)
		a.ticks[i] = plot.Tick{Value: v, Label: axis.Significant(v, 6)}
		if len(labels) > 0 {
			a.ticks[i].Label = labels[i]
		}
	}
	slices.SortStableFunc(a.ticks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	return f
}

// ShareX gives every panel of a grid the same x limits.
func (f *Figure) ShareX() *Figure {
	f.shareX = true
	return f.require(f.columns > 0, "ShareX applies to Panels, not to one plot; remove it")
}

// ShareY gives every panel of a grid the same y limits.
func (f *Figure) ShareY() *Figure {
	f.shareY = true
	return f.require(f.columns > 0, "ShareY applies to Panels, not to one plot; remove it")
}

// Colours sets the colour map of heat maps, surfaces and coloured points.
func (f *Figure) Colours(m ColourMap) *Figure {
	f.colourMap = m
	return f.require(m >= 0 && m <= Diverging, "unknown ColourMap %d; use one such as viz.Viridis", m)
}

// Square makes the data area as wide as it is high.
func (f *Figure) Square() *Figure {
	f.square = true
	return f
}

// HideAxes leaves out the axes, the grid and the colour bar, as suits an image.
func (f *Figure) HideAxes() *Figure {
	f.hideAxes = true
	return f
}

// HideLegend leaves out the legend.
func (f *Figure) HideLegend() *Figure {
	f.hideLegend = true
	return f
}

// Edit reaches the underlying plot. Each time the figure is drawn, edit is
// called with a new plot that has the theme, limits and layers in place. It
// may restyle the title and axes, or add any plotter of gonum/plot.
func (f *Figure) Edit(edit func(*plot.Plot)) *Figure {
	f.edits = append(f.edits, edit)
	return f.require(edit != nil, "Edit has a nil function")
}

// Size sets the width and height in inches, each from 1 to 50. A height of 0
// is chosen to suit the width. A plot is 6.5 by 3.8 by default, and a grid of
// panels at most 7.5 wide.
func (f *Figure) Size(width, height float64) *Figure {
	f.width, f.height = width, height
	return f.require(width >= 1 && width <= 50 && (height == 0 || height >= 1 && height <= 50),
		"Size is %v by %v; give inches, from 1 to 50", width, height)
}

// Font is a built-in font family. The zero value means Sans.
type Font string

// The built-in families have the widths of Arial, Times and Courier.
const (
	Sans  Font = "Sans"
	Serif Font = "Serif"
	Mono  Font = "Mono"
)

// Font sets the font family.
func (f *Figure) Font(family Font) *Figure {
	f.font = family
	f.fontFile = ""
	return f.require(slices.Contains([]Font{"", Sans, Serif, Mono}, family),
		"unknown Font %q; use viz.Sans, viz.Serif or viz.Mono, or call FontFile", family)
}

// FontFile sets all text in the TrueType font of a .ttf file.
func (f *Figure) FontFile(path string) *Figure {
	f.fontFile = path
	return f
}

// FontSize sets the size of the axis labels, from 4 to 72 points. Other text,
// lines and markers keep in proportion. The default is 10, falling to 8 in a
// narrow figure.
func (f *Figure) FontSize(points float64) *Figure {
	f.fontSize = points
	return f.require(points >= 4 && points <= 72, "FontSize is %v; give points, from 4 to 72", points)
}

// DPI sets the resolution of a saved PNG file, from 36 to 2400 dots per inch.
// The default is 300.
func (f *Figure) DPI(dpi int) *Figure {
	f.dpi = dpi
	return f.require(dpi >= 36 && dpi <= 2400, "DPI is %d; it must be from 36 to 2400", dpi)
}

// under returns s with what its grid sets laid over it.
func (s settings) under(grid settings) settings {
	s.xAxis, s.yAxis = s.xAxis.under(grid.xAxis), s.yAxis.under(grid.yAxis)
	s.colourMap = cmp.Or(grid.colourMap, s.colourMap)
	s.colourLimits = cmp.Or(grid.colourLimits, s.colourLimits)
	s.square = s.square || grid.square
	s.hideAxes = s.hideAxes || grid.hideAxes
	s.hideLegend = s.hideLegend || grid.hideLegend
	s.edits = slices.Concat(s.edits, grid.edits)
	return s
}

func (a axisSettings) under(grid axisSettings) axisSettings {
	a.label = cmp.Or(grid.label, a.label)
	a.spacing = cmp.Or(grid.spacing, a.spacing)
	a.limits = cmp.Or(grid.limits, a.limits)
	a.reversed = a.reversed || grid.reversed
	if grid.ticks != nil {
		a.ticks = grid.ticks
		a.named = grid.named
	}
	return a
}
