package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// appendList appends the items of a JSON list of numbers, with NaN for null.
func appendList(numbers []float64, text string) (_ []float64, ok bool) {
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return numbers, false
	}
	for item := range strings.SplitSeq(text[1:len(text)-1], ",") {
		item = strings.TrimSpace(item)
		v, err := strconv.ParseFloat(item, 64)
		switch {
		case item == "null":
			v = math.NaN()
		case item == `"+Inf"`, item == `"-Inf"`: // as [column.Cell.JSON] spells them
			v = math.Inf(1)
		case err != nil && !math.IsInf(v, 0):
			return numbers, false
		}
		numbers = append(numbers, v)
	}
	return numbers, true
}

// A vectors is a column of lists of numbers, such as embeddings.
type vectors struct {
	cells *column.Column
	rows  [][]float64 // nil where the list is missing or empty
	width int         // of the first list
	odd   int         // the first row that holds something else, or -1
}

func (all reading) vectors(c *column.Column) vectors {
	r := all.Reader(c)
	v := vectors{cells: c, odd: -1}
	for i := range c.Len() {
		text := strings.TrimSpace(c.Text(i))
		row, ok := appendList(make([]float64, 0, v.width), text)
		switch {
		case !ok && (text == "[]" || r.Missing(text)):
			row = nil
		case !ok, v.width > 0 && len(row) != v.width:
			v.odd = i
			return v
		default:
			v.width = len(row)
		}
		v.rows = append(v.rows, row)
	}
	return v
}

// item returns the variable of item k of each list.
func (v vectors) item(k int) variable {
	feature := rml.Feature{Name: fmt.Sprintf("%s[%d]", v.cells.Name, k)}
	return variable{Feature: feature, cells: v.cells, value: func(i int) float64 {
		if v.rows[i] == nil {
			return math.NaN()
		}
		return v.rows[i][k]
	}}
}

// addColumn adds the variable of a column. If the column holds lists of numbers, all of one
// length, it adds a variable for each item instead.
func (b *builder) addColumn(c *column.Column, given role, whole variable) error {
	if given != unsaid && given != kept && given != numeric || strings.HasPrefix(c.Name, "rml_") {
		return b.add(whole)
	}
	v := b.vectors(c)
	if v.width > 0 && v.odd >= 0 && whole.value == nil {
		whole.notices = []Notice{{Line: b.Line(v.odd), Column: c.Name, Warning: true, Text: fmt.Sprintf(
			"%s is not a list of %s like those before it, so the column is left out",
			quote(c.Text(v.odd)), count(v.width, "number"))}}
	}
	if v.width == 0 || v.odd >= 0 {
		return b.add(whole)
	}
	if err := grid.CheckSize(b.Len(), len(b.features)+v.width); err != nil {
		text := fmt.Sprintf("with its lists of %d numbers, %v", v.width, err)
		return &Error{Notice{Column: c.Name, Text: text, Fixes: []Fix{{"ignore", c.Name, "leaves the column out"}}}}
	}
	b.notices = append(b.notices, Notice{Column: c.Name, Text: "its lists are read as " + count(v.width, "feature"),
		Fixes: []Fix{{"ignore", c.Name, "leaves them out"}}})
	for k := range v.width {
		b.features = append(b.features, v.item(k))
	}
	return nil
}

var itemName = regexp.MustCompile(`^(.+)\[\d+\]$`)

// matchItems returns, by name, the variables of those features that are items of the table's lists.
func (all reading) matchItems(features []rml.Feature) (map[string]variable, error) {
	own := map[string]bool{}
	for _, name := range all.Names() {
		own[name] = true
	}
	widths := map[string]int{}
	var lists []string
	for _, f := range features {
		if m := itemName.FindStringSubmatch(f.Name); m != nil && !own[f.Name] && !f.Categorical() {
			if widths[m[1]] == 0 {
				lists = append(lists, m[1])
			}
			widths[m[1]]++
		}
	}
	items := map[string]variable{}
	for _, name := range lists {
		c, err := all.find(name)
		if err != nil {
			continue // the feature is looked for under its whole name
		}
		v := all.vectors(c)
		if v.width > 0 && v.width != widths[name] {
			v.odd = slices.IndexFunc(v.rows, func(row []float64) bool { return row != nil })
		}
		if v.odd >= 0 {
			return nil, &Error{Notice{Line: all.Line(v.odd), Column: c.Name, Text: fmt.Sprintf(
				"%s is not a list of %s, as the model needs; correct it",
				quote(c.Text(v.odd)), count(widths[name], "number"))}}
		}
		if err := grid.CheckSize(all.Len(), len(features)); err != nil {
			return nil, refuse("%v", err)
		}
		for k := range widths[name] {
			item := v.item(k)
			item.Name = fmt.Sprintf("%s[%d]", name, k)
			items[item.Name] = item
		}
	}
	return items, nil
}
