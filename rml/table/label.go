package table

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

const noLabels = "no row has a label; fill some in, or choose another column"

// label reads the column that is to be predicted.
func (t *Table) label(r *column.Reader, task rml.Task, given role) (v variable) {
	classes := task == rml.Classification
	doubtful := 0
	guessing := task == 0 && given != categorical && given != numeric
	if guessing {
		classes, doubtful = r.GuessClasses()
	}
	switch {
	case task != 0 && task != rml.Regression && task != rml.Classification:
		v.err = refuse("unknown task %d; use rml.Regression or rml.Classification", task)
	case task == rml.Regression && given == categorical, task == rml.Classification && given == numeric:
		v.err = refuseColumn(r.Name, fmt.Sprintf("the label cannot be %s if the task is %s; choose one", given, task))
	case given == categorical:
		v = asClasses(r, r.Levels(column.Exact), guessing)
	case r.Content == column.Nothing:
		v.err = refuseColumn(r.Name, noLabels)
	case classes:
		v = asClasses(r, r.Levels(column.Loose), guessing)
	default:
		v = t.asNumbers(r)
		if v.err == nil && constant(v.value, t.Len()) {
			v.err = refuseColumn(r.Name, "every label is the same, so there is nothing to learn; choose another column")
		}
	}
	if v.err != nil {
		return v
	}
	if doubtful > 0 {
		v.notices = slices.Insert(v.notices, 0, guessedTask(r, classes, doubtful))
	}
	if first, n := t.gaps(v.value); n > 0 {
		v.notices = append(v.notices, Notice{Line: t.Line(first), Column: r.Name,
			Text: fmt.Sprintf("the row%s has no label, and is not learned from", more(n))})
	}
	return v
}

func asClasses(r *column.Reader, c *column.Category, guessing bool) variable {
	fail := func(fixes []Fix, format string, args ...any) variable {
		return variable{err: refuseColumn(r.Name, fmt.Sprintf(format, args...)+"; choose another column", fixes...)}
	}
	switch n := len(c.Names); {
	case n == 0:
		return variable{err: refuseColumn(r.Name, noLabels)}
	case n == 1 && c.Dropped != "":
		text := fmt.Sprintf("%s is read as no label, and every other label is %s, so there is nothing to learn",
			quote(c.Dropped), quote(c.Names[0]))
		if r.Content != column.Texts {
			return fail(nil, "%s", text)
		}
		return variable{err: refuseColumn(r.Name, text, Fix{"categorical", r.Name, "makes it a class"})}
	case n == 1:
		return fail(nil, "every label is %s, so there is nothing to learn", quote(c.Names[0]))
	case n > limit.Levels:
		return fail(regressionFix(r), "the label has %d classes, over the limit of %d", n, limit.Levels)
	case guessing && c.MostlyDistinct():
		return fail(append(regressionFix(r), Fix{"task", "classification", "takes them for classes"}),
			"the label has %d different values in %d rows, as an identifier or free text does", n, c.Known)
	}
	v := asCategory(r, c)
	if c.Dropped != "" && r.Content == column.Texts {
		v.notices = append(v.notices, Notice{Column: r.Name, Text: quote(c.Dropped) + " is read as no label",
			Fixes: []Fix{{"categorical", r.Name, "makes it a class"}}})
	}
	return v
}

func regressionFix(r *column.Reader) []Fix {
	if r.Numbers+r.Dates == 0 {
		return nil
	}
	return []Fix{{"task", "regression", "reads it as a quantity"}}
}

// guessedTask tells how a label of some whole values is read.
func guessedTask(r *column.Reader, classes bool, values int) Notice {
	text := fmt.Sprintf("the label's %d whole values are read as ", values)
	if classes {
		return Notice{Column: r.Name, Text: text + "classes", Fixes: regressionFix(r)}
	}
	fixes := []Fix{{"task", "classification", "reads them as classes"}}
	return Notice{Column: r.Name, Text: text + "a quantity", Fixes: fixes}
}
