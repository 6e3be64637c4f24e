package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/rml/table/internal/delimited"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
	"github.com/rml-notebooks/robustml/rml/table/internal/jsonl"
)

// Options override the guesses about how a file is written. The zero value guesses
// everything.
type Options struct {
	// Sheet names a workbook's sheet. By default it is the first that holds a table.
	Sheet string
	// Encoding is a name such as "windows-1251" or "shift_jis". By default text is
	// UTF-8 or UTF-16, and lines that are neither are Windows-1252.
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
func Read(ctx context.Context, path string, o Options) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("table: %w", err)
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
	var whole *io.SectionReader
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.IsDir() {
			return nil, refuse("%s is a folder; name a file in it", quote(f.Name()))
		} else if at, _ := f.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() {
			t.file, whole = info, io.NewSectionReader(f, at, info.Size()-at)
			t.path, _ = filepath.Abs(f.Name())
		}
	}
	if whole == nil { // it may be a terminal or a pipe, where a read can wait for ever
		stream, feed := io.Pipe()
		defer stream.Close() //nolint:errcheck // Closing a pipe cannot fail.
		defer context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })()
		go func(r io.Reader) {
			_, err := io.Copy(feed, r)
			feed.CloseWithError(err)
		}(r)
		r = stream
	}
	g, err := t.decode(ctx, r, whole)
	if err == nil {
		t, err = t.arrange(g)
	}
	if err != nil {
		return nil, explain(ctx, err)
	}
	return t, nil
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
		return fmt.Errorf("table: %w", err)
	}
	if syntax, ok := errors.AsType[*delimited.SyntaxError](err); ok {
		return &Error{Notice{Line: syntax.Line, Text: syntax.Text}}
	}
	if sheet, ok := errors.AsType[*grid.SheetError](err); ok {
		return refuse("the workbook has no such sheet; its sheets are %s", list(sheet.Sheets, 20))
	}
	return refuse("%v", err)
}

// signatures gives the first bytes of binary files: of a format that may have been
// imported, or of one that is refused.
var signatures = []struct{ magic, format, refusal string }{
	{magic: "PK\x03\x04", format: "xlsx"},
	{magic: "PAR1\x15", format: "parquet"},
	{magic: "\xd0\xcf\x11\xe0", refusal: "an old .xls workbook, or one with a password; save it as a plain .xlsx"},
	{magic: "\x28\xb5\x2f\xfd", refusal: "compressed with zstd; unpack it first"},
	{magic: "\xfd7zXZ", refusal: "compressed with xz; unpack it first"},
	{magic: "BZh91AY", refusal: "compressed with bzip2; unpack it first"},
	{magic: "\x1f\x8b", refusal: "compressed twice; unpack it first"},
	{magic: "ARROW1", refusal: "in Arrow's Feather format; save it as Parquet"},
	{magic: "%PDF-", refusal: "a PDF; export its table as CSV"},
	{magic: "<!DOCTYPE", refusal: "a web page; download the table itself"},
	{magic: "<!doctype", refusal: "a web page; download the table itself"},
	{magic: "<html", refusal: "a web page; download the table itself"},
	{magic: "<?xml", refusal: "XML; export its table as CSV"},
}

// decode returns the cells in r. If r is a file, whole is its content.
func (t *Table) decode(ctx context.Context, r io.Reader, whole *io.SectionReader) (*grid.Grid, error) {
	var size int64
	if whole != nil {
		size = whole.Size()
	}
	if err := grid.CheckBytes(size, size); err != nil {
		return nil, err
	}
	packed := &meter{r: r}
	in := bufio.NewReaderSize(packed, delimited.SniffBytes)
	head, err := peek(in)
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(in); err != nil {
			return nil, damagedGzip(err)
		}
		in, whole, size = bufio.NewReaderSize(&meter{r: unpacked, packed: packed}, delimited.SniffBytes), nil, 0
		head, err = peek(in)
	}
	if err != nil {
		return nil, err
	}
	for _, s := range signatures {
		switch {
		case !bytes.HasPrefix(head, []byte(s.magic)):
		case s.refusal != "":
			return nil, refuse("the file is %s", s.refusal)
		default:
			return t.decodeBinary(ctx, s.format, in, whole)
		}
	}
	return t.decodeText(ctx, in, size)
}

// peek returns the start of a stream, and leaves it to be read.
func peek(in *bufio.Reader) ([]byte, error) {
	head, err := in.Peek(in.Size())
	if err == io.EOF {
		err = nil
	}
	return head, err
}

func (t *Table) decodeBinary(ctx context.Context, name string, r io.Reader, whole *io.SectionReader) (*grid.Grid, error) {
	format, err := imported(name)
	if err != nil {
		return nil, err
	}
	if whole == nil {
		content, err := io.ReadAll(r)
		if err != nil {
			return nil, err
		}
		whole = io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	}
	return format.Read(ctx, whole, t.options.Sheet)
}

func imported(name string) (grid.Format, error) {
	format, ok := grid.Formats[name]
	if !ok {
		return format, refuse(`%[1]s files need another package; add: import _ "github.com/rml-notebooks/robustml/rml/table/%[1]s"`, name)
	}
	return format, nil
}

func (t *Table) decodeText(ctx context.Context, raw *bufio.Reader, size int64) (*grid.Grid, error) {
	in, err := t.toUTF8(raw)
	if err != nil {
		return nil, err
	}
	head, err := peek(in)
	if err != nil {
		return nil, err
	}
	if isBinary(head) {
		return nil, refuse("the file is not text, nor a workbook or Parquet; save it as CSV")
	}
	var mended mender
	defer func() { t.noteMended(&mended) }()
	if jsonl.Sniff(head) {
		text, err := io.ReadAll(in)
		if err != nil {
			return nil, err
		}
		return jsonl.Read(ctx, mended.mend(text))
	}
	hinted, n := delimited.Hint(head)
	switch t.delimiter = byte(t.options.Delimiter); {
	case t.delimiter != 0:
	case n > 0:
		t.delimiter = hinted
	default:
		t.delimiter = delimited.Sniff(head)
	}
	_, _ = in.Discard(n) // they were just peeked at
	return delimited.Reader{Delimiter: t.delimiter, Size: size, Mend: mended.mend}.Read(ctx, in)
}

// A meter stops a stream that is too long.
type meter struct {
	r      io.Reader
	n      int64
	packed *meter // what r unpacks, if anything
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	m.n += int64(n)
	packed := m.n
	if m.packed != nil {
		if packed = m.packed.n; err != nil && err != io.EOF {
			return n, damagedGzip(err)
		}
	}
	if err := grid.CheckBytes(packed, m.n); err != nil {
		return n, err
	}
	return n, err
}

func damagedGzip(err error) error {
	return fmt.Errorf("the gzip file cannot be unpacked (%w); see whether it was cut short", err)
}
