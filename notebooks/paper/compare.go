package paper

import (
	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/nb"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// Samples returns the named tables of package data, ready to compare on. A table of
// more than this many rows is cut to a random sample of them, always the same one.
func Samples(rows int, names ...string) []compare.Table {
	var tables []compare.Table
	for _, name := range names {
		table := nb.Must(data.Find(name))
		d := nb.Must(rml.FromFrame(table.Frame(), table.Label))
		tables = append(tables, compare.Table{Name: name, Data: atMost(rows, d, 0)})
	}
	return tables
}

// ClassTables returns every shipped table, with its own classes. A numeric label is cut at its
// median. A table of more than this many rows is cut to a random sample of them, always the same one.
func ClassTables(rows int) []compare.Table {
	tables := TwoClassTables(rows, 0)
	for i, t := range tables {
		own := Samples(rows, t.Name)[0]
		if own.Data.Schema().Task() == rml.Classification {
			tables[i] = own
		}
	}
	return tables
}

func atMost(rows int, d *rml.Dataset, seed uint64) *rml.Dataset {
	if d.Len() <= rows {
		return d
	}
	return nb.Must(rml.Holdout(d, float64(rows)/float64(d.Len()), seed)).Test
}

// Mislabelled is a generator whose samples have flipped labels, and whose truth is that
// of the clean ones. So a simulation measures how far noise leads a learner astray.
type Mislabelled struct {
	Clean rml.Generator
	Rate  float64 // of [synth.Symmetric] noise
}

// Sample draws rows and corrupts their labels.
func (g Mislabelled) Sample(seed uint64) (*rml.Dataset, error) {
	return synth.Noisy{Clean: g.Clean, Noise: synth.Symmetric{Rate: g.Rate}}.Sample(seed)
}

// Truth returns the clean generator's truth.
func (g Mislabelled) Truth(d *rml.Dataset) (rml.Truth, error) { return g.Clean.Truth(d) }
