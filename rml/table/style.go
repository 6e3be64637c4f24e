package table

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// A Style records how the features of a table were read, so that new rows can be read alike. Get it
// from [Data], and give it to [Options].
//
// It settles only what the new file leaves open. Its delimiter, sheet and header line are tried
// first, and dropped if they do not lead to the features' columns. Its encoding is used if the text is
// not UTF-8. Its decimal marks and orders of dates hold unless the new cells show others.
type Style struct{ record style }

type style struct {
	Sheet, Encoding   string `json:",omitzero"`
	Delimiter         rune   `json:",omitzero"`
	Header            int    `json:",omitzero"`
	NoHeader, AllRows bool   `json:",omitzero"`

	Width   int                     // of the table
	Shown   column.Habit            // by all its columns
	Columns map[string]column.Habit // those that hold features
}

// MarshalJSON encodes the style, to be stored with a model.
func (s *Style) MarshalJSON() ([]byte, error) { return json.Marshal(Options{Like: s}.like()) }

// UnmarshalJSON decodes what [Style.MarshalJSON] wrote.
func (s *Style) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.record) }

func (b *builder) style() *Style {
	o := b.options
	s := style{
		Sheet: o.Sheet, Encoding: o.Encoding, Delimiter: b.delimiter, Header: o.Header, NoHeader: b.headless,
		AllRows: o.AllRows, Width: len(b.columns), Shown: b.Shown(), Columns: map[string]column.Habit{},
	}
	for _, v := range b.features {
		s.Columns[v.cells.Name] = b.Habit(v.cells)
	}
	return &Style{s}
}

// like returns the style to follow, which is empty if there is none.
func (o Options) like() style { return cmp.Or(o.Like, new(Style)).record }

// layouts returns the options to try on a file, in order.
func (o Options) layouts() []Options {
	s := o.like()
	o.AllRows = o.AllRows || s.AllRows
	alike := o
	alike.Sheet = cmp.Or(o.Sheet, s.Sheet)
	alike.Delimiter = cmp.Or(o.Delimiter, s.Delimiter)
	if o.Header == 0 && !o.NoHeader {
		alike.Header = s.Header
		alike.NoHeader = s.NoHeader
	}
	switch {
	case alike == o || alike.check() != nil:
		return []Options{o}
	case alike.NoHeader: // which suits any file, even one that names the columns
		return []Options{o, alike}
	}
	return []Options{alike, o}
}

// read returns the table in a file, under the layout that finds the most of the wanted columns.
func (t *Table) read(ctx context.Context, file *io.SectionReader) (best *Table, err error) {
	for _, o := range t.options.layouts() {
		next := &Table{origin: t.origin}
		next.options = o
		g, failure := next.decode(ctx, io.NewSectionReader(file, 0, file.Size()))
		if failure == nil {
			next, failure = next.arrange(g)
		}
		switch {
		case failure != nil:
			err = explain(ctx, failure)
		case next.lacks() == 0:
			return next, nil
		case best == nil || next.lacks() < best.lacks():
			best = next
		}
	}
	if best == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return best, nil
}

// lacks counts the columns of the style that t does not have.
func (t *Table) lacks() int {
	return len(t.options.like().Columns) - len(t.habits())
}

// habits returns the style's habit for each column of t that has one.
func (t *Table) habits() map[*column.Column]column.Habit {
	habits := map[*column.Column]column.Habit{}
	known := t.options.like().Columns
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if c := t.lookUp(name); c != nil {
			habits[c] = known[name]
		}
	}
	return habits
}

// departures warns of the columns whose numbers may not mean what those of the style did.
func (b *builder) departures() (notices []Notice) {
	s := b.options.like()
	if s.NoHeader && b.headless && len(b.columns) != s.Width {
		notices = append(notices, Notice{Warning: true, Text: fmt.Sprintf(
			"no line names the columns, so they are found by position; there are %d, and in training there were %d",
			len(b.columns), s.Width)})
	}
	habits := b.habits()
	for _, v := range b.features {
		was, known := habits[v.cells]
		r := b.Reader(v.cells)
		if !known || v.Categorical() || v.Text != "" || r.Numbers+r.Dates == 0 {
			continue
		}
		if now := b.Habit(v.cells); now.Dates != was.Dates || !strings.EqualFold(now.Unit, was.Unit) {
			notices = append(notices, Notice{Column: r.Name, Warning: true, Text: fmt.Sprintf(
				"it holds %s, and in training it held %s; nothing is converted", holds(now), holds(was))})
		}
	}
	return notices
}

func holds(h column.Habit) string {
	switch {
	case h.Dates:
		return "dates"
	case h.Unit != "":
		return "numbers in " + quote(h.Unit)
	}
	return "plain numbers"
}
