package grid

import (
	"context"
	"io"
)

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

// A SheetError says that a workbook has no sheet of the name asked for.
type SheetError struct{ Sheets []string }

func (*SheetError) Error() string { return "no such sheet" }
