package viz

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Dash is the pattern of a line. The zero value lets the figure choose.
type Dash int

// The dashes, in the order that lines take them.
const (
	Solid Dash = iota + 1
	Dashed
	DashDot
	Dotted
	LongDash
	DashDotDot
)

// dashes gives each pattern in line widths.
var dashes = map[Dash][]vg.Length{
	Dashed:     {3.4, 1.6},
	DashDot:    {4.6, 1.3, 1, 1.3},
	Dotted:     {1, 1.3},
	LongDash:   {7.5, 1.8},
	DashDotDot: {3.6, 1.1, 1, 1.1, 1, 1.1},
}

// Marker is the shape of a point. The zero value lets the figure choose.
type Marker int

// The markers, in the order that points take them. Ring and NoMarker are
// never chosen by the figure.
const (
	Circle Marker = iota + 1
	Triangle
	Square
	Diamond
	TriangleDown
	Plus
	Cross
	Star
	Ring
	NoMarker
)

// A look is how a layer is drawn. Zero fields are yet to be chosen.
type look struct {
	colour  color.NRGBA
	dash    Dash
	marker  Marker
	width   float64 // of lines, in points at a font size of 10
	size    float64 // across markers, likewise
	opacity float64
}

// or fills the zero fields of a from b.
func (a look) or(b look) look {
	return look{
		cmp.Or(a.colour, b.colour), cmp.Or(a.dash, b.dash), cmp.Or(a.marker, b.marker),
		cmp.Or(a.width, b.width), cmp.Or(a.size, b.size), cmp.Or(a.opacity, b.opacity),
	}
}

func (a look) ink() color.NRGBA { return fade(a.colour, cmp.Or(a.opacity, 1)) }

func (a look) line(t *theme) draw.LineStyle {
	sty := draw.LineStyle{Color: a.ink(), Width: vg.Length(a.width) * t.pt}
	for _, d := range dashes[a.dash] {
		sty.Dashes = append(sty.Dashes, d*max(sty.Width, 1.1*t.pt))
	}
	return sty
}

// classLook is the look of the points of class k.
func classLook(k int) look {
	return look{colour: palette[k%len(palette)], marker: Circle + Marker(k%int(Star))}
}

// reservedLooks are those of the terms of a decomposition, by name in lower case.
var reservedLooks = map[string]look{
	"error":    {colour: ErrorColour, dash: Solid, marker: Circle},
	"bias":     {colour: BiasColour, dash: Dashed, marker: Square},
	"bias²":    {colour: BiasColour, dash: Dashed, marker: Square},
	"variance": {colour: VarianceColour, dash: DashDot, marker: Triangle},
	"noise":    {colour: NoiseColour, dash: Dotted, marker: Diamond},

	"training error": {colour: Green, dash: Dotted, marker: Diamond},
}

// assignStyles completes the look of every layer. The chart with most names goes first,
// and lends its looks to the others.
func assignStyles(charts []*chart) {
	names := func(c *chart) int {
		all := distinct(c.layers, func(l Layer) string { return l.name })
		return len(slices.DeleteFunc(all, func(name string) bool { return name == "" }))
	}
	richest := slices.MaxFunc(charts, func(a, b *chart) int { return names(a) - names(b) })
	named := map[string]look{}
	styleLayers(richest.layers, named)
	for _, c := range charts {
		if c != richest {
			styleLayers(c.layers, maps.Clone(named))
		}
	}
}

// styleLayers completes the looks of one chart. Layers of one name take the look in named,
// or add theirs to it. What the user chose is counted first, so that no other series gets the same.
func styleLayers(layers []Layer, named map[string]look) {
	used := usage{map[color.NRGBA]int{}, map[Dash]int{}, map[Dash]int{}, map[Marker]int{}, map[Marker]int{}}
	for i := range layers {
		l := &layers[i]
		if l.kind.role == series {
			l.look = l.look.or(named[l.name]).or(reservedLooks[strings.ToLower(l.name)])
		}
		if l.name != "" || l.look.colour != (color.NRGBA{}) {
			used.add(l)
		}
	}
	for i := range layers {
		l := &layers[i]
		if l.kind.role == background {
			continue
		}
		l.look = l.look.or(named[l.name]).or(used.next(l))
		used.add(l)
		if _, ok := named[l.name]; !ok && l.name != "" {
			named[l.name] = look{colour: l.look.colour, dash: l.look.dash, marker: l.look.marker}
		}
		l.look = l.look.or(l.kind.look)
	}
}

