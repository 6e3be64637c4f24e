// Package parquet lets package table read and write Parquet files. Import it for that
// effect alone:
//
//	import _ "github.com/rml-notebooks/robustml/rml/table/parquet"
//
// The fields of a struct become columns such as "size.width", and a list becomes JSON.
package parquet

import "github.com/rml-notebooks/robustml/rml/table/internal/grid"

// Format is the extension of this format's files. A notebook's kernel keeps only one
// blank import, so a cell that needs this package and another links them by naming it.
const Format = "parquet"

func init() { grid.Formats[Format] = grid.Format{Read: read, Write: write} }
