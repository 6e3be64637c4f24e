package column

import (
	"cmp"
	"strings"
)

// Conventions settle the cells that can be read in two ways, such as 1,234 and 01/02/2024.
// What the user has said comes first, then the cell's own column, then any [Habit], then the
// other columns.
type Conventions struct {
	Decimal              rune // '.' or ',', if the user has said
	DayFirst, MonthFirst bool // likewise
	Delimiter            rune // of the file, if it has one

	marks, orders vote // of all columns
	habits        map[*Column]Habit
}

// Learn counts how a column of the table writes its numbers or dates.
func (all *Conventions) Learn(c *Column) {
	switch s := c.Survey(); s.Content {
	case Numbers:
		all.marks.first += s.marks.first
		all.marks.second += s.marks.second
	case Dates:
		all.orders.first += s.orders.first
		all.orders.second += s.orders.second
	}
}

// A Doubt is what the conventions leave unsettled in a column.
type Doubt string

// The doubts, in words that follow the cell. Values may be used only under the first two.
const (
	Settled     Doubt = ""
	GuessedMark Doubt = "has a mark whose meaning is guessed"
	OpenMark    Doubt = "may have a decimal mark or a thousands mark"
	OpenOrder   Doubt = "may start with the day or the month"
)

// Reader returns the reader of a column.
func (all *Conventions) Reader(c *Column) *Reader {
	s := c.Survey()
	r := &Reader{Column: c, Survey: s, AsDates: s.Dates > s.Numbers}
	switch {
	case r.AsDates:
		r.DoubtRow = s.orders.firstOpen
		r.orderGiven = all.DayFirst || all.MonthFirst
		r.monthFirst, r.Doubt = all.settleOrder(s.orders, all.habits[c].MonthFirst)
	case all.Decimal != 0 || s.marks.open == 0:
		r.Comma = all.Decimal == ','
	default:
		r.DoubtRow = s.marks.firstOpen
		r.Comma, r.Doubt = all.settleMark(s.marks, all.habits[c].Comma, c.Text(r.DoubtRow))
	}
	r.literal = !r.AsDates && !r.Comma && s.Unit == ""
	return r
}

func (all *Conventions) settleMark(own vote, habit Choice, example string) (comma bool, doubt Doubt) {
	comma, ok := own.winner()
	if ok {
		return comma, Settled
	}
	if habit != "" {
		comma, ok = habit == yes, true
	} else if own.first == 0 {
		comma, ok = all.marks.winner()
	}
	hasComma := strings.Contains(example, ",")
	byDelimiter := !ok && all.marks.second+own.second == 0 // no cell shows a decimal comma
	if byDelimiter {
		ok = all.Delimiter == ',' || all.Delimiter != ';' && !hasComma
	}
	switch {
	case !ok:
		return comma, OpenMark
	case hasComma != comma, byDelimiter && all.Delimiter != ',':
		return comma, GuessedMark
	}
	return comma, Settled
}

func (all *Conventions) settleOrder(own vote, habit Choice) (monthFirst bool, doubt Doubt) {
	if all.DayFirst || all.MonthFirst || own.open == 0 {
		return all.MonthFirst, Settled
	}
	if habit != "" && own.first+own.second == 0 {
		return habit == yes, Settled
	}
	monthFirst, ok := cmp.Or(vote{first: own.first, second: own.second}, all.orders).winner()
	if !ok {
		return monthFirst, OpenOrder
	}
	return monthFirst, Settled
}

// A vote counts the cells whose value depends on which of two readings is taken.
type vote struct {
	first, second int // cells that allow only that reading
	open          int // cells that allow both
	firstOpen     int // the row of one such
}

func (v *vote) add(row int, allowsFirst, allowsSecond bool) {
	switch {
	case !allowsSecond:
		v.first++
	case !allowsFirst:
		v.second++
	default:
		if v.open == 0 {
			v.firstOpen = row
		}
		v.open++
	}
}

// winner returns whether the second reading wins, and whether it is by enough to go by.
func (v vote) winner() (second, ok bool) {
	const margin = 20 // which a slip or two does not upset
	return v.second > v.first, v.first > margin*v.second || v.second > margin*v.first
}
