package paper

import (
	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/nb"
)

// Samples returns the named tables of package data, ready to compare on. A table of
// more than this many rows is cut to a random sample of them, always the same one.
func Samples(rows int, names ...string) []compare.Table {
	var tables []compare.Table
	for _, name := range names {
		table := nb.Must(data.Find(name))
		d := nb.Must(rml.FromFrame(table.Frame(), table.Label))
		if d.Len() > rows {
			d = nb.Must(rml.Holdout(d, float64(rows)/float64(d.Len()), 0)).Test
		}
		tables = append(tables, compare.Table{Name: name, Data: d})
	}
	return tables
}
