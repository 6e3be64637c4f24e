package site

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/drawing"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// An output has one of these.
type output struct {
	Card    *card
	Figure  *figure
	Prose   *prose.Text
	Printed string
	Warning bool // What is Printed went to standard error.
}

// layOutOutput picks the richest form of an output that needs none of its scripts,
// and warns of what a reader would miss.
func (sh *sheet) layOutOutput(out *notebook.Output, place string) (o output, err error) {
	switch out.Type {
	case notebook.Stream:
		return printed(out.Text, out.Name == "stderr"), nil
	case notebook.Failure:
		return printed(out.Report(), true), nil
	}
	markup := out.Data.Text("text/html")
	if data, ok := sliderData(markup); ok {
		o.Figure, err = sh.slider(data, out)
		return o, err
	}
	if d, ok := drawing.FromHTML(markup); ok && !d.Blank {
		return output{Figure: sh.drawn(d, out, place)}, nil
	}
	shows, losses := prose.Survey(markup)
	written := cmp.Or(out.Data.Text("text/markdown"), out.Data.Text("text/latex"))
	switch {
	case losses != nil && imageType(out.Data) != "": // The picture is there to stand in for what is lost.
		return sh.layOutPlainly(out, place, "")
	case shows:
		return sh.layOutText(out, markup, prose.HTML, place)
	case imageType(out.Data) == "":
		for _, message := range losses {
			sh.warn(place, message)
		}
	}
	switch {
	case written != "":
		return sh.layOutText(out, written, prose.Computed, place)
	case markup != "" && losses == nil && imageType(out.Data) == "" && isPlaceholder(out.Data.Text("text/plain")):
		return o, nil // It only sets a style, or keeps a place.
	}
	return sh.layOutPlainly(out, place, "")
}

// layOutText shows an output's HTML or Markdown. The author may not be able to mend
// what a program wrote, so a fault in that is only a warning.
func (sh *sheet) layOutText(out *notebook.Output, source string, d prose.Dialect, place string) (output, error) {
	headings := sh.headings
	text, err := sh.read(source, d, place, nil)
	if err != nil {
		sh.headings = headings
		sh.warn(place, "an output is shown in a plainer form: "+err.Error())
		return sh.layOutPlainly(out, place, source)
	}
	return output{Prose: text}, nil
}

// layOutPlainly shows an output's picture, its JSON or its plain text. Source, if not
// empty, is a richer form that could not be read, and is better than a placeholder.
func (sh *sheet) layOutPlainly(out *notebook.Output, place, source string) (o output, err error) {
	if mediaType := imageType(out.Data); mediaType != "" {
		o.Figure, err = sh.still(out, mediaType, place)
		return o, err
	}
	for _, mediaType := range slices.Sorted(maps.Keys(out.Data)) {
		if message := unshown(mediaType); message != "" {
			sh.warn(place, message)
		}
	}
	if data, ok := out.Data[jsonType]; ok {
		return output{Printed: indented(data)}, nil
	}
	plain := out.Data.Text("text/plain")
	if source != "" && isPlaceholder(plain) {
		plain = source
	}
	return printed(plain, false), nil
}

const jsonType = "application/json"

// unshown returns the warning for content that is not a picture, or "" if a page can show it.
func unshown(mediaType string) string {
	switch mediaType {
	case "text/html", "text/markdown", "text/latex", "text/plain", jsonType:
		return ""
	case pdfType:
		return "a PDF is left out: show a PNG or an SVG of it as well"
	}
	return fmt.Sprintf("an output of type %q is left out, as a page cannot show it: show a picture of it as well",
		mediaType)
}

// indented lays out JSON, with its keys in order as a stored notebook has them.
func indented(data json.RawMessage) string {
	var inner string
	if json.Unmarshal(data, &inner) == nil && json.Valid([]byte(inner)) { // A cell in Go can only send it as a string.
		data = []byte(inner)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	var value any
	if decoder.Decode(&value) != nil || encoder.Encode(value) != nil {
		return string(data)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// placeholder matches what Python, R and Julia print for an object that has no words of its own.
var placeholder = regexp.MustCompile(`^(<(Figure size |ggplot: |\w+(\.\w+)+[ :>]|.* at 0x)|` +
	`plot without title$|Plot\{|Figure\(PyObject)`)

func isPlaceholder(plain string) bool { return plain == "" || placeholder.MatchString(plain) }

// controls matches escape sequences, and text that a carriage return or a backspace writes over.
var controls = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|(?m:^.*\r)|.?\x08`)

// printed shows text as a terminal would leave it, without colour.
func printed(text string, warning bool) output {
	text = controls.ReplaceAllString(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\r\n"), "")
	return output{Printed: text, Warning: warning && text != ""}
}

// still makes a figure of one of an output's images.
func (sh *sheet) still(out *notebook.Output, mediaType, place string) (*figure, error) {
	data, err := imageData(out.Data, mediaType)
	if err != nil {
		return nil, err
	}
	if mediaType == svg {
		d, ok := drawing.FromFile(data)
		if !ok {
			d.File = data
			sh.warn(place, "an SVG picture is damaged, and a browser may not show it")
		}
		return sh.drawn(d, out, place), nil
	}
	image := out.Image(mediaType)
	p, err := sh.picture(mediaType, data, cmp.Or(image.Alt, description(out)), image.Width)
	p.pdf = vectors(out.Data)
	plot := out.Image(png).Width > 0 && notebook.IsGo(sh.language)
	return &figure{Frames: []frame{{picture: p}}, Plot: plot, sheet: sh}, err
}

// drawn makes a figure of an output's SVG.
func (sh *sheet) drawn(d drawing.Drawing, out *notebook.Output, place string) *figure {
	for _, message := range d.Warnings {
		sh.warn(place, message)
	}
	p := picture{
		URL: sh.image(svg, d.File), Alt: cmp.Or(out.Image(svg).Alt, description(out), d.Title, defaultAlt),
		Width: int(math.Round(d.Width)), Height: int(math.Round(d.Height)), pdf: vectors(out.Data),
	}
	return &figure{Frames: []frame{{picture: p}}, sheet: sh}
}

// description returns an output's plain text, if that says what its picture shows.
func description(out *notebook.Output) string {
	if plain := out.Data.Text("text/plain"); !isPlaceholder(plain) {
		return plain
	}
	return ""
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
		return nil, fmt.Errorf("the slider has version %d, and this kernel-setup reads up to %d: update kernel-setup",
			s.Version, sliderVersion)
	}
	if err != nil || s.Version < 1 || s.Start < 0 || s.Start >= len(s.Frames) {
		return nil, errors.New("the slider is damaged: run its cell again")
	}
	f := &figure{Slider: cmp.Or(s.Name, "frame"), Start: s.Start, Plot: true, sheet: sh}
	for _, one := range s.Frames {
		p, err := sh.picture(png, one.PNG, one.Alt, out.Image(png).Width)
		if err != nil {
			return nil, err
		}
		f.Frames = append(f.Frames, frame{p, one.Value})
	}
	f.Frames[f.Start].pdf = vectors(out.Data)
	return f, nil
}
