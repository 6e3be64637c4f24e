package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// identifier returns what becomes of a column of numbers that name rows and measure
// nothing. Being all different proves little, since prices and weights are too. So
// the numbers must be whole, and either be called an identifier or count the rows.
// The order of the rows plays no part.
func (t *Table) identifier(r *column.Reader) (v variable, found bool) {
	const (
		shortRun = 10 // consecutive numbers that count rows if they start from 0 or 1
		longRun  = 50 // and those that do so from anywhere, unless they are years
		serials  = 5  // fewer different numbers prove nothing
	)
	if r.Unit != "" {
		return v, false
	}
	known := 0
	low, high := math.Inf(1), math.Inf(-1)
	for i := range t.Len() {
		x := r.Value(i)
		if math.IsNaN(x) {
			continue
		}
		if x != math.Trunc(x) {
			return v, false
		}
		known++
		low = min(low, x)
		high = max(high, x)
	}
	words := column.Words(r.Name)
	if t.isIndex(r.Column) && low >= 0 {
		return leftOut(r.Name, "it looks like a dataframe's index, which is an identifier"), true
	}
	key := namesKey(r.Name)
	serial := namesSerial(words) || t.isIndex(r.Column)
	numbered := column.HasWord(words, numberWords...)
	run := known >= shortRun && high-low == float64(known-1)
	years := low >= 1500 && high <= 2200
	counter := run && !namesMeasure(words) && (low == 0 || low == 1 || known >= longRun && !years || numbered)
	if !key && !serial && !counter {
		return v, false
	}
	c := r.Levels(column.Loose)
	switch n := len(c.Names); {
	case counter && n == known && !key && !serial && !numbered:
		why := fmt.Sprintf("it has each whole number from %.0f to %.0f once, so it looks like an identifier", low, high)
		v = leftOut(r.Name, why)
		v.notices[0].Warning = true // only its values say so, and a real quantity may have them
		return v, true
	case counter && n == known, serial && n >= serials && nearlyAll(n, known), key && 2*n > known:
		return leftOut(r.Name, "it looks like an identifier"), true
	case namesIndex(words) && n > column.Few && low == 0 && high == float64(n-1): // of stacked dataframes
		return leftOut(r.Name, "it looks like an identifier"), true
	case key && n > column.Few:
		return sharedKey(r.Name), true
	case key:
		v = asCategory(r, c)
		v.notices = append(v.notices, Notice{
			Column: r.Name, Text: "its numbers look like codes, and are read as a category",
			Fixes: []Fix{{"numeric", r.Name, "reads them as a quantity"}, groupFix(r.Name)},
		})
		return v, true
	}
	return v, false
}

// savedIndex matches what pandas and R call an index that was saved with no name and read again.
var savedIndex = regexp.MustCompile(`^(Unnamed: 0(\.\d+)*|\.\.\.1)$`)

// isIndex reports whether a column stands where pandas and R write their index: first, with
// no name. Its values repeat if dataframes were stacked or resampled.
func (t *Table) isIndex(c *column.Column) bool {
	if t.headless {
		return false
	}
	named := func(other *column.Column) bool { return column.Clean(other.Header) != "" }
	leading := t.columns[:max(0, slices.IndexFunc(t.columns, named))]
	return slices.Contains(leading, c) || savedIndex.MatchString(c.Name)
}

// namesIndex reports whether a name is one that pandas' reset_index gives.
func namesIndex(words []string) bool {
	return slices.Contains([]string{"index", "level 0", "level 1"}, strings.Join(words, " "))
}

func sharedKey(name string) variable {
	return leftOut(name, "it looks like an identifier that several rows share", groupFix(name))
}

func groupFix(name string) Fix { return Fix{"group", name, "keeps the rows that share one together"} }

var (
	// entities are things that are given serial numbers.
	entities = strings.Fields(`row record case sample specimen subject patient participant respondent customer user
		passenger student employee account invoice order ticket item serial phone`)
	numberWords = strings.Fields("no nr num number code key index")
	// measures are quantities that may well run 1, 2, 3 down a table.
	measures = strings.Fields(`x t time second seconds minute minutes hour hours day days week weeks month months
		year years age step epoch round cycle trial period rank position dose depth size length distance
		score value feature count level temperature temp price weight height amount percentile`)
)

// namesKey reports whether a name says outright that its column identifies things.
func namesKey(name string) bool {
	words := column.Words(name)
	if len(words) == 0 {
		return false
	}
	entity, joined := strings.CutSuffix(words[0], "id") // as in userid
	return column.HasWord([]string{words[0], words[len(words)-1]}, "id", "uid", "uuid", "guid", "identifier") ||
		len(words) == 1 && joined && slices.Contains(entities, entity)
}

// namesMeasure reports whether a name suits a quantity: "day", "x2".
func namesMeasure(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(measures, strings.TrimRight(word, "0123456789"))
	})
}

// namesSerial reports whether a name suits a serial number: "index", "sample no".
func namesSerial(words []string) bool {
	switch {
	case len(words) == 0:
		return true // such as "#"
	case words[0] == "unnamed", slices.Equal(words, []string{"index", "level", "0"}): // from pandas
		return true
	case len(words) == 1:
		return column.HasWord(words, "index", "idx", "key", "rownames") || column.HasWord(words, entities...)
	}
	return column.HasWord(words[:1], entities...) && column.HasWord(words[len(words)-1:], numberWords...)
}
