package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/table/internal/notation"
)

// label reads the column that is to be predicted.
func (all conventions) label(c *column, task rml.Task, r role) variable {
	fail := func(text string, fixes ...Fix) variable {
		return variable{err: &Error{Notice{Column: c.name, Text: text, Fixes: fixes}}}
	}
	q, _ := all.quantity(c) // classes need no settling, and asNumbers reports it
	var guess []Notice
	switch {
	case task != 0 && task != rml.Regression && task != rml.Classification:
		return variable{err: refuse("unknown task %d; use rml.Regression or rml.Classification", task)}
	case task == rml.Regression && r == categorical, task == rml.Classification && r == numeric:
		return fail(fmt.Sprintf("the label cannot be %s if the task is %s; choose one", r, task))
	case q.content == nothing && r != categorical:
		return fail("no row has a label; fill some in, or choose another column")
	case r == numeric:
		task = rml.Regression
	case task == 0 && r != categorical && (q.content == numbers || q.content == dates):
		task, guess = all.guessTask(q)
	}

	var v variable
	if task == rml.Regression {
		if v = all.asNumbers(c); v.err == nil && constant(v.value, all.Len()) {
			return fail("every label is the same, so there is nothing to learn; choose another column")
		}
	} else {
		strict := loose
		if r == categorical {
			strict = exact
		}
		classes := categorise(q, strict)
		switch n := len(classes.levels); {
		case n == 0:
			return fail("no row has a label; fill some in, or choose another column")
		case n == 1:
			return fail(fmt.Sprintf("every label is %s, so there is nothing to learn; choose another column", quote(classes.levels[0].name)))
		case n > limit.Levels:
			return fail(fmt.Sprintf("the label has %d classes, over the limit of %d; choose another column", n, limit.Levels), regressionFix(q)...)
		case task == 0 && r != categorical && n > few && 2*n > classes.known:
			return fail(fmt.Sprintf("the label has %d different values in %d rows, as an identifier or free text does; choose another column", n, classes.known),
				append(regressionFix(q), Fix{"task", "classification", "takes them for classes"})...)
		}
		v = variable{Feature: rml.Feature{Name: c.name, Levels: classes.names()}, column: c, value: classes.value, notices: classes.mergers(c.name)}
		if classes.dropped != "" && q.content == text {
			v.notices = append(v.notices, Notice{Column: c.name, Text: quote(classes.dropped) + " is read as no label", Fixes: []Fix{{"categorical", c.name, "makes it a class"}}})
		}
	}
	if v.err == nil {
		v.notices = slices.Concat(guess, v.notices, all.unlabelled(v))
	}
	return v
}

func regressionFix(q *quantity) []Fix {
	if q.numbers+q.survey.dates == 0 {
		return nil
	}
	return []Fix{{"task", "regression", "reads it as a quantity"}}
}

// guessTask takes numbers for classes if they are whole and few. It allows more if
// the column is called a class, and numbers them all from 0 or 1.
func (all conventions) guessTask(q *quantity) (rml.Task, []Notice) {
	seen, known := map[float64]bool{}, 0
	low, high := math.Inf(1), math.Inf(-1)
	for i := range all.Len() {
		if v := q.value(i); !math.IsNaN(v) && !math.IsInf(v, 0) {
			if seen[v] = true; v != math.Trunc(v) || len(seen) > limit.Levels {
				return rml.Regression, nil
			}
			known, low, high = known+1, min(low, v), max(high, v)
		}
	}
	n := len(seen)
	called := hasWord(notation.Words(q.name), "class", "label", "category", "cluster", "species", "type")
	numbered := (low == 0 || low == 1) && high-low == float64(n-1) && known >= 5*n
	notice := Notice{Column: q.name, Text: fmt.Sprintf("the label's %d whole values are read as ", n)}
	switch {
	case n <= 2:
		return rml.Classification, nil
	case n <= min(few, known/2) || called && numbered:
		notice.Text, notice.Fixes = notice.Text+"classes", regressionFix(q)
		return rml.Classification, []Notice{notice}
	case n <= few || known >= 10*n:
		notice.Text, notice.Fixes = notice.Text+"a quantity", []Fix{{"task", "classification", "reads them as classes"}}
		return rml.Regression, []Notice{notice}
	}
	return rml.Regression, nil
}

// unlabelled tells of the rows that have no label.
func (all conventions) unlabelled(label variable) []Notice {
	first, n := 0, 0
	for i := range all.Len() {
		if math.IsNaN(label.value(i)) {
			if n++; n == 1 {
				first = i
			}
		}
	}
	if n == 0 {
		return nil
	}
	return []Notice{{Line: all.Line(first), Column: label.Name, Text: fmt.Sprintf("the row%s has no label, and is not learned from", more(n))}}
}
