// Package spelling recognises a slip in the name of a class.
package spelling

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Meant returns the place of the name that a slip was meant for, if there is just one.
func Meant(slip string, names []string) (place int, found bool) {
	near := func(name string) bool { return Misspells(slip, name) }
	place = slices.IndexFunc(names, near)
	return place, place >= 0 && !slices.ContainsFunc(names[place+1:], near)
}

// Misspells reports whether two names differ only in accents and by one slip, in a word of
// four letters or more. Names such as "type A" and "type B" do not.
func Misspells(name, right string) bool {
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
