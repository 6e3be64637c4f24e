package column

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

// A Folding says which spellings make one level.
type Folding int

// The foldings.
const (
	Loose    Folding = iota // all that differ only in case and spaces, or in how they say yes, no or a number
	Cautious                // the same, but not short codes such as Aa and AA if both are common
	Exact                   // none; and among text, a mark such as NA is a level
)

// slips is the most rows that a spelling can have and still be taken for a slip.
const slips = 2

// A spelling is one of the different cells of a column.
type spelling struct {
	Cell        // with clean text
	raw  string // as it was first written, less its outer spaces
	rows int
}

// spellings returns the different cells in order of first appearance, and each row's index among them.
func (c *Column) spellings() (found []spelling, indices []int32) {
	seen := map[string]int32{}
	indices = make([]int32, c.Len())
	for i := range indices {
		written := c.Text(i)
		index, ok := seen[written]
		if !ok {
			index = int32(len(found))
			seen[written] = index
			text := strings.TrimSpace(written)
			if c.FloatBits != 0 && c.Kind(i) == Number {
				v, _ := strconv.ParseFloat(text, 64)
				text = digitsOf(v)
			}
			found = append(found, spelling{Cell: Cell{Clean(text), c.Kind(i)}, raw: text})
		}
		indices[i] = index
		found[index].rows++
	}
	return found, indices
}

// digitsOf spells a number without an exponent, and −0 as 0.
func digitsOf(v float64) string { return strconv.FormatFloat(v+0, 'f', -1, 64) }

// A level is one or more spellings, under the commonest of them.
type level struct {
	name  string
	key   string  // what its spellings share
	value float64 // +Inf unless it is a number or a date
	rows  int
}

// Levels finds the levels of the column, numbers first and then text, and reads it by them.
// The rows get their levels just as they would from [Reader.Match], so a model meets its
// training rows again as it first saw them.
func (r *Reader) Levels(folding Folding) *Category {
	found, indices := r.spellings()
	levels := r.identify(found, folding)
	if folding != Exact && r.Others > 0 {
		joinAnswers(levels)
	}
	slices.SortFunc(levels, func(a, b level) int {
		return cmp.Or(cmp.Compare(a.key, b.key), b.rows-a.rows, cmp.Compare(a.name, b.name))
	})
	var kept []level
	for _, alike := range groupby.Key(levels, func(l level) string { return l.key }) {
		if len(alike) > 1 && r.Content == Texts && areCodes(alike[0], alike[1], folding) {
			kept = append(kept, alike...)
		} else {
			kept = append(kept, alike[0])
		}
	}
	slices.SortStableFunc(kept, func(a, b level) int { return cmp.Compare(a.value, b.value) })
	var names []string
	for _, l := range kept {
		names = append(names, l.name)
	}
	return r.match(found, indices, names)
}

// identify returns a level for each clean text that is not missing.
func (r *Reader) identify(found []spelling, folding Folding) []level {
	measured := r.Content == Numbers && !r.Long && r.Codes == 0 // so that 1 and 1.0 are one
	levels := map[string]level{}
	for _, s := range found {
		if s.Text == "" || r.Missing(s.Text) && (folding != Exact || r.Content == Numbers) {
			continue
		}
		l := level{name: s.Text, value: r.parse(s.Cell), rows: levels[s.Text].rows + s.rows}
		switch {
		case folding == Exact:
			l.key = s.Text
		case measured && !math.IsNaN(l.value):
			l.key = digitsOf(l.value) + r.Unit
		default:
			l.key = Fold(s.Text)
		}
		if math.IsNaN(l.value) {
			l.value = math.Inf(1)
		}
		levels[s.Text] = l
	}
	return slices.Collect(maps.Values(levels))
}

// areCodes reports whether the two commonest spellings of one key are different things,
// as the genotypes AA and Aa are. Under any folding so are the vowels hid and hId, since nobody
// capitalises a word in that way.
func areCodes(first, second level, folding Folding) bool {
	const (
		longest = 2  // letters; a longer text is a word, whose case means nothing
		rarest  = 10 // a spelling that is so many times rarer than the other is a slip
	)
	short := utf8.RuneCountInString(first.key) <= longest && first.key != "no"
	phonetic := innerCapital.MatchString(first.name) || innerCapital.MatchString(second.name)
	return (short && folding == Cautious || phonetic) && second.rows > max(slips, first.rows/rarest)
}

// innerCapital matches a short code with a capital between small letters.
var innerCapital = regexp.MustCompile(`^\p{Ll}\p{Lu}\p{Ll}$`)

// answers gives the meaning of the ways to say yes and no.
var answers = map[string]string{
	"yes": "yes", "y": "yes", "true": "yes", "1": "yes",
	"no": "no", "n": "no", "false": "no", "0": "no",
}

// joinAnswers gives one key to the ways of saying yes, and one to those of saying no, if
// the column says nothing else but for slips.
func joinAnswers(levels []level) {
	var meanings []string
	for _, l := range levels {
		if answers[l.key] == "" && l.rows > slips {
			return
		}
		meanings = append(meanings, answers[l.key])
	}
	if !areAnswers(meanings) {
		return
	}
	for i, l := range levels {
		levels[i].key = cmp.Or(meanings[i], l.key)
	}
}

// areAnswers reports whether levels with these meanings answer a question of yes or no.
// N, S, E and W do not.
func areAnswers(meanings []string) bool {
	return !slices.Contains(meanings, "") || slices.Contains(meanings, "yes") && slices.Contains(meanings, "no")
}
