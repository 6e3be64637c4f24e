package basemodel

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// knots is how many quantiles of a number are kept. They place any value to within 0.2% of the rows.
const knots = 512

// An encoder gives new rows the coordinates of a table.
type encoder []axis

// An axis is a coordinate. That of a number has some of the table's values, in rising order, and
// what each became. Both forms are linear between them.
type axis struct {
	coordinate
	Values, Standardised, Ranks []float64 `json:",omitempty"`
}

func (t *Table) encoder() encoder {
	e := make(encoder, t.width())
	for c, at := range t.coordinates {
		e[c].coordinate = at
		if at.Level != number {
			continue
		}
		values := t.data.Column(at.Feature)
		order := slices.DeleteFunc(t.data.Order(at.Feature), func(row int) bool { return math.IsNaN(values[row]) })
		if len(order) == 0 {
			continue
		}
		rows := append(ints.Spread(order, knots), order[len(order)-1])
		for _, row := range slices.CompactFunc(rows, func(a, b int) bool { return values[a] == values[b] }) {
			v := t.standardised.At(row, c)
			e[c].Values = append(e[c].Values, values[row])
			e[c].Standardised = append(e[c].Standardised, v)
			e[c].Ranks = append(e[c].Ranks, 2*t.clipped.At(row, c)-clip(v))
		}
	}
	return e
}

// table returns the rows of d, which must have the features of the encoder's table.
func (e encoder) table(d *rml.Dataset) *Table {
	t := blank(d, make([]coordinate, len(e)))
	for i := range d.Len() {
		row, standardised, clipped := d.Row(i), t.standardised.Row(i), t.clipped.Row(i)
		for c := range e {
			switch a := &e[c]; {
			case a.Level == number:
				standardised[c], clipped[c] = a.place(row[a.Feature])
			case a.marks(row):
				standardised[c], clipped[c] = 1, 1
			}
		}
	}
	return t
}

// place returns the two forms of a number. Beyond the table's values, only the rank stops growing.
func (a *axis) place(v float64) (standardised, clipped float64) {
	const farthest = 1e6 // deviations: far beyond any training row, and safe to square
	if math.IsNaN(v) || len(a.Values) < 2 {
		return 0, 0
	}
	high, _ := slices.BinarySearch(a.Values, v)
	high = max(1, min(high, len(a.Values)-1))
	low := high - 1
	share := (v - a.Values[low]) / (a.Values[high] - a.Values[low])
	rank := a.Ranks[low] + max(0, min(share, 1))*(a.Ranks[high]-a.Ranks[low])
	slope := (a.Standardised[high] - a.Standardised[low]) / (a.Values[high] - a.Values[low])
	standardised = a.Standardised[low] + slope*(v-a.Values[low])
	standardised = max(-farthest, min(standardised, farthest))
	return standardised, (clip(standardised) + rank) / 2
}

// suits reports whether a decoded encoder can read rows of this schema.
func (e encoder) suits(s rml.Schema) bool {
	return len(e) > 0 && !slices.ContainsFunc(e, func(a axis) bool {
		return a.Feature < 0 || a.Feature >= len(s.Features) ||
			len(a.Standardised) != len(a.Values) || len(a.Ranks) != len(a.Values)
	})
}
