// Package delimited reads and writes CSV and its kin, through [encoding/csv].
package delimited

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

const (
	sampleRows = 1000             // enough to tell how much room the rest will need
	maxLines   = 5 * grid.MaxRows // bounds the empty lines, which are not rows

	maxWarnings = 5 // enough to show that a fault is not the only one
)

// Read returns the cells of a text of about the given size. With an error, it returns
// the rows before the fault.
func Read(ctx context.Context, text io.Reader, size int64, delimiter rune) (*grid.Grid, error) {
	in := newReader(text, delimiter)
	g := new(grid.Grid)
	rows := loader{grid: g}
	defer rows.flush()
	for ctx.Err() == nil {
		r, err := in.next()
		if errors.Is(err, io.EOF) {
			return g, nil
		}
		if err != nil {
			return g, err
		}
		if !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			continue
		}
		if err := checkSize(g.Len()+1, max(len(g.Columns), len(r.cells)), r.line, in.offset); err != nil {
			return g, err
		}
		if n := r.swallowed(delimiter, len(g.Columns)); n > 0 && len(g.Warnings) < maxWarnings {
			g.Warn(r.line, fmt.Sprintf("a quote makes one cell of this line and the next %d, which look like rows; "+
				"if they are, remove the quote", n))
		}
		rows.add(r)
		if g.Len() == sampleRows {
			rows.flush()
			if err := g.Reserve(float64(size) / float64(in.offset)); err != nil {
				return g, err
			}
		}
	}
	return g, ctx.Err()
}

// checkSize refuses a table that is too large, or whose few bytes would fill a vast
// grid because one row is far longer than the others.
func checkSize(rows, columns, lines int, bytes int64) error {
	const harmlessCells, cellsPerByte = 1 << 22, 8
	switch {
	case int64(rows*columns) > harmlessCells+cellsPerByte*bytes:
		return fmt.Errorf("one row has %d cells and most have far fewer; see whether the file is a table", columns)
	case lines > maxLines:
		return fmt.Errorf("the file has more than the limit of %d lines; take a sample", maxLines)
	}
	return grid.CheckSize(rows, columns)
}

// A record is a row of the text. It is good until the next is read.
type record struct {
	cells []string
	raw   []byte // as it was written, without its line end
	line  int
}

// swallowed counts the lines after the first that the record spans, if nearly all have the cells
// of a row, as when one stray quote opens a cell and another closes it. The rows before it
// have the given width.
func (r record) swallowed(delimiter rune, width int) int {
	const linesPerMisfit = 5 // a few rows of a table may be short
	if width < 2 || 1 < len(r.cells) && len(r.cells) < width {
		width = len(r.cells)
	}
	if width == 1 || bytes.IndexByte(r.raw, '\n') < 0 && bytes.IndexByte(r.raw, '\r') < 0 {
		return 0
	}
	lines := strings.FieldsFunc(string(r.raw), func(c rune) bool { return c == '\r' || c == '\n' })
	short := 0
	for _, line := range lines {
		if strings.Count(line, string(delimiter)) < width-1 {
			short++
		}
	}
	if linesPerMisfit*short > len(lines) {
		return 0
	}
	return len(lines) - 1
}

// A reader is a [csv.Reader] that also gives the text of each record.
type reader struct {
	*csv.Reader
	unread    *bytes.Buffer // the text from offset on
	offset    int64
	looseCell *regexp.Regexp
	escaped   *regexp.Regexp
}

func newReader(text io.Reader, delimiter rune) *reader {
	in := &reader{unread: new(bytes.Buffer)}
	in.Reader = csv.NewReader(lineFeeds{bufio.NewReaderSize(io.TeeReader(text, in.unread), SniffBytes)})
	in.Comma = delimiter
	in.FieldsPerRecord = -1
	in.ReuseRecord = true
	in.TrimLeadingSpace = delimiter == ' ' // any number of spaces make one
	in.looseCell = compile(looseCell, delimiter)
	in.escaped = compile(escapedQuote, delimiter)
	return in
}

func (in *reader) next() (r record, err error) {
	r.cells, err = in.Read()
	r.raw = bytes.Trim(in.unread.Next(int(in.InputOffset()-in.offset)), "\r\n")
	in.offset = in.InputOffset()
	fault, misquoted := errors.AsType[*csv.ParseError](err)
	switch {
	case misquoted:
		r.line = fault.StartLine
	case err != nil:
		return r, err
	default:
		r.line, _ = in.FieldPos(0)
	}
	if len(r.raw) > grid.MaxRowBytes {
		return r, &grid.LineError{Line: r.line, Text: fmt.Sprintf(
			"the row is longer than the limit of %d MiB; look for a quote that is never closed", grid.MaxRowBytes>>20)}
	}
	if errors.Is(err, csv.ErrQuote) && in.escaped.Match(r.raw) {
		return r, EscapeError{&grid.LineError{Line: r.line, Text: "a quote follows a backslash, " +
			"but the file does not escape its quotes in that way throughout; double any quote inside a cell"}}
	}
	if misquoted || bytes.Contains(r.raw, []byte("\r")) { // which csv.Reader would drop from a cell
		return in.splitLoosely(r)
	}
	if in.Comma == ' ' && bytes.HasSuffix(r.raw, []byte(" ")) {
		r.cells = r.cells[:len(r.cells)-1]
	}
	return r, nil
}

// looseCell matches a cell and its comma: either a quoted cell with spaces around it, or text
// whose quotes are part of it, as in 5" nail and "Big" Jim.
const looseCell = ` *"((?:[^"]|"")*)" *,|( *(?:"[^",\r\n]*"[^,\r\n]*|[^" ,\r\n][^,\r\n]*)?),`

// splitLoosely splits a record that breaks the rules of quoting, if its meaning is plain.
// The LazyQuotes of [csv.Reader] would instead run it together with the rows after it.
func (in *reader) splitLoosely(r record) (record, error) {
	text := string(r.raw)
	if in.Comma == ' ' {
		text = strings.TrimRight(text, " ")
	}
	text += string(in.Comma)
	r.cells = nil
	matched := 0
	for _, m := range in.looseCell.FindAllStringSubmatch(text, -1) {
		if in.Comma == ' ' {
			m[2] = strings.TrimLeft(m[2], " ")
		}
		r.cells = append(r.cells, strings.ReplaceAll(m[1], `""`, `"`)+m[2])
		matched += len(m[0])
	}
	if matched < len(text) {
		return r, &grid.LineError{Line: r.line, Text: "a quote opens a cell and is never closed where a cell ends; " +
			"close it, put no space before it and double any quote inside a cell, " +
			"or see whether the file was cut short"}
	}
	return r, nil
}

// lineFeeds turns each lone carriage return, at which [csv.Reader] ends no line, into a line feed.
type lineFeeds struct{ in *bufio.Reader }

func (l lineFeeds) Read(p []byte) (int, error) {
	n, err := l.in.Read(p)
	for rest := p[:n]; ; {
		i := bytes.IndexByte(rest, '\r')
		if i < 0 {
			return n, err
		}
		next := rest[i+1:]
		if len(next) == 0 {
			next, _ = l.in.Peek(1) // a failure comes again with the next read
		}
		if !bytes.HasPrefix(next, []byte("\n")) {
			rest[i] = '\n'
		}
		rest = rest[i+1:]
	}
}
