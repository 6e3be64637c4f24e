package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"path"
	"regexp"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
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

	label string // What references call it, if anything.
	place string // That of its caption.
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
	source, class, size := string(p.URL), "repeat", ""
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
		class, html.EscapeString(address(on.File, f.sheet.File, f.Anchor)), html.EscapeString(p.Alt), size, html.EscapeString(source))
}

// A caption is a paragraph of the form "Figure: The text. {#fig-label}".
type caption struct{ text, label string }

var (
	captionStart = regexp.MustCompile(`^\s*Figure:`)
	captionEnd   = regexp.MustCompile(`\n[ \t]*\n|\nFigure:|$`)
	captionLabel = regexp.MustCompile(`\{#(fig-[^\s{}]+)\}\s*$`)
)

// cutCaptions returns the captions that begin a Markdown text, and the rest of it.
func cutCaptions(text string) (captions []caption, rest string) {
	for start := captionStart.FindString(text); start != ""; start = captionStart.FindString(text) {
		text = text[len(start):]
		end := captionEnd.FindStringIndex(text)[0]
		c := caption{text: text[:end]}
		if m := captionLabel.FindStringSubmatch(c.text); m != nil {
			c = caption{strings.TrimSuffix(c.text, m[0]), m[1]}
		}
		c.text = strings.TrimSpace(c.text)
		captions, text = append(captions, c), text[end:]
	}
	return captions, text
}

// still makes a figure of an image, with the output's plain text as its alternative.
func (sh *sheet) still(out *notebook.Output, mediaType string) (*figure, error) {
	data, err := imageData(out.Data, mediaType)
	if err != nil {
		return nil, err
	}
	p, err := sh.picture(mediaType, data, out.Data.Text("text/plain"), out.Width(mediaType))
	return &figure{Frames: []frame{{picture: p}}, Plot: out.Width(png) > 0, sheet: sh}, err
}

const sliderVersion = 1

// sliderData returns the JSON in the HTML of a slider. Nothing else of that HTML is used.
func sliderData(markup string) (data string, found bool) {
	_, rest, found := strings.Cut(markup, `<script type="application/json" class="rml-slider">`)
	data, _, _ = strings.Cut(rest, "</script>")
	return data, found
}

func (sh *sheet) slider(data string, out *notebook.Output) (*figure, error) {
	var s struct {
		Version, Start int
		Name           string
		Frames         []struct {
			Value, Alt string
			PNG        []byte
		}
	}
	err := json.Unmarshal([]byte(data), &s)
	if s.Version > sliderVersion {
		return nil, fmt.Errorf("the slider has version %d, and this kernel-setup reads up to %d: update kernel-setup", s.Version, sliderVersion)
	}
	if err != nil || s.Version < 1 || s.Start < 0 || s.Start >= len(s.Frames) {
		return nil, errors.New("the slider is damaged: run its cell again")
	}
	f := &figure{Slider: cmp.Or(s.Name, "frame"), Start: s.Start, Plot: true, sheet: sh}
	for _, one := range s.Frames {
		p, err := sh.picture(png, one.PNG, one.Alt, out.Width(png))
		if err != nil {
			return nil, err
		}
		f.Frames = append(f.Frames, frame{p, one.Value})
	}
	return f, nil
}
