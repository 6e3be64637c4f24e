// Package grid holds the cells of a file as they were written, and the list of
// formats that read and write them.
package grid

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

// Limits on a file. Package table documents them.
const (
	MaxRows      = 20_000_000
	MaxColumns   = 50_000
	MaxCells     = 250_000_000
	MaxBytes     = 4 << 30
	MaxRowBytes  = 16 << 20
	MaxExpansion = 250      // of a compressed file,
	SmallBytes   = 64 << 20 // once it has unpacked to this much
)

// A Grid is the rows of a file that are not empty, titles and totals among them.
type Grid struct {
	Columns []*column.Column // all of one length
	Lines   []int32          // where each row starts in the file, from 1
	// Names is set if the format names its columns. Otherwise a row may do so.
	Names []string
	// Widths is how many cells each row of delimited text has.
	Widths []int32
	// Sheets lists a workbook's sheets that hold anything, the one read first.
	Sheets []string
	// Sources holds the Parquet files that the rows were read from, so that columns can be
	// written back with their own types. Lines then count their rows, and only rise.
	Sources [][]byte
	// Warnings tell of what may have been misread.
	Warnings []LineError
	// Notes names the columns that a review's workbook knows to be remarks, and no features.
	Notes []string
	// Review, if set, is written beside the table in a workbook.
	Review *Review
}

// Len returns the number of rows.
func (g *Grid) Len() int { return len(g.Lines) }

// Column returns column j. It first adds empty columns up to it, if need be.
func (g *Grid) Column(j int) *column.Column {
	for len(g.Columns) <= j {
		c := new(column.Column)
		g.pad(c)
		g.Columns = append(g.Columns, c)
	}
	return g.Columns[j]
}

// EndRow closes a row whose cells have been added to their columns.
func (g *Grid) EndRow(line int) {
	g.Lines = append(g.Lines, int32(line))
	for _, c := range g.Columns {
		g.pad(c)
	}
}

func (g *Grid) pad(c *column.Column) {
	for c.Len() < g.Len() {
		c.Add(column.Cell{})
	}
}

// Reserve makes room for the grid to grow to about some times its size.
func (g *Grid) Reserve(times float64) error {
	const spare = 1.2 // since to outgrow the room is to copy everything
	times = min(spare*times, MaxCells/float64(g.Len()*len(g.Columns)))
	size := 0
	for _, c := range g.Columns {
		size += c.Size()
	}
	if err := CheckMemory(times * float64(size)); err != nil {
		return err
	}
	for _, c := range g.Columns {
		c.Reserve(times)
	}
	return nil
}

// Warn adds a warning about a line.
func (g *Grid) Warn(line int, text string) { g.Warnings = append(g.Warnings, LineError{line, text}) }

// A LineError is a fault on one line of a file.
type LineError struct {
	Line int
	Text string
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Text) }

// A SheetError says that a workbook has no sheet of the name asked for.
type SheetError struct{ Sheets []string }

func (*SheetError) Error() string { return "no such sheet" }

// A Format reads and writes one kind of binary file.
type Format struct {
	// Read returns the cells of a file. Only workbooks have a use for sheet.
	Read func(ctx context.Context, file *io.SectionReader, sheet string) (*Grid, error)
	// Write writes a grid that has names, and whose cells all have types.
	Write func(w io.Writer, g *Grid) error
	// Fits, if set, refuses a table that is too large for the format.
	Fits func(rows, columns int) error
}

// Formats holds the formats that the program has imported, by file extension. It
// changes only while packages are initialised.
var Formats = map[string]Format{}

// CheckSize refuses a table that is past the limits.
func CheckSize(rows, columns int) error {
	switch {
	case columns > MaxColumns:
		return fmt.Errorf("the table has more than the limit of %d columns; keep those that matter", MaxColumns)
	case rows > MaxRows+1: // one may be the header
		return fmt.Errorf("the table has more than the limit of %d rows; take a sample", MaxRows)
	case rows*columns > MaxCells:
		return fmt.Errorf("the table has more than the limit of %d cells; take a sample, or fewer columns", MaxCells)
	}
	return nil
}

// CheckBytes refuses a file whose packed bytes unpack to more than the limits allow.
func CheckBytes(packed, unpacked int64) error {
	switch {
	case unpacked > MaxBytes:
		return fmt.Errorf("the file holds more than the limit of %d GiB; take a sample", MaxBytes>>30)
	case unpacked > SmallBytes && unpacked/MaxExpansion > packed:
		return fmt.Errorf("the file unpacks to more than the limit of %d times its size; "+
			"if it is sound, save it as plain CSV", MaxExpansion)
	}
	return nil
}

// TypedCellBytes is about what a cell of a workbook, JSON or Parquet takes, besides its text.
const TypedCellBytes = 18

// ErrMemory is in the error of [CheckMemory].
var ErrMemory = errors.New("the table is too large to hold")

// CheckMemory refuses a table that needs more bytes than there is room for.
func CheckMemory(bytes float64) error {
	if err := memory.Check(bytes); err != nil {
		return fmt.Errorf("%w: %w; take a sample, or fewer columns", ErrMemory, err)
	}
	return nil
}

// Each calls do(0) to do(n-1), on all cores.
func Each(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := next.Add(1); i <= int64(n); i = next.Add(1) {
				do(int(i - 1))
			}
		})
	}
	workers.Wait()
}
