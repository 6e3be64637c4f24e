package grid

import "errors"

// ErrEntries is in the error for a review whose entries cannot all be brought into its table.
var ErrEntries = errors.New("the entries cannot be merged")

// Key names the column that ties the rows of a review's lists to those of its table, however
// either is sorted.
const Key = "rml_row"

// A Review is what a workbook holds beside a table whose labels are to be checked. Its grids
// have names and types.
type Review struct {
	// Suspects and Sample are the lists of rows to check. Each has some of the cells of Copy.
	Suspects, Sample *Grid
	// Copy has every column of the table and of the lists, for the rows that are listed. A cell
	// of a list that comes back unlike its copy is an entry of the user's.
	Copy    *Grid
	Entry   string   // the name of the column for the true labels
	Notes   []string // the names of the columns that are the user's remarks, and no features
	Classes []string // none if the label is a number
	Guide   []string // paragraphs
}