// usage counts the layers that have each colour, dash and marker.
type usage struct {
	colours               map[color.NRGBA]int
	dashes, guideDashes   map[Dash]int
	markers, guideMarkers map[Marker]int
}

func (u usage) add(l *Layer) {
	dashes, markers := u.dashes, u.markers
	if l.kind.role == guide {
		dashes, markers = u.guideDashes, u.guideMarkers
	}
	u.colours[l.look.colour]++
	if l.isLine() && (l.name != "" || l.look.width == 0 && l.look.opacity == 0) {
		dashes[l.look.dash]++
	}
	if !l.isLine() || l.hasMarkers {
		markers[l.look.marker]++
	}
}

// next returns the least used look that suits l.
func (u usage) next(l *Layer) look {
	marker := leastUsed(u.markers, Circle, Triangle, Square, Diamond, TriangleDown, Plus, Cross, Star)
	switch {
	case l.kind.role == guide && l.name == "":
		return l.kind.look
	case l.kind.role == guide:
		return look{
			colour: l.kind.look.colour,
			dash:   leastUsed(u.guideDashes, Dashed, Dotted, DashDot, Solid),
			marker: leastUsed(u.guideMarkers, Circle, Diamond, Square, Triangle, Star),
		}
	case l.name == "" && l.look.colour != color.NRGBA{}: // Such layers come in numbers, and should look alike.
		return look{dash: Solid, marker: Circle}
	case l.shade != nil:
		return look{colour: Grey, marker: marker}
	}
	dash := leastUsed(u.dashes, Solid, Dashed, DashDot, Dotted, LongDash, DashDotDot)
	return look{colour: leastUsed(u.colours, palette...), dash: dash, marker: marker}
}

func leastUsed[T comparable](used map[T]int, choices ...T) T {
	return slices.MinFunc(choices, func(a, b T) int { return used[a] - used[b] })
}

// outlines gives each angular marker, at about the weight of a unit circle.
var outlines = map[Marker][]vg.Point{
	Triangle:     polygon(3, 90, 1.38),
	Square:       polygon(4, 45, 1.24),
	Diamond:      polygon(4, 0, 1.3),
	TriangleDown: polygon(3, 270, 1.38),
	Plus:         cross(0),
	Cross:        cross(45),
	Star:         polygon(10, 90, 1.55, 0.68),
}

// polygon returns n corners round the origin, from an angle in degrees, at
// each radius in turn.
func polygon(n int, from float64, radii ...float64) []vg.Point {
	corners := make([]vg.Point, n)
	for i := range corners {
		corners[i] = polar(radii[i%len(radii)], from+360*float64(i)/float64(n))
	}
	return corners
}

func cross(from float64) []vg.Point {
	var corners []vg.Point
	for arm := range 4 {
		a := from + 90*float64(arm)
		corners = append(corners, polar(1.35, a-18), polar(1.35, a+18), polar(0.59, a+45))
	}
	return corners
}

func polar(radius, degrees float64) vg.Point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return vg.Point{X: vg.Length(radius * cos), Y: vg.Length(radius * sin)}
}

// outline returns the path of m about a centre.
func (m Marker) outline(centre vg.Point, radius vg.Length) vg.Path {
	at := func(p vg.Point) vg.Point { return centre.Add(p.Scale(radius)) }
	var path vg.Path
	if corners, ok := outlines[m]; ok {
		path.Move(at(corners[0]))
		for _, p := range corners[1:] {
			path.Line(at(p))
		}
	} else {
		const pull = 0.5523 // makes a cubic curve a quarter circle
		p := vg.Point{X: 1}
		path.Move(at(p))
		for range 4 {
			q := vg.Point{X: -p.Y, Y: p.X}
			path.CubeTo(at(p.Add(q.Scale(pull))), at(q.Add(p.Scale(pull))), at(q))
			p = q
		}
	}
	path.Close()
	return path
}
