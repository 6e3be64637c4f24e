package column

import (
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// A Reader gives the values of a column's cells.
type Reader struct {
	*Column
	*Survey
	AsDates  bool // and not as numbers
	Comma    bool // the decimal mark, where a cell leaves it open
	Doubt    Doubt
	DoubtRow int // a cell that the doubt is about

	monthFirst bool // where a cell leaves it open
	orderGiven bool // by the user
	literal    bool // a cell that is kept as a float means that float
}

// Value returns the number or date in a row, or NaN if there is none. Typed booleans are 1 and 0.
func (r *Reader) Value(i int) float64 {
	if r.literal && r.IsFloat(i) {
		return r.values[i]
	}
	cell := r.Cell(i)
	switch cell {
	case Cell{"true", Bool}:
		return 1
	case Cell{"false", Bool}:
		return 0
	}
	return r.parse(cell)
}

func (r *Reader) parse(cell Cell) float64 {
	if r.AsDates {
		if d, ok := ParseDate(Clean(cell.Text)); ok {
			return either(d.DayFirst, d.MonthFirst, r.monthFirst)
		}
		return math.NaN()
	}
	comma := r.Comma && cell.Kind != Number
	if p, ok := scanPlain(cell.Text); ok && r.Unit == "" {
		return p.value(cell.Text, comma)
	}
	if n, ok := ParseNumber(Clean(cell.Text)); ok && r.accepts(n.Unit) {
		return either(n.Point, n.Comma, comma)
	}
	return math.NaN()
}

// either returns the preferred of two readings, or the other if that one cannot be.
func either(first, second float64, preferSecond bool) float64 {
	if math.IsNaN(first) || preferSecond && !math.IsNaN(second) {
		return second
	}
	return first
}

// Strays counts the cells that are not missing and yet have no value, and finds the first.
func (r *Reader) Strays() (first, n int) {
	n = r.Others + r.Dates
	if r.AsDates {
		n = r.Others + r.Numbers
	}
	for i := 0; n > 0 && i < r.Len(); i++ {
		if math.IsNaN(r.Value(i)) && !Absent(Clean(r.Text(i))) {
			return i, n
		}
	}
	return 0, 0
}

// Expected says what a stray cell should have been: "a number", for instance.
func (r *Reader) Expected() string {
	switch {
	case r.AsDates:
		return "a date"
	case r.Unit != "":
		return fmt.Sprintf("a number in %q", r.Unit)
	}
	return "a number"
}

// GuessClasses reports whether a label holds classes, and not a quantity. Text does, and so
// do whole numbers that are few. There may be more if the column is called a class, and
// numbers them all from 0 or 1. If the numbers could well be either, it returns how many differ.
func (r *Reader) GuessClasses() (classes bool, doubtful int) {
	const (
		rowsPerClass = 5    // fewer make too thin a class, whatever the column is called
		rowsPerValue = 10   // a quantity seldom repeats its values more often
		sparsest     = 1.25 // numbers to a class, if a sample lacks a few of the classes
	)
	if r.Content != Numbers && r.Content != Dates {
		return true, 0
	}
	seen := map[float64]bool{}
	known := 0
	low, high := math.Inf(1), math.Inf(-1)
	for i := range r.Len() {
		v := r.Value(i)
		if math.IsNaN(v) || math.IsInf(v, 0) {
			continue
		}
		seen[v] = true
		if v != math.Trunc(v) || len(seen) > limit.Levels {
			return false, 0
		}
		known++
		low = min(low, v)
		high = max(high, v)
	}
	n := len(seen)
	called := HasWord(Words(r.Name), "class", "label", "category", "cluster", "species", "type")
	numbered := (low == 0 || low == 1) && high-low == float64(n-1) && known >= rowsPerClass*n
	couldBeNumbered := low >= 0 && high <= sparsest*float64(n) && known > n
	switch {
	case n <= 2:
		return true, 0
	case n <= min(Few, known/2) || called && numbered:
		return true, n
	case n <= Few || known >= rowsPerValue*n || couldBeNumbered:
		return false, n
	}
	return false, 0
}
