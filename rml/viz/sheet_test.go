package viz

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A sheet is a canvas that records what is drawn on it, in page coordinates.
type sheet struct {
	page   *page
	state  sheetState
	stack  []sheetState
	words  []word
	shapes []shape
}

type sheetState struct {
	origin vg.Point
	angle  float64
	colour color.NRGBA
	dashes []vg.Length
}

type word struct {
	text string
	box  vg.Rectangle // round its capitals
}

type shape struct {
	sheetState
	filled bool
	points []vg.Point
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func record(t fataler, f *Figure) *sheet {
	t.Helper()
	pages, err := compose(f)
	if err != nil {
		t.Fatalf("%v", err)
	}
	pg := pages[0]
	s := &sheet{page: pg}
	pg.draw(draw.NewCanvas(s, pg.size.X, pg.size.Y))
	return s
}

func (s *sheet) place(p vg.Point) vg.Point {
	sin, cos := math.Sincos(s.state.angle)
	return s.state.origin.Add(p.Scale(vg.Length(cos))).Add(vg.Point{X: -p.Y, Y: p.X}.Scale(vg.Length(sin)))
}

func (s *sheet) SetLineWidth(vg.Length)                 {}
func (s *sheet) Scale(_, _ float64)                     {}
func (s *sheet) DrawImage(vg.Rectangle, image.Image)    {}
func (s *sheet) SetLineDash(d []vg.Length, _ vg.Length) { s.state.dashes = d }
func (s *sheet) SetColor(c color.Color)                 { s.state.colour = color.NRGBAModel.Convert(c).(color.NRGBA) }
func (s *sheet) Rotate(rad float64)                     { s.state.angle += rad }
func (s *sheet) Translate(p vg.Point)                   { s.state.origin = s.place(p) }
func (s *sheet) Push()                                  { s.stack = append(s.stack, s.state) }
func (s *sheet) Pop()                                   { s.state, s.stack = s.stack[len(s.stack)-1], s.stack[:len(s.stack)-1] }
func (s *sheet) Stroke(p vg.Path)                       { s.add(p, false) }
func (s *sheet) Fill(p vg.Path)                         { s.add(p, true) }

func (s *sheet) add(path vg.Path, filled bool) {
	sh := shape{sheetState: s.state, filled: filled}
	for _, part := range path {
		if part.Type != vg.CloseComp {
			sh.points = append(sh.points, s.place(part.Pos))
		}
	}
	s.shapes = append(s.shapes, sh)
}

func (s *sheet) FillString(f font.Face, pt vg.Point, text string) {
	var width vg.Length
	for _, r := range text { // One at a time, as nothing is kerned.
		width += f.Width(string(r))
	}
	a, b := s.place(pt), s.place(pt.Add(vg.Point{X: width, Y: 0.7 * f.Font.Size}))
	s.words = append(s.words, word{text, vg.Rectangle{
		Min: vg.Point{X: min(a.X, b.X), Y: min(a.Y, b.Y)},
		Max: vg.Point{X: max(a.X, b.X), Y: max(a.Y, b.Y)},
	}})
}

// text returns all that was written.
func (s *sheet) text() string {
	var all []string
	for _, w := range s.words {
		all = append(all, w.text)
	}
	return strings.Join(all, " ")
}

// find returns the boxes of the words that are exactly text.
func (s *sheet) find(text string) (boxes []vg.Rectangle) {
	for _, w := range s.words {
		if w.text == text {
			boxes = append(boxes, w.box)
		}
	}
	return boxes
}

// drawn returns the strokes or fills of a colour in the first data area.
func (s *sheet) drawn(c color.NRGBA, filled bool) []shape {
	area := draw.Canvas{Rectangle: s.page.charts[0].area}
	return slices.DeleteFunc(slices.Clone(s.shapes), func(sh shape) bool {
		return sh.colour != c || sh.filled != filled || !area.Contains(centre(sh.points...))
	})
}

// ticks returns the words beside the x axis and the y axis of the first chart.
func (s *sheet) ticks() (x, y []string) {
	area, em := s.page.charts[0].area, s.page.theme.em
	for _, w := range s.words {
		switch b := w.box; {
		case b.Max.Y < area.Min.Y && b.Max.Y > area.Min.Y-em && b.Max.X > area.Min.X-0.3*em:
			x = append(x, w.text)
		case b.Max.X < area.Min.X && b.Max.X > area.Min.X-em && b.Max.Y > area.Min.Y && b.Min.Y < area.Max.Y+0.2*em:
			y = append(y, w.text)
		}
	}
	return x, y
}

// checkTidy fails if anything is off the page, or if any two words overlap.
func (s *sheet) checkTidy(t fataler) {
	t.Helper()
	onPage := func(p vg.Point) bool {
		return p.X >= 0 && p.Y >= 0 && p.X <= s.page.size.X && p.Y <= s.page.size.Y
	}
	for _, sh := range s.shapes {
		if i := slices.IndexFunc(sh.points, func(p vg.Point) bool { return !onPage(p) }); i >= 0 {
			t.Fatalf("a path reaches %v, off a page of %v", sh.points[i], s.page.size)
		}
	}
	for i, a := range s.words {
		if !onPage(a.box.Min) || !onPage(a.box.Max) {
			t.Fatalf("%q at %v is clipped by a page of %v", a.text, a.box, s.page.size)
		}
		for _, b := range s.words[:i] {
			if overlap(a.box, b.box, -0.01) {
				t.Fatalf("%q at %v overlaps %q at %v", a.text, a.box, b.text, b.box)
			}
		}
	}
}

func centre(points ...vg.Point) (c vg.Point) {
	for _, p := range points {
		c = c.Add(p.Scale(1 / vg.Length(len(points))))
	}
	return c
}

func near(a, b vg.Length) bool { return math.Abs((a - b).Points()) < 0.05 }
