package parquet

// Format is the extension of this format's files. A notebook's kernel keeps only one
// blank import, so a cell that needs this package and another links them by naming it.
const Format = "parquet"
