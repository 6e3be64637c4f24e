package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// feature reads a column as an input, or says why it is left out.
func (all conventions) feature(c *column, r role) variable {
	q, _ := all.quantity(c) // a column that is left out needs no settling
	switch r {
	case ignored, group, weight:
		return variable{}
	case numeric:
		return all.asNumbers(c)
	case categorical:
		return asCategory(c, categorise(q, exact))
	}
	guessing := r != kept
	switch {
	case guessing && strings.HasPrefix(c.name, "rml_"):
		return leftOut(c, "it comes from an earlier audit")
	case guessing && q.content == nothing:
		return variable{notices: []Notice{{Column: c.name, Text: "it is empty, and is left out"}}}
	case q.content == text:
		return all.textFeature(q, guessing)
	case guessing && constant(q.value, all.Len()) && !all.isTicked(q.value):
		return leftOut(c, "it is the same in every row")
	case guessing && q.content == numbers:
		if v, found := all.identifier(q); found {
			return v
		}
	}
	v := all.asNumbers(c)
	if e, ok := v.err.(*Error); ok { //nolint:errorlint // It was just made.
		e.Fixes = append(e.Fixes, Fix{"ignore", c.name, "leaves the column out"})
	}
	return v
}

func leftOut(c *column, why string, fixes ...Fix) variable {
	return variable{notices: []Notice{{Column: c.name, Text: why + ", and is left out", Fixes: append([]Fix{{"keep", c.name, "keeps it"}}, fixes...)}}}
}

// asNumbers reads a column as numbers or dates. Any other cell is missing.
func (all conventions) asNumbers(c *column) variable {
	q, err := all.quantity(c)
	if err != nil {
		return variable{err: err}
	}
	v := variable{Feature: rml.Feature{Name: c.name}, column: c, value: q.value}
	if q.guess != nil {
		v.notices = append(v.notices, *q.guess)
	}
	if n, found := all.strays(q); found {
		if q.numbers+q.survey.dates == 0 {
			n.Text += ", nor is any other cell; correct them, or choose another column"
			return variable{err: &Error{n}}
		}
		n.Text, n.Warning = n.Text+", and is read as missing", true
		v.notices = append(v.notices, n)
	}
	return v
}

// asCategory makes a variable of a category, with as many levels as a data set allows.
func asCategory(c *column, levels *category) variable {
	v := variable{column: c, value: levels.value, notices: levels.mergers(c.name)}
	if n := len(levels.levels); n > limit.Levels {
		levels.keepCommonest(limit.Levels)
		v.notices = append(v.notices, Notice{Column: c.name, Warning: true, Text: fmt.Sprintf(
			"it has %d different values, so all but the commonest %d are read as missing", n, limit.Levels)})
	}
	v.Feature = rml.Feature{Name: c.name, Levels: levels.names()}
	return v
}

func (c *category) keepCommonest(n int) {
	order := ints.UpTo(len(c.levels))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.levels[b].rows, c.levels[a].rows) })
	slices.Sort(order[:n])
	codes, levels := make([]int32, len(c.levels)+1), make([]*level, n) // codes are shifted by one
	for code, old := range order[:n] {
		codes[old+1], levels[code] = int32(code+1), c.levels[old]
	}
	for i, old := range c.codes {
		c.codes[i] = codes[old+1] - 1
	}
	c.levels = levels
}

func (all conventions) textFeature(q *quantity, guessing bool) variable {
	c := categorise(q, cautious)
	n, words := len(c.levels), 0
	for _, l := range c.levels {
		words += 1 + strings.Count(l.name, " ")
	}
	var numericFix []Fix
	if 4*q.numbers > c.known {
		numericFix = []Fix{{"numeric", q.name, "reads the numbers in it"}}
	}
	sparse := n > few && 2*n > c.known || n >= 8 && 10*n >= 9*c.known || n >= 5 && n == all.Len()
	switch {
	case !guessing:
	case n <= 1 && !all.isTicked(c.value):
		return leftOut(q.column, "it is the same in every row")
	case sparse && q.numbers > q.codes && q.others > 0 && numericFix != nil:
		v := leftOut(q.column, "it mixes numbers with other text or units", numericFix...)
		v.notices[0].Warning = true
		return v
	case sparse && words >= 3*n, n > few && words >= 8*n:
		return leftOut(q.column, "it looks like free text")
	case sparse:
		return leftOut(q.column, "it looks like an identifier", numericFix...)
	case n > few && namesKey(q.name):
		return sharedKey(q.column)
	case n > limit.Levels:
		return leftOut(q.column, fmt.Sprintf("it has %d different values, over the limit of %d for a category", n, limit.Levels), numericFix...)
	}
	v := asCategory(q.column, c)
	if n > few && numericFix != nil {
		v.notices = append(v.notices, Notice{Column: q.name, Warning: q.others > 0, Fixes: numericFix, Text: fmt.Sprintf(
			"its %d values are read as a category, though many are numbers", n)})
	}
	return v
}

// constant reports whether n values are all the same, or missing.
func constant(value func(int) float64, n int) bool {
	first := math.NaN()
	for i := range n {
		if v := value(i); math.IsNaN(first) {
			first = v
		} else if v != first && !math.IsNaN(v) {
			return false
		}
	}
	return true
}

// isTicked reports whether a column of one value is empty often enough for that to
// mean something, as when some rows are marked with an x.
func (t *Table) isTicked(value func(int) float64) bool {
	empty := 0
	for i := range t.Len() {
		if math.IsNaN(value(i)) {
			empty++
		}
	}
	return empty > max(1, t.Len()/20) && empty < t.Len()-1
}
