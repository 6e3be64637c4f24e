package rml

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-gota/gota/series"
)

const (
	gotaMissing     = "NaN" // how gota spells a missing value
	maxGuessClasses = 20    // a numeric label with more values than this is a quantity
)

// text returns a cell as text without its outer spaces, or "" if it is missing.
func text(e series.Element) string {
	if e.IsNA() {
		return ""
	}
	if e.Type() == series.Float {
		return strconv.FormatFloat(e.Float()+0, 'f', -1, 64) // gota would round; +0 drops the sign of -0
	}
	if s := strings.TrimSpace(e.String()); s != gotaMissing {
		return s
	}
	return ""
}

// parseNumber reads text as a number, or as NaN if it marks a missing one.
func parseNumber(s string) (v float64, ok bool) {
	switch s = strings.TrimSpace(s); strings.ToLower(s) {
	case "", "?", "-", "na", "n/a", "#n/a", "null":
		return math.NaN(), true
	}
	if strings.Contains(s, "_") { // Go's digit separator, but in a table a code such as 2024_1
		return 0, false
	}
	v, err := strconv.ParseFloat(s, 64)
	return v, err == nil
}

// looksNumeric reports whether a column is meant to hold numbers. It says so
// too of many different numbers with a few other cells among them, so that a
// typing slip is reported when the column is read and not taken for a level.
func looksNumeric(column series.Series) bool {
	if t := column.Type(); t != series.String {
		return t != series.Bool
	}
	numbers, others := 0, 0
	distinct := map[float64]bool{}
	for i := range column.Len() {
		s := text(column.Elem(i))
		switch v, ok := parseNumber(s); {
		case !ok:
			others++
		case len(s) > 1 && s[0] == '0' && strings.Trim(s, "0123456789") == "":
			return false
		case !math.IsNaN(v):
			numbers++
			distinct[v] = true
		}
	}
	return others == 0 || len(distinct) > maxGuessClasses && numbers > 4*others
}

// levels returns the distinct values of a column: numbers first, then text.
func levels(column series.Series) []string {
	values := map[string]float64{}
	var names []string
	for i := range column.Len() {
		s := text(column.Elem(i))
		if _, seen := values[s]; s == "" || seen {
			continue
		}
		v, ok := parseNumber(s)
		if !ok || math.IsNaN(v) {
			v = math.Inf(1)
		}
		values[s], names = v, append(names, s)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(values[a], values[b]), cmp.Compare(a, b)) })
	return names
}

// guessClasses returns the classes of a label, or nil if it is a quantity.
// A task of zero is guessed.
func guessClasses(label series.Series, task Task) ([]string, error) {
	switch {
	case task == Regression:
		return nil, nil
	case task != Classification && task != 0:
		return nil, fmt.Errorf("rml: unknown task %d; use rml.Regression or rml.Classification", task)
	}
	if !looksNumeric(label) {
		return guessTextClasses(label, task)
	}
	// Read as numbers first, so that "1" and " 1" are one class and "?" is none.
	values, err := read(label, nil)
	if err != nil {
		return nil, err
	}
	if task == 0 && slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) || math.IsInf(v, 0) }) {
		return nil, nil
	}
	classes := levels(series.Floats(values))
	if task == 0 && len(classes) > min(maxGuessClasses, max(2, label.Len()/2)) {
		return nil, nil
	}
	return classes, nil
}

func guessTextClasses(label series.Series, task Task) ([]string, error) {
	classes := levels(label)
	spellings := map[string]string{}
	for _, class := range classes {
		lower := strings.ToLower(class)
		if slices.Contains([]string{"?", "n/a", "#n/a", "null"}, lower) {
			return nil, fmt.Errorf("rml: label %q has the value %q, which looks like a missing label; drop those rows, or name the label in rml.Categorical if it is a class", label.Name, class)
		}
		if other, ok := spellings[lower]; ok {
			return nil, fmt.Errorf("rml: label %q has both %q and %q; spell them alike, or name the label in rml.Categorical if they differ", label.Name, other, class)
		}
		spellings[lower] = class
	}
	if task == Classification {
		return classes, nil
	}
	return classes, checkCategory(label, classes)
}

// checkCategory refuses a column that was guessed to be a category and looks like
// something else.
func checkCategory(column series.Series, levels []string) error {
	known := 0
	for i := range column.Len() {
		if text(column.Elem(i)) != "" {
			known++
		}
	}
	numberLike := slices.DeleteFunc(slices.Clone(levels), func(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) })
	var doubt string
	switch many := len(levels) > maxGuessClasses; {
	case column.Type() == series.Bool && 2*known < column.Len():
		doubt = "is mostly missing, as when gota takes numbers for booleans because of one true or false"
	case many && 2*len(numberLike) > len(levels):
		doubt = fmt.Sprintf("is text that looks like numbers, dates or codes, such as %.40q", numberLike[len(numberLike)-1])
	case many && 2*len(levels) > known:
		doubt = fmt.Sprintf("has %d different values in %d rows, as an identifier or free text does", len(levels), known)
	default:
		return nil
	}
	return fmt.Errorf("rml: column %q %s; convert it, leave it out with rml.Ignore, or name it in rml.Categorical if it is a category", column.Name, doubt)
}

// read returns a column as numbers, or as indices into names if there are any.
func read(column series.Series, names []string) ([]float64, error) {
	if len(names) > 0 {
		return readCodes(column, names), nil
	}
	values := column.Float()
	if column.Type() != series.String {
		return values, nil
	}
	for i := range values {
		s, ok := text(column.Elem(i)), false
		if values[i], ok = parseNumber(s); !ok {
			return nil, fmt.Errorf("rml: column %q, row %d: %.40q is not a number; correct it", column.Name, i, s)
		}
	}
	return values, nil
}

// readCodes returns each cell's index in names, or NaN where it has none. A cell
// that matches no name to the letter may match one loosely, since gota reads
// the code "007" as the number 7 when its column holds nothing else.
func readCodes(column series.Series, names []string) []float64 {
	exact, loose := map[string]int{}, map[string]int{}
	loosen := func(s string) string {
		if v, ok := parseNumber(s); ok && !math.IsNaN(v) {
			return strconv.FormatFloat(v, 'g', -1, 64)
		}
		return strings.ToLower(strings.TrimSpace(s))
	}
	for code, name := range names {
		exact[name], loose[loosen(name)] = code, code
	}
	codes := make([]float64, column.Len())
	for i := range codes {
		s := text(column.Elem(i))
		code, found := exact[s]
		if !found {
			code, found = loose[loosen(s)]
		}
		if codes[i] = float64(code); !found {
			codes[i] = math.NaN()
		}
	}
	return codes
}

// readLabels is like read, but refuses missing labels and unknown classes.
func readLabels(column series.Series, classes []string) ([]float64, error) {
	y, err := read(column, classes)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(y, math.IsNaN)
	if i < 0 {
		return y, nil
	}
	if s := text(column.Elem(i)); s != "" && len(classes) > 0 {
		return nil, fmt.Errorf("rml: label %q, row %d: %.40q is not one of the classes %q; correct it or drop the row", column.Name, i, s, classes)
	}
	return nil, fmt.Errorf("rml: label %q is missing in row %d; fill it in or drop the row", column.Name, i)
}
