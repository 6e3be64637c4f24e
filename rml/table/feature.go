package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// feature reads a column as an input, or says why it is left out.
func (all reading) feature(c *column.Column, given role) variable {
	r := all.Reader(c)
	guessing := given == unsaid
	switch {
	case given == ignored, given == group, given == weight, given == timing, given == verified, given == freeText:
		return variable{}
	case given == numeric:
		return all.asNumbers(r)
	case given == categorical:
		return asCategory(r, r.Levels(column.Exact))
	case guessing && strings.HasPrefix(c.Name, "rml_"):
		return leftOut(c.Name, "it comes from an earlier audit")
	case guessing && strings.HasPrefix(c.Name, "__index_level_"):
		return leftOut(c.Name, "it is pandas' index")
	case guessing && r.Content == column.Nothing:
		return variable{notices: []Notice{{Column: c.Name, Text: "it is empty, and is left out"}}}
	case guessing && slices.Contains(all.beside, c.Name):
		return leftOut(c.Name, "it looks like a summary or notes beside the table")
	case r.Content == column.Texts:
		return all.textFeature(r, guessing)
	case guessing && constant(r.Value, all.Len()) && !all.isIndicator(r.Value):
		return leftOut(c.Name, "it is the same in every row")
	case guessing && r.Content == column.Numbers:
		if v, found := all.identifier(r); found {
			return v
		}
	}
	v := all.asNumbers(r)
	if e, ok := errors.AsType[*Error](v.err); ok {
		e.Fixes = append(e.Fixes, Fix{"ignore", c.Name, "leaves the column out"})
	}
	return v
}

func leftOut(name, why string, fixes ...Fix) variable {
	fixes = slices.Insert(fixes, 0, Fix{"keep", name, "keeps it"})
	return variable{notices: []Notice{{Column: name, Text: why + ", and is left out", Fixes: fixes}}}
}

// asNumbers reads a column as numbers or dates. Any other cell is missing.
func (t *Table) asNumbers(r *column.Reader) variable {
	v := variable{Feature: rml.Feature{Name: r.Name}, cells: r.Column, value: r.Value}
	v.notices, v.err = t.doubts(r)
	n, found := t.strays(r)
	switch {
	case v.err != nil || !found:
	case r.Numbers+r.Dates == 0:
		n.Text += ", nor is any other cell; correct them, or choose another column"
		v.err = &Error{n}
	default:
		n.Text += ", and is read as missing"
		n.Warning = true
		v.notices = append(v.notices, n)
	}
	return v
}

// asCategory makes a variable of a category, with as many levels as a data set allows.
func asCategory(r *column.Reader, c *column.Category) variable {
	notices := mergers(r.Name, c, Fix{"categorical", r.Name, "keeps the spellings apart"})
	if n := len(c.Names); n > limit.Levels {
		kept := commonest(c, limit.Levels)
		slices.Sort(kept)
		c = r.Match(ints.Pick(c.Names, kept))
		notices = append(notices, Notice{Column: r.Name, Warning: true, Text: fmt.Sprintf(
			"it has %d different values, so all but the commonest %d are read as missing", n, limit.Levels)})
	}
	feature := rml.Feature{Name: r.Name, Levels: c.Names}
	return variable{Feature: feature, cells: r.Column, value: c.Value, notices: notices}
}

// mergers tells of the spellings that were merged.
func mergers(name string, c *column.Category, fixes ...Fix) []Notice {
	if c.Merged == nil {
		return nil
	}
	text := fmt.Sprintf("%s is read as %s%s", quote(c.Merged[0][0]), quote(c.Merged[0][1]), more(len(c.Merged)))
	return []Notice{{Column: name, Text: text, Fixes: fixes}}
}

// commonest returns the indices of at most n levels, from the commonest down.
func commonest(c *column.Category, n int) []int {
	order := ints.UpTo(len(c.Names))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.Counts[b], c.Counts[a]) })
	return order[:min(n, len(order))]
}

func (t *Table) textFeature(r *column.Reader, guessing bool) variable {
	c := r.Levels(column.Cautious)
	n := len(c.Names)
	var numericFix []Fix
	if r.ManyNumbers() {
		numericFix = []Fix{{"numeric", r.Name, "reads the numbers in it"}}
	}
	distinct := t.seldomRepeats(c)
	switch {
	case !r.ManyNumbers() && t.isFreeText(c):
		return variable{freeText: true}
	case !guessing:
	case n <= 1 && !t.isIndicator(c.Value):
		return leftOut(r.Name, "it is the same in every row")
	case distinct && r.Numbers > r.Codes && r.Others > 0 && r.ManyNumbers():
		v := leftOut(r.Name, "it mixes numbers with other text or units", numericFix...)
		v.notices[0].Warning = true
		return v
	case distinct:
		return leftOut(r.Name, "it looks like an identifier", append(numericFix, textFix(r.Name, c)...)...)
	case n > column.Few && namesKey(r.Name):
		return sharedKey(r.Name)
	case n > limit.Levels:
		why := fmt.Sprintf("it has %d different values, over the limit of %d for a category", n, limit.Levels)
		return leftOut(r.Name, why, append(numericFix, textFix(r.Name, c)...)...)
	}
	v := asCategory(r, c)
	if n > column.Few && r.ManyNumbers() {
		v.notices = append(v.notices, Notice{Column: r.Name, Warning: r.Others > 0, Fixes: numericFix,
			Text: fmt.Sprintf("its %d values are read as a category, though many are numbers", n)})
	}
	return v
}

// seldomRepeats reports whether a category has too few rows to a level for anything to be
// learned from it. The fewer the levels, the nearer they must come to being all different.
func (t *Table) seldomRepeats(c *column.Category) bool {
	const (
		some   = 8 // levels, of which one row in ten may be a repeat
		fewest = 5 // levels, of which no row may be a repeat or missing
	)
	n := len(c.Names)
	return c.MostlyDistinct() || n >= some && nearlyAll(n, c.Known) || n >= fewest && n == t.Len()
}

// nearlyAll reports whether a part is nine tenths of the whole, or more.
func nearlyAll(part, whole int) bool { return 10*part >= 9*whole }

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

// isIndicator reports whether a column of one value is empty often enough for that to
// mean something, as when some rows are marked with an x.
func (t *Table) isIndicator(value func(int) float64) bool {
	const rowsPerGap = 20 // rarer gaps are oversights
	_, empty := t.gaps(value)
	return empty > max(1, t.Len()/rowsPerGap) && empty < t.Len()-1
}

// gaps counts the rows that have no value, and finds the first.
func (t *Table) gaps(value func(int) float64) (first, n int) {
	for i := t.Len() - 1; i >= 0; i-- {
		if math.IsNaN(value(i)) {
			first = i
			n++
		}
	}
	return first, n
}
