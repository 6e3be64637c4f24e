package rml

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// WithGroups returns d with a group for each row, or with none if groups is nil.
// Rows with the same number are related, as are the visits of one patient, so no
// split trains on one of them and tests on another.
func (d *Dataset) WithGroups(groups []int) (*Dataset, error) {
	if d.Len() == 0 {
		return nil, errNoRows
	}
	if groups != nil && len(groups) != d.Len() {
		return nil, fmt.Errorf("rml: %d groups for %d rows; give one for each row", len(groups), d.Len())
	}
	grouped := *d
	grouped.groups = renumber(groups)
	return &grouped, nil
}

// Groups returns each row's group, numbered from 0 in order of first appearance.
// It is nil if the data has no groups.
func (d *Dataset) Groups() []int { return renumber(d.groups) }

// GroupDuplicates returns d with rows of equal features in one group, whatever
// their labels. Groups that share a duplicate become one. If no row is repeated,
// it returns d itself.
func (d *Dataset) GroupDuplicates() *Dataset {
	if d.Len() == 0 {
		return d
	}
	groups := d.Groups()
	if groups == nil {
		groups = ints.UpTo(d.Len())
	}
	parent := ints.UpTo(d.Len()) // a union-find forest over the groups
	root := func(g int) int {
		for ; parent[g] != g; g = parent[g] {
			parent[g] = parent[parent[g]]
		}
		return g
	}
	first := make(map[string]int, d.Len())
	var key []byte
	for i, g := range groups {
		key = appendKey(key[:0], d.Row(i))
		if other, seen := first[string(key)]; seen {
			parent[root(g)] = root(other)
		} else {
			first[string(key)] = g
		}
	}
	if len(first) == d.Len() {
		return d
	}
	for i, g := range groups {
		groups[i] = root(g)
	}
	grouped := *d
	grouped.groups = groups
	return &grouped
}

// appendKey appends bytes that are equal for equal rows, with −0 equal to 0 and
// one missing value equal to another.
func appendKey(key []byte, row []float64) []byte {
	for _, v := range row {
		if math.IsNaN(v) {
			v = math.NaN()
		}
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v+0))
	}
	return key
}

// readGroups numbers the values of a column. A row with none is a group by itself.
func readGroups(column series.Series) []int {
	groups, first := ints.UpTo(column.Len()), map[string]int{}
	for i := range groups {
		s := text(column.Elem(i))
		if g, seen := first[s]; seen {
			groups[i] = g
		} else if s != "" {
			first[s] = i
		}
	}
	return groups
}

func renumber(groups []int) []int {
	if groups == nil {
		return nil
	}
	numbers, renumbered := map[int]int{}, make([]int, len(groups))
	for i, g := range groups {
		if _, seen := numbers[g]; !seen {
			numbers[g] = len(numbers)
		}
		renumbered[i] = numbers[g]
	}
	return renumbered
}
