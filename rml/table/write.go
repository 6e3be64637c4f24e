package table

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/output"
	"github.com/rml-notebooks/robustml/rml/table/internal/delimited"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
	"github.com/rml-notebooks/robustml/rml/table/internal/jsonl"
)

// WriteOptions are the options of [Table.Write].
type WriteOptions struct {
	// Overwrite allows an existing file to be replaced, unless the table was read
	// from it.
	Overwrite bool
	// Review makes a workbook ready for its labels to be checked. Other formats hold the table alone.
	Review *Review
}

// Write writes the table in the format of the path's extension: .csv, .tsv or .jsonl,
// any of those with .gz after it, .xlsx or .parquet. The file appears whole or not at
// all.
func (t *Table) Write(ctx context.Context, path string, o WriteOptions) error {
	if err := t.CheckWrite(path, o); err != nil {
		return err
	}
	encode := func(w io.Writer) error { return t.encode(ctx, w, extension(path)) }
	if o.Review != nil && extension(path) == "xlsx" {
		if err := t.checkEntries(ctx, path); err != nil {
			return err
		}
		encode = func(w io.Writer) error { return t.writeReview(ctx, w, *o.Review) }
	}
	err := output.Stream(path, func(w io.Writer) error {
		if err := encode(w); err != nil {
			return err
		}
		return t.checkTarget(path, o) // a file may have appeared meanwhile
	})
	return prefixed(err)
}

// CheckWrite returns the error that [Table.Write] would find in the path, so that
// long work need not be done in vain.
func (t *Table) CheckWrite(path string, o WriteOptions) error {
	_, unknown := t.encoder(extension(path))
	return prefixed(cmp.Or(t.checkTarget(path, o), unknown, output.Check(path)))
}

// checkTarget refuses a path that leads to something which must not be replaced.
func (t *Table) checkTarget(path string, o WriteOptions) error {
	if t.holds(path) {
		return refuse("%q is in the folder that was read, and would become a part of it; choose another", path)
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case t.file != nil && os.SameFile(info, t.file), t.path != "" && sameFile(info, t.path):
		return refuse("%q is the file that was read, which is never overwritten; choose another name", path)
	case !info.Mode().IsRegular():
		return refuse("%q is not a plain file; choose another name", path)
	case !o.Overwrite:
		text := fmt.Sprintf("%q already exists; choose another name", path)
		return &Error{Notice{Text: text, Fixes: []Fix{{"overwrite", "", "replaces it"}}}}
	}
	return nil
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
	return prefixed(t.encode(ctx, w, format))
}

func (t *Table) encode(ctx context.Context, w io.Writer, format string) error {
	encode, err := t.encoder(format)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(stoppable{ctx, w}, 1<<16)
	if err := encode(out); err != nil {
		return err
	}
	return out.Flush()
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
			if err := f.Fits(t.Len(), len(t.columns)); err != nil {
				return nil, refuse("%v", err)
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
	return nil, refuse("unknown format %s; end the name in .csv, .tsv, .jsonl, .csv.gz, .xlsx or .parquet",
		quote(format))
}

func (t *Table) writeDelimited(w io.Writer, delimiter rune) error {
	if t.marked && slices.ContainsFunc(t.columns, beyondASCII) { // without the mark, Excel would garble accents
		if _, err := io.WriteString(w, byteOrderMark); err != nil {
			return err
		}
	}
	g := &grid.Grid{Lines: t.lines, Names: t.headers(), Columns: t.portable(delimiter)}
	return delimited.Write(w, g, delimiter)
}

// portable returns the columns as they must be written to mean the same with the given delimiter,
// if any, and no options. They stay as they are if that is how they were read.
func (t *Table) portable(delimiter rune) []*column.Column {
	all := t.reading()
	needsComma := func(c *column.Column) bool { return all.Reader(c).Comma }
	optionless := t.options.Decimal == 0 && t.options.Dates == 0
	if delimiter != 0 && delimiter == t.delimiter && optionless && !slices.ContainsFunc(t.columns, needsComma) {
		return t.columns
	}
	columns := make([]*column.Column, len(t.columns))
	grid.Each(len(columns), func(j int) { columns[j] = all.Reader(t.columns[j]).Portable() })
	return columns
}

func beyondASCII(c *column.Column) bool {
	beyond := func(r rune) bool { return r > unicode.MaxASCII }
	for i := range c.Len() {
		if strings.ContainsFunc(c.Text(i), beyond) {
			return true
		}
	}
	return strings.ContainsFunc(c.Header, beyond)
}

// headers returns the names as they were written, or ours if the file had none.
func (t *Table) headers() []string {
	headers := t.Names()
	for j, c := range t.columns {
		if !t.headless {
			headers[j] = c.Header
		}
	}
	return headers
}

// typed returns the cells with a type for each. A format whose names may be empty
// or repeat gets the headers as they were.
func (t *Table) typed(headers bool) *grid.Grid {
	all := t.reading()
	g := &grid.Grid{Lines: t.lines, Names: t.Names(), Columns: make([]*column.Column, len(t.columns))}
	g.Sources = t.sources
	if headers {
		g.Names = t.headers()
	}
	grid.Each(len(t.columns), func(j int) { g.Columns[j] = typedCells(all.Reader(t.columns[j])) })
	return g
}

// typedCells makes numbers of a column of plain numbers, and text of any other.
func typedCells(r *column.Reader) *column.Column {
	numbers := lossless(r) && r.Unit == ""
	typed := r.Empty()
	for i := range r.Len() {
		cell := r.Cell(i)
		switch {
		case cell.Kind == column.Text:
			cell.Text = r.PortableText(i)
		case cell.Kind != column.Untyped:
		case cell.Text == "":
			cell.Kind = column.Null
		case !numbers:
			cell = column.Cell{Text: r.PortableText(i), Kind: column.Text}
		default:
			cell = respell(r.PortableText(i), r.Value(i))
		}
		typed.Add(cell)
	}
	return typed
}

// respell returns the cell for a number, which may be missing or written in some local way.
// It is text if it has more digits than its value v keeps.
func respell(text string, v float64) column.Cell {
	if math.IsNaN(v) {
		return column.Cell{Text: text, Kind: column.Null}
	}
	tidy := column.Cell{Text: column.Clean(text), Kind: column.Number}
	if literal, _ := strconv.ParseFloat(tidy.Text, 64); tidy.Valid() && literal == v {
		return tidy
	}
	if math.Abs(v) >= 1e15 && !math.IsInf(v, 0) && !strings.ContainsAny(text, "eE") {
		return column.Cell{Text: text, Kind: column.Text}
	}
	return column.FloatCell(v, 64)
}
