package table

import (
	"math"
	"strings"
	"unicode"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
	"github.com/rml-notebooks/robustml/rml/table/internal/notation"
)

// few is the most values that a column of numbers can have and still be a list of
// classes or levels.
const few = 20

// A content is what a column holds, for the most part.
type content int

const (
	nothing content = iota
	numbers
	dates
	text
)

// A survey counts the kinds of cell in a column.
type survey struct {
	content content
	numbers int // in the column's unit
	dates   int
	others  int    // neither those nor absent
	unit    string // the commonest
	codes   int    // numbers such as 00123
	long    bool   // some are whole numbers of over 15 digits
	signs   bool   // some cell is a plus sign, so a dash is a minus
	marks   vote   // for a decimal point, or else a comma
	orders  vote   // for the day first, or else the month
}

// A vote counts the cells that allow only one of two readings, and those that allow
// both and differ by it.
type vote struct {
	first, second int
	open          int
	openRow       int // the first such
}

func (v *vote) add(row int, first, second float64) {
	switch {
	case first == second:
	case math.IsNaN(second):
		v.first++
	case math.IsNaN(first):
		v.second++
	default:
		v.addOpen(row)
	}
}

func (v *vote) addOpen(row int) {
	if v.open++; v.open == 1 {
		v.openRow = row
	}
}

func surveyCells(cells *grid.Column) *survey {
	s := new(survey)
	units, bare, words := map[string]int{}, 0, 0
	for i := range cells.Len() {
		typed := cells.Kind(i) == grid.Number
		if d, ok := cells.Decimal(i); ok {
			switch bare++; {
			case d.Mark() == 0:
				s.long = s.long || d.Long()
			case typed:
			case d.Grouped():
				s.marks.addOpen(i)
			case d.Mark() == '.':
				s.marks.first++
			default:
				s.marks.second++
			}
			continue
		}
		clean := notation.Clean(cells.Text(i))
		if notation.Absent(clean) {
			if !notation.Missing(clean) {
				words++
			}
		} else if n, ok := notation.ParseNumber(clean); ok {
			units[n.Unit]++
			s.long = s.long || n.Long
			if n.Code {
				s.codes++
			}
			if !typed {
				s.marks.add(i, n.Point, n.Comma)
			}
		} else if d, ok := notation.ParseDate(clean); ok {
			s.dates++
			s.orders.add(i, d.DayFirst, d.MonthFirst)
		} else {
			s.others++
			s.signs = s.signs || clean == "+"
		}
	}
	units[""] += bare
	s.countUnits(units)
	if s.content = s.decide(cells); s.content == nothing && words > 0 {
		s.content = text
	}
	return s
}

// missing reports whether clean text marks a missing value in this column.
func (s *survey) missing(clean string) bool {
	if s.content != text {
		return notation.Absent(clean)
	}
	return notation.Missing(clean) && (!s.signs || clean != "-" && clean != "--")
}

// countUnits chooses the column's unit, and counts numbers in any other as no numbers.
func (s *survey) countUnits(units map[string]int) {
	best := 0
	for unit, n := range units {
		if isCurrency(unit) && n > 0 {
			n += units[""]
		}
		if n > best || n == best && unit < s.unit {
			s.unit, best = unit, n
		}
	}
	for unit, n := range units {
		if s.accepts(unit) {
			s.numbers += n
		} else {
			s.others += n
		}
	}
}

// accepts reports whether a number in a unit belongs with the rest. A currency sign
// may be left off, but 500 g is not 500 kg, and 12 may not be 12%.
func (s *survey) accepts(unit string) bool {
	return strings.EqualFold(unit, s.unit) || unit == "" && isCurrency(s.unit)
}

func isCurrency(unit string) bool {
	return strings.ContainsFunc(unit, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
}

func (s *survey) decide(cells *grid.Column) content {
	strays := s.others + s.dates
	switch {
	case s.numbers+strays == 0:
		return nothing
	case s.dates > 0 && s.dates >= 4*(s.numbers+s.others):
		return dates
	case s.numbers <= strays, 50*s.codes >= s.numbers && s.marks == vote{}:
		return text
	case strays <= 2 && s.numbers >= 4*strays:
		return numbers
	}
	// Measurements with the odd "<0.5" among them are numbers. 1, 2, 3 and "4+" are
	// levels, and numbers mixed with all sorts of text are codes.
	values, words := s.variety(cells)
	if values > few && (words <= few || s.numbers >= 9*strays) {
		return numbers
	}
	return text
}

// variety counts the different numbers and other texts, each to just past a few.
func (s *survey) variety(cells *grid.Column) (values, words int) {
	seen := map[string]bool{}
	for i := 0; i < cells.Len() && min(values, words) <= few; i++ {
		if _, ok := cells.Decimal(i); ok && values > few && s.accepts("") {
			continue
		}
		clean := notation.Clean(cells.Text(i))
		tally := &words
		if n, ok := notation.ParseNumber(clean); ok && s.accepts(n.Unit) {
			tally = &values
		}
		if *tally <= few && !seen[clean] && !notation.Absent(clean) {
			seen[clean] = true
			*tally++
		}
	}
	return values, words
}
