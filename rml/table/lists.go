package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// items returns a variable for each item of a column's lists, under the given name.
func items(c *column.Column, name string, lists column.Lists) []variable {
	variables := make([]variable, lists.Width)
	for k := range variables {
		variables[k] = variable{Feature: rml.Feature{Name: column.ItemName(name, k)}, cells: c, value: lists.Item(k)}
	}
	return variables
}

// addColumn adds the variable of a column. If the column holds lists of numbers, all of one
// length, it adds a variable for each item instead, and likewise for each component of free text.
func (b *builder) addColumn(c *column.Column, given role, whole variable) error {
	if given == freeText {
		return b.addText(c, given)
	}
	if given != unsaid && given != kept && given != numeric || strings.HasPrefix(c.Name, "rml_") {
		return b.add(whole)
	}
	v := b.Reader(c).Lists(0)
	if whole.freeText && (v.Width == 0 || v.Odd >= 0) {
		return b.addText(c, given)
	}
	if v.Width > 0 && v.Odd >= 0 && whole.value == nil {
		whole.notices = []Notice{{Line: b.Line(v.Odd), Column: c.Name, Warning: true, Text: fmt.Sprintf(
			"%s is not a list of %s like those before it, so the column is left out",
			quote(c.Text(v.Odd)), count(v.Width, "number"))}}
	}
	if v.Width == 0 || v.Odd >= 0 {
		return b.add(whole)
	}
	if err := grid.CheckSize(b.Len(), len(b.features)+v.Width); err != nil {
		text := fmt.Sprintf("with its lists of %d numbers, %v", v.Width, err)
		return &Error{Notice{Column: c.Name, Text: text, Fixes: []Fix{{"ignore", c.Name, "leaves the column out"}}}}
	}
	b.notices = append(b.notices, Notice{Column: c.Name, Text: "its lists are read as " + count(v.Width, "feature"),
		Fixes: []Fix{{"ignore", c.Name, "leaves them out"}}})
	b.features = append(b.features, items(c, c.Name, v)...)
	return nil
}

// matchItems returns, by name, the variables of those features that are items of the table's lists.
func (all reading) matchItems(features []rml.Feature) (map[string]variable, error) {
	names := make([]string, len(features))
	for j, f := range features {
		names[j] = f.Name
	}
	if err := grid.CheckSize(all.Len(), len(features)); err != nil {
		return nil, refuse("%v", err)
	}
	widths := column.ListWidths(names, all.Names())
	found := map[string]variable{}
	for _, name := range slices.Sorted(maps.Keys(widths)) {
		c, err := all.find(name)
		if err != nil {
			continue // the feature is looked for under its whole name
		}
		lists := all.Reader(c).Lists(widths[name])
		if lists.Odd >= 0 {
			return nil, &Error{Notice{Line: all.Line(lists.Odd), Column: c.Name, Text: fmt.Sprintf(
				"%s is not a list of %s, as the model needs; correct it",
				quote(c.Text(lists.Odd)), count(lists.Width, "number"))}}
		}
		for _, item := range items(c, name, lists) {
			found[item.Name] = item
		}
	}
	return found, nil
}
