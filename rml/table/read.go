package table

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/table/internal/delimited"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
	"github.com/rml-notebooks/robustml/rml/table/internal/jsonl"
)

// Options override the guesses about how a file is written. The zero value guesses
// everything.
type Options struct {
	// Sheet names a workbook's sheet. By default it is the first that holds a table.
	Sheet string
	// Encoding is a name such as "windows-1251" or "shift_jis". By default text is UTF-8, or
	// UTF-16 or UTF-32 if it is marked so. Any other is read as Windows-1252, with a warning.
	Encoding string
	// Delimiter parts the cells of a row: ',', ';', '\t', '|' or ' ', for instance.
	Delimiter rune
	// Decimal is the decimal mark, '.' or ','. It settles numbers such as 1,234.
	Decimal rune
	// Dates settles dates such as 01/02/2024.
	Dates DateOrder
	// Header is the line that names the columns, from 1.
	Header int
	// NoHeader says that no line names the columns.
	NoHeader bool
	// AllRows keeps rows that look like units, totals, notes or the header again.
	AllRows bool
	// Like is the style of the table that a model learned from. It settles what these options
	// and the file leave open.
	Like *Style
}

// A DateOrder says whether a date starts with its day or its month.
type DateOrder int

// The orders.
const (
	DayFirst   DateOrder = iota + 1 // 31/01/2024
	MonthFirst                      // 01/31/2024
)

func (o Options) check() error {
	switch {
	case o.Delimiter != 0 && !delimited.Valid(o.Delimiter):
		return refuse("%q cannot be a delimiter; use a comma, a semicolon, a tab, a bar or the like", o.Delimiter)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return refuse("%q cannot be a decimal mark; use a point or a comma", o.Decimal)
	case o.Dates < 0 || o.Dates > MonthFirst:
		return refuse("unknown order of dates %d; use table.DayFirst or table.MonthFirst", o.Dates)
	case o.Header < 0:
		return refuse("the header cannot be line %d; lines count from 1", o.Header)
	case o.Header > 0 && o.NoHeader:
		return refuse("a header line is given, and also that there is no header; choose one")
	}
	return nil
}

// Read reads the table in a file. Its content tells the format, not its name.
//
// The path may be a folder of Parquet files, or of files named like part-00000, that have
// the same columns. Folders in it named key=value give a column each. Names that start
// with a dot or an underscore are passed over.
func Read(ctx context.Context, path string, o Options) (*Table, error) {
	trail.Add(trail.Read, path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return readFolder(ctx, path, o)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, prefixed(err)
	}
	defer f.Close() //nolint:errcheck // It was only read.
	return Decode(ctx, f, o)
}

// Decode is like [Read], for a stream such as standard input. If it returns an
// error, a read of r may still be waiting.
func Decode(ctx context.Context, r io.Reader, o Options) (*Table, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	t := &Table{origin: origin{options: o}}
	file, err := t.open(ctx, r)
	if err != nil {
		return nil, explain(ctx, err)
	}
	return t.read(ctx, file)
}

// open returns what is left of r: in place if it is a file, or else in memory.
func (t *Table) open(ctx context.Context, r io.Reader) (*io.SectionReader, error) {
	if f, ok := r.(*os.File); ok {
		info, err := f.Stat()
		if err == nil && info.IsDir() {
			return nil, refuse("%s is a folder; name a file in it", quote(f.Name()))
		}
		if err == nil && info.Mode().IsRegular() {
			t.file = info
			t.path, _ = filepath.Abs(f.Name())
			at, _ := f.Seek(0, io.SeekCurrent)
			return io.NewSectionReader(f, at, info.Size()-at), grid.CheckBytes(info.Size(), info.Size())
		}
	}
	// It may be a terminal or a pipe, where a read can wait for ever.
	stream, feed := io.Pipe()
	defer stream.Close() //nolint:errcheck // Closing a pipe cannot fail.
	defer context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.Copy(feed, r)
		feed.CloseWithError(err)
	}()
	return load(stream, func(size int64) error { return grid.CheckBytes(size, size) })
}

