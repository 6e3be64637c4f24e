package column

import (
	"math"
	"strings"
	"unicode"
)

// Few is the most values that a column of numbers can have and still be a list of
// classes or levels.
const Few = 20

// A Content is what a column holds, for the most part.
type Content string

// The contents.
const (
	Nothing Content = "nothing"
	Numbers Content = "numbers"
	Dates   Content = "dates"
	Texts   Content = "text"
)

// A Survey counts the kinds of cell in a column.
type Survey struct {
	Content Content
	Numbers int // in the column's unit
	Dates   int
	Others  int    // neither those nor missing
	Codes   int    // numbers such as 00123
	Unit    string // the commonest
	Long    bool   // some are whole numbers of over 15 digits

	signs  bool // some cell is a plus sign, so a dash is a minus
	marks  vote // for a decimal point, or else a comma
	orders vote // for the day first, or else the month
}

// Survey returns the survey of the column, which is made once.
func (c *Column) Survey() *Survey {
	c.once.Do(func() { c.survey = survey(c) })
	return c.survey
}

func survey(c *Column) *Survey {
	s := new(Survey)
	units := map[string]int{}
	var plains, words int
	for i := range c.Len() {
		typed := c.Kind(i) == Number // its point is a decimal point, whatever the other cells say
		if p, ok := c.plain(i); ok {
			plains++
			s.Long = s.Long || p.long
			if p.mark != 0 && !typed {
				s.marks.add(i, p.mark == '.' || p.grouped, p.mark == ',' || p.grouped)
			}
			continue
		}
		clean := Clean(c.Text(i))
		if Absent(clean) {
			if !Missing(clean) {
				words++
			}
		} else if n, ok := ParseNumber(clean); ok {
			units[n.Unit]++
			s.Long = s.Long || n.Long
			if n.Code {
				s.Codes++
			}
			if n.Point != n.Comma && !typed {
				s.marks.add(i, !math.IsNaN(n.Point), !math.IsNaN(n.Comma))
			}
		} else if d, ok := ParseDate(clean); ok {
			s.Dates++
			if d.DayFirst != d.MonthFirst {
				s.orders.add(i, !math.IsNaN(d.DayFirst), !math.IsNaN(d.MonthFirst))
			}
		} else {
			s.Others++
			s.signs = s.signs || clean == "+"
		}
	}
	units[""] += plains
	s.countUnits(units)
	s.Content = s.decide(c)
	if s.Content == Nothing && words > 0 {
		s.Content = Texts
	}
	return s
}

// Missing reports whether clean text marks a missing value in this column.
func (s *Survey) Missing(clean string) bool {
	if s.Content != Texts {
		return Absent(clean)
	}
	return Missing(clean) && (!s.signs || clean != "-" && clean != "--")
}

// ManyNumbers reports whether over a quarter of the cells that hold anything are numbers.
func (s *Survey) ManyNumbers() bool { return 4*s.Numbers > s.Numbers+s.Dates+s.Others }

// countUnits chooses the column's unit, and counts numbers in any other as no numbers.
func (s *Survey) countUnits(units map[string]int) {
	best := 0
	for unit, n := range units {
		if isCurrency(unit) && n > 0 {
			n += units[""]
		}
		if n > best || n == best && unit < s.Unit {
			s.Unit = unit
			best = n
		}
	}
	for unit, n := range units {
		if s.accepts(unit) {
			s.Numbers += n
		} else {
			s.Others += n
		}
	}
}

// accepts reports whether a number in a unit belongs with the rest. A currency sign
// may be left off, but 500 g is not 500 kg, and 12 may not be 12%.
func (s *Survey) accepts(unit string) bool {
	return strings.EqualFold(unit, s.Unit) || unit == "" && isCurrency(s.Unit)
}

func isCurrency(unit string) bool {
	return strings.ContainsFunc(unit, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
}

func (s *Survey) decide(c *Column) Content {
	const (
		typos       = 2  // so many cells of another kind may be slips in any column
		mostly      = 4  // four cells to one make the column's kind
		nearlyAll   = 9  // nine to one do so whatever the rest are
		rowsPerCode = 50 // a leading zero in one of so many whole numbers is no slip
	)
	strays := s.Others + s.Dates
	switch {
	case s.Numbers+strays == 0:
		return Nothing
	case s.Dates > 0 && s.Dates >= mostly*(s.Numbers+s.Others):
		return Dates
	case s.Numbers <= strays, rowsPerCode*s.Codes >= s.Numbers && s.marks == vote{}:
		return Texts
	case strays <= typos && s.Numbers >= mostly*strays:
		return Numbers
	}
	// Measurements with the odd "<0.5" among them are numbers. 1, 2, 3 and "4+" are
	// levels, and numbers mixed with all sorts of text are codes.
	values, words := s.variety(c)
	if values > Few && (words <= Few || s.Numbers >= nearlyAll*strays) {
		return Numbers
	}
	return Texts
}

// variety counts the different numbers and other texts, each to just past a few.
func (s *Survey) variety(c *Column) (values, words int) {
	seen := map[string]bool{}
	for i := 0; i < c.Len() && min(values, words) <= Few; i++ {
		if _, ok := c.plain(i); ok && values > Few && s.accepts("") {
			continue
		}
		clean := Clean(c.Text(i))
		tally := &words
		if n, ok := ParseNumber(clean); ok && s.accepts(n.Unit) {
			tally = &values
		}
		if *tally <= Few && !seen[clean] && !Absent(clean) {
			seen[clean] = true
			*tally++
		}
	}
	return values, words
}
