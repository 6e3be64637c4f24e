package site

import (
	"fmt"
	"html"
	"path"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// A figure is a picture, or several that a slider switches between.
type figure struct {
	Number, Anchor string
	Caption        *prose.Text
	Frames         []frame
	Plot           bool   // It was drawn by package viz, which alone gives a width.
	Slider         string // The name of what varies.
	Start          int    // The frame that shows first.

	sheet *sheet
}

// A frame is a picture, and the slider's value for it.
type frame struct {
	picture
	Value string
}

// repeat returns the HTML that shows the figure's picture in another place, as a link to its own.
func (f *figure) repeat(on *sheet) string {
	p := f.Frames[f.Start].picture
	source := string(p.URL)
	class := "repeat"
	size := ""
	if p.IsFile() {
		source = address(on.File, path.Join(path.Dir(f.sheet.File), source), "")
	}
	if f.Plot {
		class += " plot"
	}
	if p.Width > 0 {
		size = fmt.Sprintf(` width="%d" height="%d"`, p.Width, p.Height)
	}
	return fmt.Sprintf(`<a class="%s" href="%s"><img alt="%s"%s src="%s"></a>`,
		class, html.EscapeString(address(on.File, f.sheet.File, f.Anchor)),
		html.EscapeString(p.Alt), size, html.EscapeString(source))
}

// forPaper leaves each figure of a sheet only the picture that it starts with.
func (sh *sheet) forPaper() {
	for _, f := range sh.figures {
		still := f.Frames[f.Start]
		if still.pdf != nil {
			still.URL = dataURL("application/pdf", still.pdf)
		}
		f.Frames = []frame{still}
		f.Start = 0
	}
}
