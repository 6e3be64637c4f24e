// Package parquet lets package table read and write Parquet files. Import it for that
// effect alone:
//
//	import _ "github.com/rml-notebooks/robustml/rml/table/parquet"
//
// The fields of a struct become columns such as "size.width", and a list becomes JSON.
//
// A table that was read from Parquet is written with the types that it came with, pandas'
// index and categories among them. A column with a changed cell gets a type that suits its
// cells, as do all columns of a folder whose parts differ in their types.
package parquet

import "github.com/rml-notebooks/robustml/rml/table/internal/grid"

// Format is the extension of this format's files. A notebook's kernel keeps only one
// blank import, so a cell that needs this package and another links them by naming it.
const Format = "parquet"

func init() { grid.Formats[Format] = grid.Format{Read: read, Write: write} }
