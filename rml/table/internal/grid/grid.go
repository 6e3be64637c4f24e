// Package grid holds the cells of a file as they were written, and the list of
// formats that read and write them.
package grid

import "fmt"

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
	Columns []*Column // all of one length
	Lines   []int32   // where each row starts in the file, from 1
	// Names is set if the format names its columns. Otherwise a row may do so.
	Names []string
	// Widths is how many cells each row of delimited text has.
	Widths []int32
	// Sheets lists a workbook's sheets that hold anything, the one read first.
	Sheets []string
	// Uncomputed is the first line with a formula whose result was not saved.
	Uncomputed int
}

// Len returns the number of rows.
func (g *Grid) Len() int { return len(g.Lines) }

// Column returns column j. It first adds empty columns up to it, if need be.
func (g *Grid) Column(j int) *Column {
	for len(g.Columns) <= j {
		c := new(Column)
		c.pad(g.Len())
		g.Columns = append(g.Columns, c)
	}
	return g.Columns[j]
}

// EndRow closes a row whose cells have been added to their columns.
func (g *Grid) EndRow(line int) {
	g.Lines = append(g.Lines, int32(line))
	for _, c := range g.Columns {
		c.pad(g.Len())
	}
}

// DropRow takes back the cells of a row that has not been closed.
func (g *Grid) DropRow() {
	for _, c := range g.Columns {
		c.words, c.forms = c.words[:g.Len()], c.forms[:g.Len()]
	}
}

// Reserve makes room for the given number of rows.
func (g *Grid) Reserve(rows int) {
	for _, c := range g.Columns {
		c.reserve(rows)
	}
	g.Lines = append(make([]int32, 0, max(rows, g.Len())), g.Lines...)
	g.Widths = append(make([]int32, 0, max(rows, g.Len())), g.Widths...)
}

// Take moves the rows of an untyped grid to the end of g, and adds offset to their
// lines. The emptied grid can be filled again.
func (g *Grid) Take(from *Grid, offset int) {
	for j, c := range from.Columns {
		g.Column(j).take(c)
	}
	for _, line := range from.Lines {
		g.Lines = append(g.Lines, line+int32(offset))
	}
	for _, c := range g.Columns {
		c.pad(g.Len())
	}
	g.Widths = append(g.Widths, from.Widths...)
	from.Lines, from.Widths = from.Lines[:0], from.Widths[:0]
}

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
		return fmt.Errorf("the file unpacks to more than the limit of %d times its size; if it is sound, save it as plain CSV", MaxExpansion)
	}
	return nil
}
