package table

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
	"github.com/rml-notebooks/robustml/rml/table/internal/delimited"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
	"github.com/rml-notebooks/robustml/rml/table/internal/jsonl"
	"github.com/rml-notebooks/robustml/rml/table/internal/notation"
)

// WriteOptions are the options of [Table.Write].
type WriteOptions struct {
	// Overwrite allows an existing file to be replaced, unless the table was read
	// from it.
	Overwrite bool
}

// Write writes the table in the format of the path's extension: .csv, .tsv or .jsonl,
// any of those with .gz after it, .xlsx or .parquet. The file appears whole or not at
// all.
func (t *Table) Write(ctx context.Context, path string, o WriteOptions) error {
	file, err := t.create(path, o)
	if err != nil {
		return err
	}
	defer file.Discard()
	// The draft goes at once, in case the program ends before the encoder has noticed.
	defer context.AfterFunc(ctx, func() { _ = os.Remove(file.Name()) })()
	if err := t.Encode(ctx, file, extension(path)); err != nil {
		return unwritable(path, err)
	}
	if _, err := t.target(path, o); err != nil { // a file may have appeared meanwhile
		return err
	}
	return unwritable(path, file.Commit())
}

// unwritable words a failure of the disk, which would otherwise name the draft.
func unwritable(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("table: cannot write %q (%w); name another file, or make room", path, failure.Err)
	}
	return err
}

// CheckWrite returns the error that [Table.Write] would find in the path, so that
// long work need not be done in vain.
func (t *Table) CheckWrite(path string, o WriteOptions) error {
	file, err := t.create(path, o)
	if err != nil {
		return err
	}
	file.Discard()
	return nil
}

func (t *Table) create(path string, o WriteOptions) (*atomicfile.Draft, error) {
	target, err := t.target(path, o)
	if err != nil {
		return nil, err
	}
	if _, err := t.encoder(extension(path)); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(target, 0o666)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("table: cannot write in the folder %q: %w", filepath.Dir(target), failure.Err)
	}
	return file, err
}

// target returns the file that a path leads to, if it may be written.
func (t *Table) target(path string, o WriteOptions) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", fmt.Errorf("table: %w", err)
	case t.file != nil && os.SameFile(info, t.file), t.path != "" && sameFile(info, t.path):
		return "", refuse("%q is the file that was read, which is never overwritten; choose another name", path)
	case !info.Mode().IsRegular():
		return "", refuse("%q is not a plain file; choose another name", path)
	case !o.Overwrite:
		return "", &Error{Notice{Text: fmt.Sprintf("%q already exists; choose another name", path), Fixes: []Fix{{"overwrite", "", "replaces it"}}}}
	}
	return filepath.EvalSymlinks(path)
}

func sameFile(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

// extension returns "csv" for a.CSV, and "csv.gz" for a.csv.gz or a.gz.
func extension(path string) string {
	stem, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	format := strings.TrimPrefix(filepath.Ext(stem), ".")
	if zipped && format == "" {
		format = "csv"
	}
	if zipped {
		format += ".gz"
	}
	return format
}

// Encode writes the table to a stream. The format is an extension that [Table.Write]
// knows, without the first dot.
func (t *Table) Encode(ctx context.Context, w io.Writer, format string) error {
	encode, err := t.encoder(format)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(stoppable{ctx, w}, 1<<16)
	if err = encode(out); err == nil {
		err = out.Flush()
	}
	if err != nil {
		return fmt.Errorf("table: %w", err)
	}
	return nil
}

// A stoppable writer fails once its context is done.
type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}

func (t *Table) encoder(format string) (func(io.Writer) error, error) {
	switch format {
	case "csv":
		return func(w io.Writer) error { return t.writeDelimited(w, ',') }, nil
	case "tsv", "tab":
		return func(w io.Writer) error { return t.writeDelimited(w, '\t') }, nil
	case "jsonl", "ndjson":
		return func(w io.Writer) error { return jsonl.Write(w, t.typed(false)) }, nil
	case "xlsx", "parquet":
		f, err := imported(format)
		if err == nil && f.Fits != nil {
			if err = f.Fits(t.Len(), len(t.columns)); err != nil {
				err = refuse("%v", err)
			}
		}
		return func(w io.Writer) error { return f.Write(w, t.typed(format == "xlsx")) }, err
	case "csv.gz", "tsv.gz", "tab.gz", "jsonl.gz", "ndjson.gz":
		encode, err := t.encoder(strings.TrimSuffix(format, ".gz"))
		return func(w io.Writer) error {
			zip := gzip.NewWriter(w)
			return errors.Join(encode(zip), zip.Close())
		}, err
	}
	return nil, refuse("unknown format %s; end the name in .csv, .tsv, .jsonl, .csv.gz, .xlsx or .parquet", quote(format))
}

func (t *Table) writeDelimited(w io.Writer, delimiter rune) error {
	g, ascii := &grid.Grid{Lines: t.lines, Names: t.headers()}, true
	for _, c := range t.columns {
		g.Columns = append(g.Columns, c.cells)
		ascii = ascii && (!t.marked || !strings.ContainsFunc(c.header+c.cells.Words(), func(r rune) bool { return r > unicode.MaxASCII }))
	}
	if !ascii { // without the mark, Excel would garble accents
		if _, err := io.WriteString(w, byteOrderMark); err != nil {
			return err
		}
	}
	return delimited.Write(w, g, delimiter)
}

// headers returns the names as they were written, or ours if the file had none.
func (t *Table) headers() []string {
	headers := t.Names()
	for j, c := range t.columns {
		if !t.headless {
			headers[j] = c.header
		}
	}
	return headers
}

// typed returns the cells with a type for each. A format whose names may be empty
// or repeat gets the headers as they were.
func (t *Table) typed(headers bool) *grid.Grid {
	g, all := &grid.Grid{Lines: t.lines, Names: t.Names(), Columns: make([]*grid.Column, len(t.columns))}, t.conventions()
	if headers {
		g.Names = t.headers()
	}
	each(len(t.columns), func(j int) { g.Columns[j] = all.typedCells(t.columns[j]) })
	return g
}

// typedCells makes numbers of a column of plain numbers, and text of any other.
func (all conventions) typedCells(c *column) *grid.Column {
	q, numbers := all.lossless(c)
	numbers = numbers && q.unit == ""
	typed := &grid.Column{FloatBits: c.cells.FloatBits}
	for i := range all.Len() {
		cell := c.cells.Cell(i)
		switch d, plain := c.cells.Decimal(i); {
		case cell.Kind != grid.Untyped:
		case cell.Text == "":
			cell.Kind = grid.Null
		case !numbers:
			cell.Kind = grid.Text
		case math.IsNaN(q.value(i)):
			cell.Kind = grid.Null
		case plain && d.Mark() != ',' && !d.Grouped():
			cell.Kind = grid.Number
		default:
			cell = respell(cell.Text, q.value(i))
		}
		typed.Add(cell)
	}
	return typed
}

// respell returns the cell for a number that is written in some local way. It is text
// if it has more digits than its value v keeps.
func respell(text string, v float64) grid.Cell {
	tidy := grid.Cell{Text: notation.Clean(text), Kind: grid.Number}
	if literal, _ := strconv.ParseFloat(tidy.Text, 64); tidy.Valid() && literal == v {
		return tidy
	}
	if math.Abs(v) >= 1e15 && !math.IsInf(v, 0) && !strings.ContainsAny(text, "eE") {
		return grid.Cell{Text: text, Kind: grid.Text}
	}
	return grid.FloatCell(v, 64)
}
