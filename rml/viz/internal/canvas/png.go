// Package canvas encodes drawings as PNG, SVG and PDF files. Each format gives the
// same bytes for the same drawing.
package canvas

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// A Drawing is a picture that can draw itself.
type Drawing struct {
	Width, Height vg.Length
	Description   string // for screen readers
	Draw          func(draw.Canvas)
}

// A Format encodes a drawing as a file.
type Format func(Drawing) ([]byte, error)

// mostPixels keeps a picture within 400 MB of memory.
const mostPixels = 100e6

// PNG returns the format of a resolution. A paletted file has at most 256 colours, and is smaller.
func PNG(dpi int, paletted bool) Format {
	return func(d Drawing) ([]byte, error) {
		pixels := d.Width.Dots(float64(dpi)) * d.Height.Dots(float64(dpi))
		if pixels > mostPixels {
			return nil, fmt.Errorf("the picture would have %.0f million pixels and the limit is %.0f million; "+
				"lower Size or DPI, or save a PDF", pixels/1e6, mostPixels/1e6)
		}
		c := &raster{Canvas: vgimg.NewWith(vgimg.UseWH(d.Width, d.Height), vgimg.UseDPI(dpi))}
		d.Draw(draw.New(c))
		var picture image.Image = c.Image()
		if paletted {
			picture = quantise(picture)
		}
		var out bytes.Buffer
		if err := png.Encode(&out, picture); err != nil {
			return nil, err
		}
		return withResolution(out.Bytes(), dpi), nil
	}
}

// withResolution adds a pHYs chunk to a PNG file, so that documents place it at its true size.
func withResolution(file []byte, dpi int) []byte {
	const afterHeader, metresPerInch = 33, 0.0254
	perMetre := uint32(math.Round(float64(dpi) / metresPerInch))
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = append(chunk, 1)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Insert(file, afterHeader, chunk...)
}

type raster struct {
	*vgimg.Canvas
	buf sfnt.Buffer
}

// FillString fills the outlines of the glyphs. vgimg resamples a bitmap of
// each instead, which is slower and blurs rotated text.
func (c *raster) FillString(f font.Face, pt vg.Point, text string) {
	em := fixed.Int26_6(f.Face.UnitsPerEm())
	scale := f.Font.Size / vg.Length(em)
	at := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: pt.X + vg.Length(p.X)*scale, Y: pt.Y - vg.Length(p.Y)*scale}
	}
	for _, r := range text {
		// A failed look-up gives glyph 0, the font's own sign of a missing glyph.
		glyph, _ := f.Face.GlyphIndex(&c.buf, r)
		segments, _ := f.Face.LoadGlyph(&c.buf, glyph, em, nil)
		var path vg.Path
		for _, s := range segments {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(at(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(at(s.Args[0]))
			case sfnt.SegmentOpQuadTo:
				path.QuadTo(at(s.Args[0]), at(s.Args[1]))
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(at(s.Args[0]), at(s.Args[1]), at(s.Args[2]))
			}
		}
		c.Fill(path)
		advance, _ := f.Face.GlyphAdvance(&c.buf, glyph, em, 0)
		pt.X += vg.Length(advance) * scale
	}
}
