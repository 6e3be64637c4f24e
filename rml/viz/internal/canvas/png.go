// Package canvas holds the surfaces that figures are drawn on, one per file
// format. Each gives the same bytes for the same drawing.
package canvas

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// Canvas is a surface that can be encoded as a file.
type Canvas interface {
	vg.CanvasSizer
	// Encode finishes the drawing and returns the file.
	Encode() ([]byte, error)
}

type raster struct {
	*vgimg.Canvas
	buf     sfnt.Buffer
	indexed bool
}

// PNG returns a canvas of pixels.
func PNG(w, h vg.Length, dpi int) Canvas {
	return &raster{Canvas: vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(dpi))}
}

// SmallPNG is [PNG] in at most 256 colours, which makes a smaller file.
func SmallPNG(w, h vg.Length, dpi int) Canvas {
	return &raster{Canvas: vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(dpi)), indexed: true}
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

// Encode records the resolution too, so that documents place the picture at
// its true size.
func (c *raster) Encode() ([]byte, error) {
	var out bytes.Buffer
	var picture image.Image = c.Image()
	if c.indexed {
		picture = index(picture)
	}
	if err := png.Encode(&out, picture); err != nil {
		return nil, err
	}
	const afterHeader, metresPerInch = 33, 0.0254
	perMetre := uint32(math.Round(c.DPI() / metresPerInch))
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = append(chunk, 1)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Insert(out.Bytes(), afterHeader, chunk...), nil
}
