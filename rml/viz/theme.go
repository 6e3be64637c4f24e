package viz

import (
	"image/color"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// The palette, after Okabe and Ito, stays distinct under the common kinds of
// colour blindness. Series take these colours in this order.
var (
	Blue   = rgb(0x0072B2)
	Orange = rgb(0xE69F00)
	Green  = rgb(0x009E73)
	Red    = rgb(0xD55E00)
	Purple = rgb(0xCC79A7)
	Sky    = rgb(0x56B4E9)
	Black  = rgb(0x22272E)
	Grey   = rgb(0x858C94)
)

// The colours of a decomposition. A series named "error", "bias", "bias²",
// "variance", "noise" or "training error" takes its colour, dash and marker by itself.
var (
	ErrorColour    = Black
	BiasColour     = Blue
	VarianceColour = Red
	NoiseColour    = Grey
)

var (
	// Two more colours from Paul Tol's muted scheme make one for each digit.
	palette = []color.NRGBA{Blue, Orange, Green, Red, Purple, Sky, Black, Grey, rgb(0x999933), rgb(0x882255)}

	white      = rgb(0xFFFFFF)
	mutedInk   = rgb(0x545B64)
	guideInk   = rgb(0x6B727B)
	axisColour = rgb(0xA6ACB3)
	gridColour = rgb(0xE8EAED)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// fade returns c with its opacity multiplied by share.
func fade(c color.NRGBA, share float64) color.NRGBA {
	c.A = uint8(float64(c.A)*share + 0.5)
	return c
}

// blend returns the opaque colour a share t of the way from a to b.
func blend(a, b color.NRGBA, t float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-t) + float64(b)*t + 0.5) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: 255}
}

// A theme holds the text styles of one drawing. Every length follows the font
// size, so a small figure keeps its proportions.
type theme struct {
	setter *typeset.Setter
	em     vg.Length // the font size
	pt     vg.Length // one point at a font size of 10

	title, chartTitle, label, small, note text.Style
}

func newTheme(setter *typeset.Setter, family font.Font, size vg.Length) *theme {
	style := func(scale vg.Length, ink color.Color, weight xfont.Weight) text.Style {
		f := font.From(family, size*scale)
		if family.Variant != "" { // A font from a file has one weight.
			f.Weight = weight
		}
		return text.Style{Color: ink, Font: f, Handler: setter}
	}
	return &theme{
		setter:     setter,
		em:         size,
		pt:         size / 10,
		title:      style(1.12, Black, xfont.WeightBold),
		chartTitle: style(1.12, Black, xfont.WeightBold),
		label:      style(1, Black, xfont.WeightNormal),
		small:      style(0.9, mutedInk, xfont.WeightNormal),
		note:       style(0.85, mutedInk, xfont.WeightNormal),
	}
}

func (t *theme) rule(c color.Color) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: 0.7 * t.pt}
}

// Alignments of text, as the share of its box that lies left of or below a point.
const (
	start  = 0
	middle = 0.5
	end    = 1
)

// write draws txt with the point (h, v) of its box at pt.
func write(c draw.Canvas, sty text.Style, pt vg.Point, h, v float64, txt string) {
	sty.XAlign = text.XAlignment(-h)
	sty.YAlign = text.YAlignment(-v + float64(sty.FontExtents().Descent/sty.Height(txt)))
	c.FillText(sty, pt, txt)
}

// heightOf is the height of txt with a gap beside it, or 0 if there is no text.
func heightOf(sty text.Style, txt string, gap vg.Length) vg.Length {
	if txt == "" {
		return 0
	}
	return sty.Height(txt) + gap
}
