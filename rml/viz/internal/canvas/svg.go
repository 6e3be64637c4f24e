package canvas

import (
	"bytes"
	"encoding/xml"
	"strings"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// SVG is the format whose text stays text. It amends what vgsvg writes. Each pattern
// holds a double quote, which vgsvg escapes in text, so none can match what a label says.
func SVG(d Drawing) ([]byte, error) {
	c := vgsvg.New(d.Width, d.Height)
	d.Draw(draw.New(c))
	var out, description bytes.Buffer
	if _, err := c.WriteTo(&out); err != nil {
		return nil, err
	}
	if err := xml.EscapeText(&description, []byte(d.Description)); err != nil {
		return nil, err
	}
	const (
		family  = `style="font-family:`
		rootEnd = `xmlns:xlink="http://www.w3.org/1999/xlink"`
	)
	return []byte(strings.NewReplacer(
		rootEnd+">", rootEnd+` role="img" stroke-linejoin="round" style="font-kerning:none">`+
			"\n<desc>"+description.String()+"</desc>",
		// Most machines lack Liberation, but have a font with the same widths.
		family+"Liberation Sans;", family+"Liberation Sans,Arial,Helvetica,sans-serif;",
		family+"Liberation Serif;", family+"Liberation Serif,Times New Roman,Times,serif;",
		family+"Liberation Mono;", family+"Liberation Mono,Courier New,Courier,monospace;",
		`<text x="`, `<text xml:space="preserve" x="`,
		`"data:image/jpg;`, `"data:image/png;`,
		`<image x="`, `<image preserveAspectRatio="none" x="`,
	).Replace(out.String())), nil
}
