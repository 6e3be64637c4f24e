package audit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// rareClasses says which classes are too rare to judge. With a row's group held out, the
// rest of its class must have two groups, or one of ten rows.
func (r *Report) rareClasses() []bool {
	groups := r.data.Groups()
	sizes := make([]map[int]int, len(r.classes)) // by class, of its first three groups
	for i := range r.data.Len() {
		y, g := int(r.data.Label(i)), i
		if groups != nil {
			g = groups[i]
		}
		if sizes[y] == nil {
			sizes[y] = map[int]int{}
		}
		if len(sizes[y]) < 3 {
			sizes[y][g]++
		}
	}
	rare := make([]bool, len(sizes))
	for y, size := range sizes {
		rare[y] = len(size) < 2
		for _, rows := range size {
			rare[y] = rare[y] || len(size) == 2 && rows < 10
		}
	}
	return rare
}

func (r *Report) noteRare() {
	const shown = 10
	var names []string
	for _, row := range r.Rows {
		if row.Verdict == Rare {
			names = append(names, fmt.Sprintf("%.40q", r.Name(row.Label)))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	if len(names) > 0 {
		r.notef("Classes with too few independent rows to judge are not flagged: %s.", strings.Join(names, ", "))
	}
}

// misspells reports whether two names differ only in accents and by one slip, in a word of
// four letters or more. Names such as "type A" and "type B" do not.
func misspells(name, right string) bool {
	words := func(s string) []string {
		return strings.Fields(strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Mn, r) {
				return -1
			}
			return unicode.ToLower(r)
		}, norm.NFD.String(s)))
	}
	a, b := differing(words(name), words(right))
	if len(a) != 1 || len(b) != 1 {
		return len(a)+len(b) == 0 && name != right
	}
	x, y := differing([]rune(a[0]), []rune(b[0]))
	swapped := len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]
	return len([]rune(b[0])) >= 4 && (max(len(x), len(y)) == 1 || swapped) &&
		!slices.ContainsFunc(slices.Concat(x, y), unicode.IsDigit)
}

// differing returns a and b without the start and the end that they share.
func differing[E comparable](a, b []E) (_, _ []E) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}