// load reads r into memory, for as long as check allows its size.
func load(r io.Reader, check func(size int64) error) (*io.SectionReader, error) {
	const step = 1 << 20
	var content bytes.Buffer
	for {
		_, err := io.CopyN(&content, r, step)
		err = cmp.Or(check(int64(content.Len())), err)
		if err == nil && content.Available() < 2*step { // the buffer is about to double
			err = grid.CheckMemory(2 * float64(content.Cap()))
		}
		if errors.Is(err, io.EOF) {
			return io.NewSectionReader(bytes.NewReader(content.Bytes()), 0, int64(content.Len())), nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func gunzip(ctx context.Context, file *io.SectionReader) (*io.SectionReader, error) {
	var stopped error
	unpacked, err := gzip.NewReader(file)
	var content *io.SectionReader
	if err == nil {
		content, err = load(unpacked, func(size int64) error {
			packed, _ := file.Seek(0, io.SeekCurrent)
			stopped = cmp.Or(ctx.Err(), grid.CheckBytes(packed, size))
			return stopped
		})
	}
	if err != nil && stopped == nil && !errors.Is(err, grid.ErrMemory) {
		return nil, fmt.Errorf("the gzip file cannot be unpacked (%w); see whether it was cut short", err)
	}
	return content, err
}

// explain makes an [*Error] of a fault in a file's content.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return prefixed(err)
	}
	if fault, ok := errors.AsType[*grid.LineError](err); ok {
		return &Error{Notice{Line: fault.Line, Text: fault.Text}}
	}
	if sheet, ok := errors.AsType[*grid.SheetError](err); ok {
		return refuse("the workbook has no such sheet; its sheets are %s", list(sheet.Sheets, 20))
	}
	return refuse("%v", err)
}

// decode returns the cells of a file, in the format that its first bytes show.
func (t *Table) decode(ctx context.Context, file *io.SectionReader) (*grid.Grid, error) {
	head := magic(file)
	if bytes.HasPrefix(head, []byte(gzipMagic)) {
		var err error
		file, err = gunzip(ctx, file)
		if err != nil {
			return nil, err
		}
		head = magic(file)
	}
	name, err := binaryFormat(file, head)
	if err != nil {
		return nil, err
	}
	if name != "" {
		format, err := imported(name)
		if err != nil {
			return nil, err
		}
		return format.Read(ctx, file, t.options.Sheet)
	}
	text, err := t.toUTF8(file, head)
	if err != nil {
		return nil, err
	}
	g, err := t.decodeText(ctx, bufio.NewReaderSize(text(), delimited.SniffBytes), file.Size())
	escape, found := errors.AsType[delimited.EscapeError](err)
	if !found {
		return g, err
	}
	t.note(escape.Line, nil, "within quotes, a backslash is taken to escape a quote or another backslash")
	unescaped := delimited.Unescape(text(), t.delimiter)
	return t.decodeText(ctx, bufio.NewReaderSize(unescaped, delimited.SniffBytes), file.Size())
}

func imported(name string) (grid.Format, error) {
	const folder = "github.com/rml-notebooks/robustml/rml/table/"
	format, ok := grid.Formats[name]
	if !ok {
		return format, refuse("%s files need another package; add: import _ %q", name, folder+name)
	}
	return format, nil
}

func (t *Table) decodeText(ctx context.Context, in *bufio.Reader, size int64) (*grid.Grid, error) {
	head, err := in.Peek(in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if isBinary(head) {
		return nil, &Error{Notice{
			Text:  "the file is not text, nor a workbook or Parquet; save it as CSV",
			Fixes: []Fix{{"encoding", "utf-16le", "reads it if it is UTF-16 with no byte-order mark"}},
		}}
	}
	if err := checkText(head); err != nil && t.options.Delimiter == 0 {
		return nil, err
	}
	if jsonl.Sniff(head) {
		const copies = 4 // the text as it is read, and then its cells
		if err := grid.CheckMemory(copies * float64(size)); err != nil {
			return nil, err
		}
		text, err := io.ReadAll(in)
		if err != nil {
			return nil, err
		}
		return jsonl.Read(ctx, text)
	}
	hinted, n := delimited.Hint(head)
	t.delimiter = cmp.Or(t.options.Delimiter, hinted, t.delimiter)
	if t.delimiter == 0 {
		t.delimiter = delimited.Sniff(ctx, head)
	}
	_, _ = in.Discard(n) // they were just peeked at
	return delimited.Read(ctx, in, size, t.delimiter)
}
