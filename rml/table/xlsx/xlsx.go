// Package xlsx lets package table read and write Excel workbooks. Import it for that
// effect alone:
//
//	import _ "github.com/rml-notebooks/robustml/rml/table/xlsx"
//
// A cell is read as its value and not as it is shown, except for dates, and numbers
// shown with leading zeros. Formulas give their saved results and are never run.
package xlsx

import "github.com/rml-notebooks/robustml/rml/table/internal/grid"

func init() { grid.Formats["xlsx"] = grid.Format{Read: read, Write: write, Fits: fits} }
