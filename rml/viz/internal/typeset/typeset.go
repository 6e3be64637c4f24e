// Package typeset sets the text of figures. It raises and lowers Unicode
// super- and subscripts in any font, takes a glyph that the font lacks from
// another, and reports the glyphs that no font has.
package typeset

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Metrics of a line, as shares of the font size. They are the same for every
// font, so that changing the font does not move the axes.
const (
	ascent     = 0.93
	descent    = 0.23
	scriptSize = 0.72
	raised     = 0.36
	lowered    = -0.17

	// LineHeight is the distance between baselines.
	LineHeight = ascent + descent
)

// Placeholder stands for a character that no font has.
const Placeholder = '□'

type script struct {
	base rune
	rise vg.Length
}

var scripts = func() map[rune]script {
	m := make(map[rune]script)
	add := func(from, to string, rise vg.Length) {
		bases := []rune(to)
		for i, r := range []rune(from) {
			m[r] = script{bases[i], rise}
		}
	}
	add("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵏᵗᵖᵞ", "0123456789+−=()niTktpγ", raised)
	add("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ", "0123456789+−=()aeoxhklmnpstijruv", lowered)
	return m
}()

// Setter measures and draws text. It implements text.Handler, and is not safe
// for concurrent use.
type Setter struct {
	fonts   *font.Cache
	buf     sfnt.Buffer
	lines   map[lineKey][]run
	missing map[rune]bool
}

type lineKey struct {
	text string
	font font.Font
}

// A run is a stretch of text in one face on one baseline.
type run struct {
	text        []rune
	face        font.Face
	rise, width vg.Length
}

// New returns a Setter of the Liberation fonts and any extra ones.
func New(extra ...font.Face) *Setter {
	fonts := font.NewCache(builtIn())
	fonts.Add(extra)
	return &Setter{fonts: fonts, lines: make(map[lineKey][]run), missing: make(map[rune]bool)}
}

// Missing returns the characters met so far that no font has, in order.
func (s *Setter) Missing() []rune { return slices.Sorted(maps.Keys(s.missing)) }

// Cache returns the fonts.
func (s *Setter) Cache() *font.Cache { return s.fonts }

// Extents returns the vertical metrics of f.
func (s *Setter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: ascent * f.Size, Descent: descent * f.Size, Height: LineHeight * f.Size}
}

// Lines splits txt at its line breaks.
func (s *Setter) Lines(txt string) []string {
	return strings.Split(strings.TrimRight(txt, "\n"), "\n")
}

// Box returns the width of one line, and its reach above and below the baseline.
func (s *Setter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, r := range s.runs(line, f) {
		width += r.width
	}
	return width, ascent * f.Size, descent * f.Size
}

// Draw draws txt within the box that sty.Rectangle gives, moved to pt.
func (s *Setter) Draw(c vg.Canvas, txt string, sty text.Style, pt vg.Point) {
	if txt == "" {
		return
	}
	c.SetColor(sty.Color)
	if sty.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(pt)
		c.Rotate(sty.Rotation)
		pt = vg.Point{}
	}
	lines := s.Lines(txt)
	step := LineHeight * sty.Font.Size
	n := vg.Length(len(lines))
	y := pt.Y + vg.Length(sty.YAlign)*n*step + (n-1)*step
	for _, line := range lines {
		width, _, _ := s.Box(line, sty.Font)
		x := pt.X + vg.Length(sty.XAlign)*width
		for _, r := range s.runs(line, sty.Font) {
			c.FillString(r.face, vg.Point{X: x, Y: y + r.rise}, string(r.text))
			x += r.width
		}
		y -= step
	}
}

func (s *Setter) runs(line string, f font.Font) []run {
	key := lineKey{line, f}
	if runs, ok := s.lines[key]; ok {
		return runs
	}
	faces := append([]font.Face{s.fonts.Lookup(f, f.Size)}, fallbacks()...)
	var runs []run
	for _, r := range line {
		size := f.Size
		rise := vg.Length(0)
		if sc, ok := scripts[r]; ok {
			r, size, rise = sc.base, scriptSize*f.Size, sc.rise*f.Size
		} else if unicode.IsSpace(r) {
			r = ' '
		}
		face, advance, ok := s.find(faces, r)
		if !ok {
			s.missing[r] = true
			r = Placeholder
			face, advance, _ = s.find(faces, r)
		}
		face.Font.Size = size
		if n := len(runs); n == 0 || runs[n-1].face != face || runs[n-1].rise != rise {
			runs = append(runs, run{face: face, rise: rise})
		}
		last := &runs[len(runs)-1]
		last.text = append(last.text, r)
		last.width += advance * size
	}
	s.lines[key] = runs
	return runs
}

// find returns the first face that has r, and the advance of r at size 1.
func (s *Setter) find(faces []font.Face, r rune) (font.Face, vg.Length, bool) {
	// The PDF writer cannot encode characters beyond the basic plane.
	if r > 0xFFFD || unicode.IsControl(r) {
		return font.Face{}, 0, false
	}
	for _, f := range faces {
		glyph, err := f.Face.GlyphIndex(&s.buf, r)
		if err != nil || glyph == 0 {
			continue
		}
		em := fixed.Int26_6(f.Face.UnitsPerEm())
		if advance, err := f.Face.GlyphAdvance(&s.buf, glyph, em, 0); err == nil {
			return f, vg.Length(advance) / vg.Length(em), true
		}
	}
	return font.Face{}, 0, false
}
