package column

import (
	"cmp"
	"math"
	"strings"
	"sync"
)

// A Category is a column read as indices into a list of levels.
type Category struct {
	Names   []string
	Counts  []int       // of rows, by level
	Known   int         // rows that have a level
	Unknown []int       // rows that are not missing, and yet have none
	Merged  [][2]string // spellings, each with the level that it is taken for
	Dropped string      // a mark of a missing value that was met, if any

	codes []int32 // by row, into Names; -1 for no level
}

// Value returns the index of a row's level, or NaN if it has none.
func (c *Category) Value(i int) float64 {
	if c.codes[i] < 0 {
		return math.NaN()
	}
	return float64(c.codes[i])
}

// Groups returns a number for each row, which only the rows of one level share.
func (c *Category) Groups() []int {
	groups := make([]int, len(c.codes))
	for i, code := range c.codes {
		groups[i] = int(code)
		if code < 0 {
			groups[i] = len(c.Names) + i
		}
	}
	return groups
}

// MostlyDistinct reports whether the levels are many and seldom repeat, as an identifier's do.
func (c *Category) MostlyDistinct() bool { return len(c.Names) > Few && 2*len(c.Names) > c.Known }

// Match reads the column by the given levels. A cell takes the level that is spelled as it is.
// Failing that, it takes one that differs in case and spaces, then one that is the same number,
// and then one that is the same answer.
func (r *Reader) Match(names []string) *Category {
	found, indices := r.spellings()
	return r.match(found, indices, names)
}

func (r *Reader) match(found []spelling, indices []int32, names []string) *Category {
	exact := map[string]int32{}
	for code, name := range names {
		exact[name] = int32(code + 1)
	}
	index := sync.OnceValue(func() map[alias]int32 { return r.index(names) }) // few columns need it
	c := &Category{Names: names, Counts: make([]int, len(names)), codes: indices}
	codes := make([]int32, len(found))
	for k, s := range found {
		code := cmp.Or(exact[s.raw], exact[s.Text])
		if code == 0 && s.Text != "" {
			a := r.aliases(s.Cell)
			code = cmp.Or(index()[a.folded], index()[a.number], index()[a.answer])
			if code != 0 && code != index()[a.number] { // 1.0 for 1 is not worth telling
				c.Merged = append(c.Merged, [2]string{s.Text, names[code-1]})
			}
		}
		codes[k] = code - 1
		if code != 0 {
			c.Counts[code-1] += s.rows
			c.Known += s.rows
		} else if r.Missing(s.Text) {
			c.Dropped = cmp.Or(c.Dropped, s.Text)
		}
	}
	for i, k := range indices {
		c.codes[i] = codes[k]
		if codes[k] < 0 && !r.Missing(found[k].Text) {
			c.Unknown = append(c.Unknown, i)
		}
	}
	return c
}

// An alias is what two spellings of one level may share. The zero alias is none.
type alias struct{ kind, text, unit string }

type aliases struct{ folded, number, answer alias }

func (r *Reader) aliases(clean Cell) aliases {
	key := Fold(clean.Text)
	a := aliases{folded: alias{kind: "text", text: key}}
	if r.Missing(clean.Text) {
		a.folded.kind = "mark" // NA is not the level "Na."
	}
	if n, ok := ParseNumber(clean.Text); ok && !n.Long {
		key = digitsOf(either(n.Point, n.Comma, r.Comma && clean.Kind != Number))
		a.number = alias{kind: "number", text: key}
		if !isCurrency(n.Unit) {
			a.number.unit = strings.ToLower(n.Unit)
		}
	}
	if answers[key] != "" && a.number.unit == "" {
		a.answer = alias{kind: "answer", text: answers[key]}
	}
	return a
}

// index returns the level that each alias leads to, counting from 1.
func (r *Reader) index(names []string) map[alias]int32 {
	index := map[alias]int32{}
	// A dataframe holds the level 5% as 0.05, and 1.000 as either 1 or 1000.
	for code, name := range names {
		if n, ok := ParseNumber(Clean(name)); ok && !n.Long {
			index[alias{kind: "number", text: digitsOf(n.Comma)}] = int32(code + 1)
			index[alias{kind: "number", text: digitsOf(n.Point)}] = int32(code + 1)
		}
	}
	var meanings []string
	for code, name := range names {
		a := r.aliases(Cell{Text: Clean(name)})
		index[a.folded] = int32(code + 1)
		index[a.number] = int32(code + 1)
		index[a.answer] = int32(code + 1)
		meanings = append(meanings, a.answer.text)
	}
	if !areAnswers(meanings) {
		delete(index, alias{kind: "answer", text: "yes"})
		delete(index, alias{kind: "answer", text: "no"})
	}
	delete(index, alias{})
	return index
}
