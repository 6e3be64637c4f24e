// Package parquet lets package table read and write Parquet files. Import it for that
// effect alone:
//
//	import _ "github.com/rml-notebooks/robustml/rml/table/parquet"
//
// The fields of a struct become columns such as "size.width", and a list becomes JSON.
package parquet

import "github.com/rml-notebooks/robustml/rml/table/internal/grid"

func init() { grid.Formats["parquet"] = grid.Format{Read: read, Write: write} }
