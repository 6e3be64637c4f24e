// Package xlsx lets package table read and write Excel workbooks. Import it for that
// effect alone:
//
//	import _ "github.com/rml-notebooks/robustml/rml/table/xlsx"
//
// A cell is read as its value and not as it is shown, except for dates, and numbers
// shown with leading zeros. Formulas give their saved results and are never run.
package xlsx

import "github.com/rml-notebooks/robustml/rml/table/internal/grid"

// Format is the extension of this format's files. A notebook's kernel keeps only one
// blank import, so a cell that needs this package and another links them by naming it.
const Format = "xlsx"

func init() { grid.Formats[Format] = grid.Format{Read: read, Write: write, Fits: fits} }
