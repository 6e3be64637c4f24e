package column

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Kind is the type that a file gives to a cell.
type Kind uint8

// The kinds of cell.
const (
	Untyped Kind = iota // the file does not say, as in CSV
	Null                // no value, though there may be a mark such as NA
	Text
	Number // with a decimal point and no thousands marks
	Bool   // true or false
	Time   // in one of the layouts below
	JSON   // an array
)

// The layouts of a cell of kind [Time].
const (
	DateLayout  = "2006-01-02"
	LocalLayout = "2006-01-02 15:04:05.999999999"
	ZonedLayout = "2006-01-02 15:04:05.999999999Z07:00"
)

// A Cell is a value as text, with its type.
type Cell struct {
	Text string
	Kind Kind
}

// Valid reports whether the text is spelled as its kind requires.
func (c Cell) Valid() bool {
	switch c.Kind {
	case Number:
		return c.Text != "" && (c.Text[0] == '-' || c.Text[0]-'0' <= 9) && json.Valid([]byte(c.Text))
	case Bool:
		return c.Text == "true" || c.Text == "false"
	case Time:
		_, layout := c.Time()
		return layout != ""
	case JSON:
		return json.Valid([]byte(c.Text))
	}
	return true
}

// Time returns the time in a cell and its layout, which is "" if it holds none.
func (c Cell) Time() (time.Time, string) {
	for _, layout := range [...]string{DateLayout, LocalLayout, ZonedLayout} {
		if t, err := time.ParseInLocation(layout, c.Text, time.UTC); err == nil {
			return t, layout
		}
	}
	return time.Time{}, ""
}

// FloatCell returns the shortest cell that reads back as v, a float of that many
// bits. NaN is null.
func FloatCell(v float64, bits int) Cell {
	if math.IsNaN(v) {
		return Cell{Kind: Null}
	}
	if size := math.Abs(v); size != 0 && (size < 1e-4 || size >= 1e15) {
		return Cell{strconv.FormatFloat(v, 'e', -1, bits), Number}
	}
	return Cell{strconv.FormatFloat(v, 'f', -1, bits), Number}
}

// JSON returns the cell as a JSON value on one line.
func (c Cell) JSON() string {
	var b bytes.Buffer
	switch c.Kind {
	case Null:
		return "null"
	case Number, Bool, JSON:
		if json.Compact(&b, []byte(c.Text)) == nil { // infinity is not JSON
			return b.String()
		}
	}
	out := json.NewEncoder(&b)
	out.SetEscapeHTML(false)
	_ = out.Encode(c.Text) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
