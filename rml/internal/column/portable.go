package column

import (
	"math"
	"regexp"
	"strings"
	"time"
)

// figures matches the digits of a number, with the marks between them.
var figures = regexp.MustCompile(`[.,]?\d(?:[.,'’\p{Zs}]?\d)*`)

// Portable returns a column of each cell's [Reader.PortableText], which is r's own if none differs.
func (r *Reader) Portable() *Column {
	for i := range r.Len() {
		if r.literal && r.IsFloat(i) || r.PortableText(i) == r.Text(i) {
			continue
		}
		respelled := r.Empty()
		for k := range r.Len() {
			respelled.Add(Cell{r.PortableText(k), r.Kind(k)})
		}
		return respelled
	}
	return r.Column
}

// PortableText returns cell i in a spelling that means the same without the table's conventions.
// A number gets a decimal point and loses its thousands marks, and a date whose order the user
// gave starts with its year. All else stays as it was written.
func (r *Reader) PortableText(i int) string {
	text := r.Text(i)
	switch {
	case r.literal && r.IsFloat(i), r.Doubt == OpenMark:
	case r.Content == Numbers && r.Kind(i) != Number:
		return portableNumber(text, r.Value(i))
	case r.Content == Dates && r.orderGiven:
		if d, ok := ParseDate(Clean(text)); ok && d.DayFirst != d.MonthFirst {
			return portableDate(r.Value(i))
		}
	}
	return text
}

// portableNumber respells the text of the number v.
func portableNumber(text string, v float64) string {
	if p, ok := scanPlain(text); math.IsNaN(v) || ok && p.mark != ',' && !p.grouped {
		return text
	}
	n, _ := ParseNumber(Clean(text))
	decimal := '.'
	if v != n.Point {
		decimal = ','
	}
	return figures.ReplaceAllStringFunc(text, func(marked string) string {
		return strings.Map(func(c rune) rune {
			switch {
			case c == decimal:
				return '.'
			case strings.ContainsRune(digits, c):
				return c
			}
			return -1
		}, marked)
	})
}

// portableDate spells a count of days as ISO 8601 does, to the millisecond.
func portableDate(days float64) string {
	epoch := seconds(time.Unix(0, 0))
	t := time.UnixMilli(int64(math.Round(1000 * (days*secondsPerDay - epoch)))).UTC()
	return strings.TrimSuffix(t.Format(LocalLayout), " 00:00:00")
}
