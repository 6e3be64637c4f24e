package column

import "cmp"

// A Habit is how a column was read, or what a whole table showed, kept for reading later tables.
// A few new rows seldom show for themselves what 1,234 or 01/02/2024 means.
type Habit struct {
	Comma      Choice `json:",omitzero"` // for the decimal mark
	MonthFirst Choice `json:",omitzero"`
	Dates      bool   `json:",omitzero"`
	Unit       string `json:",omitzero"`
}

// A Choice is yes or no, or zero if nothing has shown which.
type Choice string

const yes, no Choice = "yes", "no"

func choice(answer, known bool) Choice {
	switch {
	case !known:
		return ""
	case answer:
		return yes
	}
	return no
}

// Shown returns what the cells of the whole table show.
func (all *Conventions) Shown() Habit {
	return Habit{Comma: choice(all.marks.winner()), MonthFirst: choice(all.orders.winner())}
}

// Habit returns how a column of numbers or dates is read.
func (all *Conventions) Habit(c *Column) Habit {
	r := all.Reader(c)
	if r.AsDates {
		return Habit{Dates: true, MonthFirst: cmp.Or(
			choice(r.monthFirst, r.orderGiven || r.orders.open > 0), choice(r.orders.winner()), all.Shown().MonthFirst)}
	}
	return Habit{Unit: r.Unit, Comma: cmp.Or(
		choice(r.Comma, all.Decimal != 0 || r.marks.open > 0), choice(r.marks.winner()), all.Shown().Comma)}
}

// Follow lets a column's habit settle what its own cells do not. Shown is what the earlier table
// showed: if this one shows otherwise, it was written in another way, and the habit is dropped.
// Call it once every column has been learned.
func (all *Conventions) Follow(c *Column, h, shown Habit) {
	now := all.Shown()
	if now.Comma != "" && now.Comma != shown.Comma {
		h.Comma = ""
	}
	if now.MonthFirst != "" && now.MonthFirst != shown.MonthFirst {
		h.MonthFirst = ""
	}
	if all.habits == nil {
		all.habits = map[*Column]Habit{}
	}
	all.habits[c] = h
}
