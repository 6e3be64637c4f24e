package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// The kinds of output.
const (
	Stream  = "stream"
	Display = "display_data"
	Result  = "execute_result"
	Failure = "error"
)

// An Output is one thing that a code cell showed.
type Output struct {
	Type      string   // Stream, Display, Result or Failure.
	Name      string   // A Stream's name: stdout or stderr.
	Text      string   // A Stream's text.
	Data      Bundle   // The content of a Display or a Result.
	Traceback []string // A Failure's lines.

	metadata object
	fields   object // As read.
}

// NewFailure returns the output for an error, whose first line says what went wrong.
func NewFailure(report string) *Output {
	lines := strings.Split(report, "\n")
	value, _ := json.Marshal(lines[0]) // Any string can be encoded.
	return &Output{Type: Failure, Traceback: lines, fields: object{"ename": []byte(`"ERROR"`), "evalue": value}}
}

// A Bundle holds the same content in several media types.
type Bundle map[string]json.RawMessage

// Text returns the content of one media type, or "" if that is absent or is not
// text. Images other than SVG are in base 64.
func (b Bundle) Text(mediaType string) string {
	if s, ok := plainString(b[mediaType]); ok {
		return s
	}
	var t text
	if json.Unmarshal(b[mediaType], &t) != nil {
		return ""
	}
	return string(t)
}

// blank reports whether the bundle would show nothing.
func (b Bundle) blank() bool {
	for _, raw := range b {
		var t text
		if json.Unmarshal(raw, &t) != nil || strings.TrimSpace(string(t)) != "" {
			return false
		}
	}
	return true
}

// An Image is what an output's metadata says of a picture.
type Image struct {
	Width float64 // At which it asks to be shown, in CSS pixels; or 0.
	Alt   string
}

// Image returns what is known of the output's picture of one media type.
func (o *Output) Image(mediaType string) (image Image) {
	_ = o.metadata.get(mediaType, &image) // A field of the wrong form stays unknown.
	return image
}

// Report returns what a Failure says. Not every kernel gives a traceback.
func (o *Output) Report() string {
	var name, value string
	if len(o.Traceback) > 0 || errors.Join(o.fields.get("ename", &name), o.fields.get("evalue", &value)) != nil {
		return strings.Join(o.Traceback, "\n")
	}
	return strings.Trim(name+": "+value, ": ")
}

func parseOutput(kind string, fields object) (*Output, error) {
	o := &Output{Type: kind, fields: fields}
	switch kind {
	case Stream:
		return o, errors.Join(fields.need("name", &o.Name), fields.need("text", (*text)(&o.Text)))
	case Display, Result:
		return o, errors.Join(fields.get("data", &o.Data), fields.get("metadata", &o.metadata))
	case Failure:
		return o, fields.get("traceback", &o.Traceback)
	}
	return nil, fmt.Errorf("its type %q is unknown", kind)
}

func (o *Output) encode() map[string]any {
	known := map[string]any{"output_type": o.Type}
	switch o.Type {
	case Stream:
		known["name"], known["text"] = o.Name, lines(o.Text)
	case Display, Result:
		data := object(o.Data).with(nil)
		for mediaType := range o.Data {
			if strings.HasPrefix(mediaType, "text/") || mediaType == "image/svg+xml" ||
				mediaType == "application/javascript" {
				data[mediaType] = lines(o.Data.Text(mediaType))
			}
		}
		known["data"], known["metadata"] = data, o.metadata.with(nil)
	case Failure:
		if o.Traceback != nil {
			known["traceback"] = o.Traceback
		}
	}
	return o.fields.with(known)
}
