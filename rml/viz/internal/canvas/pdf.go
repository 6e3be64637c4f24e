package canvas

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// pdf stands in for vgpdf, which writes only Western European letters and
// stamps each file with the time. Paths go straight into the page, whose
// coordinates are those of vg; text and images go through fpdf, whose y runs down.
type pdf struct {
	doc    *fpdf.Fpdf
	height vg.Length
	state  pdfState
	stack  []pdfState
	fonts  map[string]bool
	widths map[int]bool // of the images so far
}

type pdfState struct {
	colour color.NRGBA
	width  vg.Length
}

// PDF is the format of one page that embeds the glyphs it uses.
func PDF(d Drawing) ([]byte, error) {
	size := fpdf.SizeType{Wd: d.Width.Points(), Ht: d.Height.Points()}
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	doc.SetSubject(basicPlane(d.Description), true)
	doc.SetAutoPageBreak(false, 0)
	doc.AddPage()
	doc.SetLineCapStyle("butt")
	doc.SetLineJoinStyle("round")
	c := &pdf{doc: doc, height: d.Height, fonts: make(map[string]bool), widths: make(map[int]bool)}
	vg.Initialize(c)
	d.Draw(draw.NewCanvas(c, d.Width, d.Height))
	var out bytes.Buffer
	err := doc.Output(&out)
	return out.Bytes(), err
}

// basicPlane replaces what fpdf cannot encode.
func basicPlane(s string) string {
	return strings.Map(func(r rune) rune { return min(r, '\uFFFD') }, s)
}

func (c *pdf) write(format string, args ...any) { c.doc.RawWriteStr(fmt.Sprintf(format, args...)) }

func (c *pdf) SetLineWidth(w vg.Length) {
	c.state.width = w
	c.write("%.3f w", max(w, 0))
}

func (c *pdf) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.write("%.3f %.3f d", pattern, offset) // A slice prints as a PDF array.
}

func (c *pdf) SetColor(clr color.Color) {
	if clr == nil {
		clr = color.Black
	}
	n := color.NRGBAModel.Convert(clr).(color.NRGBA)
	c.state.colour = n
	r, g, b := int(n.R), int(n.G), int(n.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(n.A)/255, "Normal")
}

func (c *pdf) Rotate(rad float64) {
	sin, cos := math.Sincos(rad)
	c.write("%.6f %.6f %.6f %.6f 0 0 cm", cos, sin, -sin, cos)
}

func (c *pdf) Translate(pt vg.Point) { c.write("1 0 0 1 %.3f %.3f cm", pt.X, pt.Y) }

func (c *pdf) Scale(x, y float64) { c.write("%.6f 0 0 %.6f 0 0 cm", x, y) }

func (c *pdf) Push() {
	c.stack = append(c.stack, c.state)
	c.write("q")
}

func (c *pdf) Pop() {
	c.state = c.stack[len(c.stack)-1]
	c.stack = c.stack[:len(c.stack)-1]
	c.write("Q")
	c.SetColor(c.state.colour) // fpdf keeps its own record of the colour.
}

func (c *pdf) Stroke(p vg.Path) {
	if c.state.width > 0 {
		c.paint(p, "S")
	}
}

func (c *pdf) Fill(p vg.Path) { c.paint(p, "f") }

func (c *pdf) paint(path vg.Path, operator string) {
	var (
		out []byte
		at  vg.Point
	)
	emit := func(op string, pts ...vg.Point) {
		for _, at = range pts {
			out = fmt.Appendf(out, "%.2f %.2f ", at.X, at.Y)
		}
		if len(pts) == 1 && bytes.IndexByte(out, '\n') < 0 {
			op = "m" // A path must open with a move.
		}
		out = append(out, op+"\n"...)
	}
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			emit("m", part.Pos)
		case vg.LineComp:
			emit("l", part.Pos)
		case vg.ArcComp:
			const sides = 48
			for i := range sides + 1 {
				sin, cos := math.Sincos(part.Start + part.Angle*float64(i)/sides)
				emit("l", part.Pos.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(part.Radius)))
			}
		case vg.CurveComp:
			if len(part.Control) == 2 {
				emit("c", part.Control[0], part.Control[1], part.Pos)
				continue
			}
			pull := part.Control[0].Scale(2)
			emit("c", at.Add(pull).Scale(1.0/3), part.Pos.Add(pull).Scale(1.0/3), part.Pos)
		case vg.CloseComp:
			emit("h")
		}
	}
	if len(out) > 0 {
		c.doc.RawWriteStr(string(out) + operator)
	}
}

func (c *pdf) FillString(f font.Face, pt vg.Point, text string) {
	name := f.Name()
	if !c.fonts[name] {
		var source bytes.Buffer
		if _, err := f.Face.WriteSourceTo(nil, &source); err != nil {
			c.doc.SetError(err)
			return
		}
		c.doc.AddUTF8FontFromBytes(name, "", source.Bytes())
		c.fonts[name] = true
	}
	c.doc.SetFont(name, "", f.Font.Size.Points())
	c.doc.SetFontSize(f.Font.Size.Points()) // Restates the font, which Pop may have undone.
	c.doc.Text(pt.X.Points(), (c.height - pt.Y).Points(), basicPlane(text))
}

func (c *pdf) DrawImage(rect vg.Rectangle, img image.Image) {
	// fpdf orders images by width, and those of one width at random. So stretch
	// each to a width of its own.
	width := img.Bounds().Dx()
	for c.widths[width] {
		width++
	}
	c.widths[width] = true
	stretched := image.NewNRGBA(image.Rect(0, 0, width, img.Bounds().Dy()))
	xdraw.NearestNeighbor.Scale(stretched, stretched.Rect, img, img.Bounds(), xdraw.Src, nil)

	var encoded bytes.Buffer
	if err := png.Encode(&encoded, stretched); err != nil {
		c.doc.SetError(err)
		return
	}
	name := fmt.Sprint("image", width)
	options := fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.doc.RegisterImageOptionsReader(name, options, &encoded)
	c.doc.SetAlpha(1, "Normal")
	size := rect.Size()
	c.doc.ImageOptions(name, rect.Min.X.Points(), (c.height - rect.Max.Y).Points(),
		size.X.Points(), size.Y.Points(), false, options, 0, "")
	c.SetColor(c.state.colour)
}
