package column

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Lists is a column read as lists of numbers of one length, such as embeddings.
type Lists struct {
	Width int // 0 if none was asked for or found
	Odd   int // the first row that holds something else, or -1

	rows [][]float64 // nil where the list is missing or empty
}

// Lists reads the cells as lists of the given width, or for 0 of that of the first.
func (r *Reader) Lists(width int) Lists {
	l := Lists{Width: width, Odd: -1}
	for i := range r.Len() {
		text := strings.TrimSpace(r.Text(i))
		if text == "[]" || r.Missing(text) {
			l.rows = append(l.rows, nil)
			continue
		}
		row, ok := appendList(make([]float64, 0, l.Width), text)
		if !ok || l.Width > 0 && len(row) != l.Width {
			l.Odd = i
			break
		}
		l.Width = len(row)
		l.rows = append(l.rows, row)
	}
	return l
}

// Item returns the function that gives item k of a row's list. There must be no odd row.
func (l Lists) Item(k int) func(row int) float64 {
	return func(i int) float64 {
		if l.rows[i] == nil {
			return math.NaN()
		}
		return l.rows[i][k]
	}
}

// ItemName returns the name of the feature that is item k of a column's lists.
func ItemName(list string, k int) string { return fmt.Sprintf("%s[%d]", list, k) }

var itemName = regexp.MustCompile(`^(.+)\[\d+\]$`)

// ListWidths returns the lists whose items are among the features, with how many each has.
// It passes over a feature that is one of the columns.
func ListWidths(features, columns []string) map[string]int {
	own := map[string]bool{}
	for _, name := range columns {
		own[name] = true
	}
	widths := map[string]int{}
	for _, name := range features {
		parts := itemName.FindStringSubmatch(name)
		if parts != nil && !own[name] {
			widths[parts[1]]++
		}
	}
	return widths
}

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
		case item == `"+Inf"`, item == `"-Inf"`: // as [Cell.JSON] spells them
			v = math.Inf(1)
		case err != nil && !math.IsInf(v, 0):
			return numbers, false
		}
		numbers = append(numbers, v)
	}
	return numbers, true
}
