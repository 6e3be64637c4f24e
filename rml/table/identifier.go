package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/table/internal/notation"
)

// identifier returns what becomes of a column of numbers that name rows and measure
// nothing. Being all different proves little, since prices and weights are too. So
// the numbers must be whole, and either be called an identifier or count the rows.
// The order of the rows plays no part.
func (all conventions) identifier(q *quantity) (v variable, found bool) {
	if q.unit != "" {
		return v, false
	}
	known, low, high := 0, math.Inf(1), math.Inf(-1)
	for i := range all.Len() {
		if x := q.value(i); !math.IsNaN(x) {
			if x != math.Trunc(x) {
				return v, false
			}
			known, low, high = known+1, min(low, x), max(high, x)
		}
	}
	words := notation.Words(q.name)
	key := namesKey(q.name)
	serial := namesSerial(words) || notation.Clean(q.header) == "" && q.column == all.columns[0] && !all.headless
	run := known >= 10 && high-low == float64(known-1)
	years := low >= 1500 && high <= 2200
	counter := run && !namesMeasure(words) && (low == 0 || low == 1 || known >= 50 && !years || hasWord(words, numberWords...))
	if !key && !serial && !counter {
		return v, false
	}
	c := categorise(q, loose)
	switch n := len(c.levels); {
	case counter && n == known && !key && !serial && !hasWord(words, numberWords...):
		v = leftOut(q.column, fmt.Sprintf("it has each whole number from %.0f to %.0f once, so it looks like an identifier", low, high))
		v.notices[0].Warning = true // only its values say so, and a real quantity may have them
		return v, true
	case counter && n == known, serial && n >= 5 && 10*n >= 9*known, key && 2*n > known:
		return leftOut(q.column, "it looks like an identifier"), true
	case key && n > few:
		return sharedKey(q.column), true
	case key:
		v = asCategory(q.column, c)
		v.notices = append(v.notices, Notice{Column: q.name, Text: "its numbers look like codes, and are read as a category", Fixes: []Fix{
			{"numeric", q.name, "reads them as a quantity"}, groupFix(q.column),
		}})
		return v, true
	}
	return v, false
}

func sharedKey(c *column) variable {
	return leftOut(c, "it looks like an identifier that several rows share", groupFix(c))
}

func groupFix(c *column) Fix { return Fix{"group", c.name, "keeps the rows that share one together"} }

var (
	// entities are things that are given serial numbers.
	entities = []string{
		"row", "record", "case", "sample", "specimen", "subject", "patient", "participant", "respondent", "customer", "user",
		"passenger", "student", "employee", "account", "invoice", "order", "ticket", "item", "serial", "phone",
	}
	numberWords = []string{"no", "nr", "num", "number", "code", "key", "index"}
	// measures are quantities that may well run 1, 2, 3 down a table.
	measures = []string{
		"x", "t", "time", "second", "seconds", "minute", "minutes", "hour", "hours", "day", "days", "week", "weeks", "month", "months",
		"year", "years", "age", "step", "epoch", "round", "cycle", "trial", "period", "rank", "position", "dose", "depth", "size", "length", "distance",
		"score", "value", "feature", "count", "level", "temperature", "temp", "price", "weight", "height", "amount", "percentile",
	}
)

// namesKey reports whether a name says outright that its column identifies things.
func namesKey(name string) bool {
	words := notation.Words(name)
	return len(words) > 0 && hasWord([]string{words[0], words[len(words)-1]}, "id", "uid", "uuid", "guid", "identifier") ||
		len(words) == 1 && slices.ContainsFunc(entities, func(entity string) bool { return words[0] == entity+"id" })
}

// namesMeasure reports whether a name suits a quantity: "day", "x2".
func namesMeasure(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(measures, strings.TrimRight(word, "0123456789")) })
}

// namesSerial reports whether a name suits a serial number: "index", "sample no".
func namesSerial(words []string) bool {
	switch {
	case len(words) == 0:
		return true // such as "#"
	case words[0] == "unnamed", slices.Equal(words, []string{"index", "level", "0"}): // from pandas
		return true
	case len(words) == 1:
		return hasWord(words, "index", "idx", "key", "rownames") || hasWord(words, entities...)
	}
	return hasWord(words[:1], entities...) && hasWord(words[len(words)-1:], numberWords...)
}

func hasWord(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
