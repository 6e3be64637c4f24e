package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
	"github.com/rml-notebooks/robustml/rml/table/internal/notation"
)

// A category is a column read as a list of levels.
type category struct {
	levels  []*level
	codes   []int32  // by row, into levels; -1 if missing
	known   int      // rows that have a level
	merged  []string // which spellings were taken for which
	dropped string   // a mark of a missing value that was met, if any
}

type level struct {
	name  string // the commonest spelling
	key   string
	value float64 // +Inf unless it is a number
	rows  int
}

// A strictness says which spellings make one level.
type strictness int

const (
	loose    strictness = iota // all that differ only in case and spaces
	cautious                   // the same, but not short codes such as Aa and AA if both are common
	exact                      // none
)

// spellings returns the different cells of a column, tidied and in order of first
// appearance, and each row's index among them.
func spellings(cells *grid.Column) (found []*level, codes []int32) {
	tidy, decimals, texts := map[string]int32{}, map[grid.Decimal]int32{}, map[string]int32{}
	add := func(i int) int32 {
		name := notation.Clean(cells.Text(i))
		if _, ok := tidy[name]; !ok {
			tidy[name], found = int32(len(found)), append(found, &level{name: name, value: math.Inf(1)})
		}
		return tidy[name]
	}
	codes = make([]int32, cells.Len())
	for i := range codes {
		var seen bool
		if d, ok := cells.Decimal(i); ok {
			if codes[i], seen = decimals[d]; !seen {
				codes[i] = add(i)
				decimals[d] = codes[i]
			}
		} else if codes[i], seen = texts[cells.Text(i)]; !seen {
			codes[i] = add(i)
			texts[cells.Text(i)] = codes[i]
		}
		found[codes[i]].rows++
	}
	return found, codes
}

// categorise returns the levels of a column, in order: numbers first, then text.
func categorise(q *quantity, strict strictness) *category {
	found, codes := spellings(q.cells)
	c := &category{codes: codes}
	met := int32(0)
	for i, code := range codes {
		if code != met {
			continue
		}
		met++
		l := found[code]
		switch {
		case l.name == "":
		case q.missing(l.name) && (strict != exact || q.content == numbers):
			c.dropped = cmp.Or(c.dropped, l.name)
		default:
			l.identify(q, i, strict)
		}
	}

	if strict != exact && q.others > 0 {
		joinAnswers(found)
	}

	// Each spelling joins the commonest that has its key.
	byRows := slices.SortedFunc(slices.Values(found), func(a, b *level) int { return cmp.Or(b.rows-a.rows, cmp.Compare(a.name, b.name)) })
	heads, index := map[string]*level{}, map[string]int32{}
	for _, l := range byRows {
		head := heads[l.key]
		if head != nil && strict == cautious && q.content == text && utf8.RuneCountInString(l.key) <= 2 && l.rows > max(2, head.rows/10) {
			l.key, head = l.key+" "+l.name, nil
		}
		switch {
		case l.key == "":
			continue
		case head == nil:
			heads[l.key], c.levels = l, append(c.levels, l)
		default:
			if head.rows += l.rows; math.IsInf(l.value, 1) || math.IsInf(head.value, 1) {
				c.merged = append(c.merged, fmt.Sprintf("%s is read as %s", quote(l.name), quote(head.name)))
			}
		}
		c.known += l.rows
	}
	slices.SortFunc(c.levels, func(a, b *level) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.key, b.key)) })
	for code, l := range c.levels {
		index[l.key] = int32(code + 1)
	}
	final := make([]int32, len(found))
	for code, l := range found {
		final[code] = index[l.key] - 1
	}
	for i, code := range codes {
		codes[i] = final[code]
	}
	return c
}

// joinAnswers gives one key to the ways of saying yes, and one to those of saying no, if
// the column says nothing else but for a few strays.
func joinAnswers(found []*level) {
	answers := map[string]string{"yes": "yes", "y": "yes", "true": "yes", "1": "yes", "no": "no", "n": "no", "false": "no", "0": "no"}
	for _, l := range found {
		if l.key != "" && answers[l.key] == "" && l.rows > 2 {
			return
		}
	}
	for _, l := range found {
		l.key = cmp.Or(answers[l.key], l.key)
	}
}

// identify sets the key and the value of a spelling that stands in row i.
func (l *level) identify(q *quantity, i int, strict strictness) {
	if l.key = l.name; strict != exact {
		l.key = notation.Fold(l.name)
	}
	if v := q.value(i); !math.IsNaN(v) {
		if l.value = v; q.content == numbers && !q.long && q.codes == 0 && strict != exact {
			l.key = strconv.FormatFloat(v+0, 'g', -1, 64) // 1 and 1.0 are one
		}
	}
}

func (c *category) names() []string {
	names := make([]string, len(c.levels))
	for i, l := range c.levels {
		names[i] = l.name
	}
	return names
}

// value returns the index of a row's level, or NaN if it has none.
func (c *category) value(i int) float64 {
	if c.codes[i] < 0 {
		return math.NaN()
	}
	return float64(c.codes[i])
}

// mergers tells of the spellings that were merged.
func (c *category) mergers(column string) []Notice {
	if c.merged == nil {
		return nil
	}
	return []Notice{{Column: column, Text: c.merged[0] + more(len(c.merged)), Fixes: []Fix{{"categorical", column, "keeps the spellings apart"}}}}
}

// recode returns a column as indices into the given names. It also returns the rows
// that have a value which is not among them.
func recode(cells *grid.Column, names []string) (c *category, unknown []int) {
	loosen := func(name string) string {
		if n, ok := notation.ParseNumber(name); ok && n.Unit == "" && !n.Long && !math.IsNaN(n.Point) {
			return strconv.FormatFloat(n.Point+0, 'g', -1, 64)
		}
		return notation.Fold(name)
	}
	same, near := map[string]int32{}, map[string]int32{}
	for code, name := range names {
		name = notation.Clean(name)
		same[name], near[loosen(name)] = int32(code+1), int32(code+1)
	}
	found, codes := spellings(cells)
	final := make([]int32, len(found))
	for code, l := range found {
		final[code] = cmp.Or(same[l.name], near[loosen(l.name)]) - 1
	}
	for i, code := range codes {
		if codes[i] = final[code]; codes[i] < 0 && !notation.Missing(found[code].name) {
			unknown = append(unknown, i)
		}
	}
	return &category{codes: codes}, unknown
}
