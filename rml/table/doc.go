// Package table reads tables as people save them, and writes them back with every
// cell as it was.
//
// [Read] takes CSV, TSV and JSON Lines, gzipped or not. Importing table/xlsx or
// table/parquet adds that format:
//
//	import _ "github.com/rml-notebooks/robustml/rml/table/xlsx"
//
// [Table.Dataset] then makes a data set of the table. Both steps guess, and tell of
// their guesses in notices. Where a guess could be wrong without showing it, they
// return an [*Error] instead. [Options] and [Roles] override the guesses.
package table
