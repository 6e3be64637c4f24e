// Package jsonl reads and writes tables as JSON objects, one for each row.
package jsonl

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// maxDepth is how far objects are spread into columns. Deeper ones stay JSON.
const maxDepth = 8

var start = regexp.MustCompile("^\\s*((```|#|//).*\\s+)*(\\[\\s*)?\\{\\s*[\"}]")

// Sniff reports whether text starts as a list of JSON objects does.
func Sniff(head []byte) bool { return start.Match(head) }

// Read returns the objects in text, which follow one another or form one array. One object
// of objects is a table as pandas writes it.
// An object within an object gives columns such as "size.width".
func Read(ctx context.Context, text []byte) (*grid.Grid, error) {
	text = standardise(text)
	r := reader{grid: &grid.Grid{Names: []string{}}, index: map[string]int{}}
	if whole, ok := parseObject(text); ok {
		if err := whole.checkOrient(); err != nil {
			return nil, err
		}
		if inner, ok := whole.nested(); ok {
			if err := r.readOrient(whole, inner); err != nil {
				return nil, err
			}
			return r.finish(len(text))
		}
	}
	in := json.NewDecoder(bytes.NewReader(text))
	line := 1
	counted := 0
	advance := func() { // to the next value
		next := len(text) - len(bytes.TrimLeft(text[in.InputOffset():], " \t\r\n,"))
		passed := text[counted:max(counted, next)]
		line += max(bytes.Count(passed, []byte("\n")), bytes.Count(passed, []byte("\r")))
		counted += len(passed)
	}
	fail := func(err error) (*grid.Grid, error) {
		_, syntax := errors.AsType[*json.SyntaxError](err)
		if syntax || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
			err = fmt.Errorf("the row is not valid JSON (%w); correct it, or see whether the file was cut short", err)
		}
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	array := bytes.HasPrefix(bytes.TrimSpace(text), []byte("["))
	if array {
		_, _ = in.Token() // the bracket just seen
	}
	for in.More() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		advance()
		if err := r.object(in, "", 0); err != nil {
			return fail(err)
		}
		if err := r.endRow(line); err != nil {
			return nil, err
		}
	}
	advance()
	if array {
		if _, err := in.Token(); err != nil {
			return fail(err)
		}
	}
	if len(bytes.TrimSpace(text[in.InputOffset():])) > 0 {
		return fail(errors.New("text follows the last row; remove it"))
	}
	return r.finish(len(text))
}

var (
	aside = regexp.MustCompile("(?m)^[ \t]*(```|#|//).*")
	// nonFinite matches Python's words for numbers, and strings so as to pass over them.
	nonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|Infinity`)
)

// standardise makes JSON of text that has comment lines, code fences or NaN in it.
func standardise(text []byte) []byte {
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && bytes.ContainsAny(line[:1], "`#/") {
			text = aside.ReplaceAll(text, nil)
			break
		}
	}
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return text
	}
	return nonFinite.ReplaceAllFunc(text, func(m []byte) []byte {
		switch m[0] {
		case 'N':
			return []byte("null")
		case 'I':
			return []byte("1e999")
		}
		return m
	})
}

type reader struct {
	grid  *grid.Grid
	index map[string]int // of each column
	// rows holds the row of each cell of each column. Gaps are filled only at the end, so that
	// a table of many rare keys meets the limit on cells before it takes their memory.
	rows [][]int32
}

func (r *reader) endRow(line int) error {
	r.grid.Lines = append(r.grid.Lines, int32(line))
	return grid.CheckSize(r.grid.Len(), len(r.index))
}

// finish fills the gaps in the columns. A gap counts as a byte unpacked from the file, as it
// would in gzipped CSV.
func (r *reader) finish(size int) (*grid.Grid, error) {
	g := r.grid
	if grid.CheckBytes(int64(size), int64(g.Len()*len(g.Columns))) != nil {
		return nil, fmt.Errorf("the rows have %d different keys, which make a table past the limit of %d times "+
			"the file's size; keep the keys that many rows have", len(g.Columns), grid.MaxExpansion)
	}
	gaps := g.Len() * len(g.Columns)
	for _, c := range g.Columns {
		gaps -= c.Len()
	}
	if err := grid.CheckMemory(grid.TypedCellBytes * float64(gaps)); err != nil {
		return nil, err
	}
	grid.Each(len(g.Columns), func(j int) {
		sparse := g.Columns[j]
		if sparse.Len() == g.Len() {
			return
		}
		full := new(column.Column)
		next := 0
		for i := range g.Len() {
			var cell column.Cell
			if next < sparse.Len() && int(r.rows[j][next]) == i {
				cell = sparse.Cell(next)
				next++
			}
			full.Add(cell)
		}
		g.Columns[j] = full
	})
	return g, nil
}

// object adds the members of the next object to the open row.
func (r *reader) object(in *json.Decoder, prefix string, depth int) error {
	if open, err := in.Token(); err != nil {
		return err
	} else if open != json.Delim('{') {
		return errors.New(`the row is not an object; write each as {"column": value, …}`)
	}
	var value json.RawMessage
	for in.More() {
		key, err := in.Token()
		if err != nil {
			return err
		}
		if err := in.Decode(&value); err != nil {
			return err
		}
		name, _ := key.(string)
		if err := r.member(prefix+name, value, depth); err != nil {
			return err
		}
	}
	_, err := in.Token()
	return err
}

// member adds a value to the open row, spread over columns if it is an object.
func (r *reader) member(name string, value []byte, depth int) error {
	if value[0] == '{' && depth < maxDepth {
		return r.object(json.NewDecoder(bytes.NewReader(value)), name+".", depth+1)
	}
	return r.add(name, value)
}

func (r *reader) add(name string, value []byte) error {
	j, known := r.index[name]
	if !known {
		j = len(r.index)
		r.index[name] = j
		r.grid.Names = append(r.grid.Names, name)
		r.grid.Columns = append(r.grid.Columns, new(column.Column))
		r.rows = append(r.rows, nil)
		if err := grid.CheckSize(r.grid.Len()+1, j+1); err != nil {
			return err
		}
	}
	c := r.grid.Columns[j]
	switch {
	case known && int(r.rows[j][c.Len()-1]) == r.grid.Len():
		return fmt.Errorf("the key %.60q comes twice; keep one", name)
	case len(value) > grid.MaxRowBytes:
		return fmt.Errorf("the value of %.60q is longer than the limit of %d MiB; shorten it",
			name, grid.MaxRowBytes>>20)
	}
	cell := column.Cell{Text: string(value), Kind: column.Number}
	switch value[0] {
	case '"':
		cell.Kind = column.Text
		if err := json.Unmarshal(value, &cell.Text); err != nil {
			return err
		}
	case 'n':
		cell = column.Cell{Kind: column.Null}
	case 't', 'f':
		cell.Kind = column.Bool
	case '[', '{':
		cell.Kind = column.JSON
	}
	c.Add(cell)
	r.rows[j] = append(r.rows[j], int32(r.grid.Len()))
	return nil
}

// Write writes each row of g as an object on a line.
func Write(w io.Writer, g *grid.Grid) error {
	keys := make([]string, len(g.Names))
	for j, name := range g.Names {
		keys[j] = column.Cell{Text: name}.JSON() + ":"
	}
	var row []byte
	for i := range g.Len() {
		row = append(row[:0], '{')
		for j, c := range g.Columns {
			row = append(append(append(row, keys[j]...), c.Cell(i).JSON()...), ',')
		}
		row[len(row)-1] = '}'
		if _, err := w.Write(append(row, '\n')); err != nil {
			return err
		}
	}
	return nil
}
