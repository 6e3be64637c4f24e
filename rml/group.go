package rml

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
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
func (d *Dataset) Groups() []int { return renumber(cmp.Or(d, new(Dataset)).groups) }

// GroupCount returns the number of groups. Without any, each row counts as one.
func (d *Dataset) GroupCount() int {
	if d.Len() == 0 || d.groups == nil {
		return d.Len()
	}
	return slices.Max(d.Groups()) + 1
}

// GroupDuplicates returns d with rows of equal features in one group, whatever
// their labels. Groups that share a duplicate become one. If no row is repeated,
// it returns d itself.
//
// There are two exceptions. A table of a few categories repeats its rows by chance, so
// five or more equal rows are not joined if independent columns would be expected to give
// a quarter as many. And two groups, such as hospitals, are not joined for the sake of a few
// equal rows: a group joins another only if a tenth of its rows have a duplicate outside it.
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
		for parent[g] != g {
			parent[g] = parent[parent[g]]
			g = parent[g]
		}
		return g
	}
	duplicates := d.duplicates()
	if len(duplicates) == 0 {
		return d
	}
	stays := independentGroups(groups, duplicates)
	for _, rows := range duplicates {
		// The rows join the first of their groups that stays, or else the first of all.
		at := slices.IndexFunc(rows, func(i int) bool { return stays[groups[i]] })
		target := groups[rows[max(0, at)]]
		for _, i := range rows {
			if !stays[groups[i]] {
				parent[root(groups[i])] = root(target)
			}
		}
	}
	for i, g := range groups {
		groups[i] = root(g)
	}
	grouped := *d
	grouped.groups = groups
	return &grouped
}

// independentGroups says of each group whether too few of its rows have a duplicate in
// another for it to join that one.
func independentGroups(groups []int, duplicates [][]int) []bool {
	const rowsPerCoincidence = 10
	sizes := make([]int, len(groups))
	shared := make([]int, len(groups))
	for _, g := range groups {
		sizes[g]++
	}
	for _, rows := range duplicates {
		if slices.ContainsFunc(rows, func(i int) bool { return groups[i] != groups[rows[0]] }) {
			for _, i := range rows {
				shared[groups[i]]++
			}
		}
	}
	independent := make([]bool, len(groups))
	for g, size := range sizes {
		independent[g] = rowsPerCoincidence*shared[g] < size
	}
	return independent
}

// duplicates returns each set of equal rows that chance does not explain.
func (d *Dataset) duplicates() [][]int {
	const (
		frequent = 5 // fewer equal rows are too few to compare with chance
		slack    = 4 // real columns are related, and so repeat more often than independent ones
	)
	repeats := groupby.Key(ints.UpTo(d.Len()), func(i int) string { return groupby.Row(d.Row(i)) })
	repeats = slices.DeleteFunc(repeats, func(rows []int) bool { return len(rows) == 1 })
	if !slices.ContainsFunc(repeats, func(rows []int) bool { return len(rows) >= frequent }) {
		return repeats
	}
	n := float64(d.Len())
	expected := slices.Repeat([]float64{n}, d.Len()) // by the first of the rows
	for j := range d.schema.Features {
		counts := map[uint64]float64{}
		for i := range d.Len() {
			counts[groupby.Bits(d.Row(i)[j])]++
		}
		for _, rows := range repeats {
			expected[rows[0]] *= counts[groupby.Bits(d.Row(rows[0])[j])] / n
		}
	}
	return slices.DeleteFunc(repeats, func(rows []int) bool {
		return len(rows) >= frequent && slack*expected[rows[0]] >= float64(len(rows))
	})
}

func renumber(groups []int) []int {
	if groups == nil {
		return nil
	}
	numbers := map[int]int{}
	renumbered := make([]int, len(groups))
	for i, g := range groups {
		if _, seen := numbers[g]; !seen {
			numbers[g] = len(numbers)
		}
		renumbered[i] = numbers[g]
	}
	return renumbered
}
