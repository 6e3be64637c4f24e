package canvas

import (
	"bytes"
	"encoding/xml"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

type svg struct {
	*vgsvg.Canvas
	description string
}

// SVG returns a canvas whose text stays text. Screen readers get the description.
func SVG(w, h vg.Length, description string) Canvas {
	return &svg{vgsvg.New(w, h), description}
}

// Encode amends what vgsvg writes. Each pattern holds a double quote, which
// vgsvg escapes in text, so none can match what a label says.
func (c *svg) Encode() ([]byte, error) {
	var out, description bytes.Buffer
	if _, err := c.WriteTo(&out); err != nil {
		return nil, err
	}
	if err := xml.EscapeText(&description, []byte(c.description)); err != nil {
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
