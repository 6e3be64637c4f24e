package typeset

import (
	"sort"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// longest bounds the characters that are measured for one line.
const longest = 1000

// Wrap breaks txt into at most limit lines of the given width, at spaces
// where it can. Text that is left over gives way to an ellipsis.
func Wrap(sty text.Style, txt string, width vg.Length, limit int) string {
	var lines []string
	rest := []rune(strings.TrimSpace(txt))
	for len(rest) > 0 && len(lines) < limit {
		n := fitting(sty, rest, "", width)
		switch {
		case n == len(rest):
		case len(lines) == limit-1:
			n = fitting(sty, rest, "…", width)
			return strings.Join(append(lines, strings.TrimSpace(string(rest[:n]))+"…"), "\n")
		case rest[n] != '\n':
			for i := n; i > 0; i-- {
				if rest[i] == ' ' {
					n = i
					break
				}
			}
			n = max(n, 1)
		}
		lines = append(lines, string(rest[:n]))
		rest = []rune(strings.TrimSpace(string(rest[n:])))
	}
	return strings.Join(lines, "\n")
}

// fitting returns how much of the first line of txt fits before suffix.
func fitting(sty text.Style, txt []rune, suffix string, width vg.Length) int {
	n := 0
	for n < min(len(txt), longest) && txt[n] != '\n' {
		n++
	}
	fits := func(n int) bool { return sty.Width(string(txt[:n])+suffix) <= width }
	if fits(n) {
		return n
	}
	return sort.Search(n, func(i int) bool { return !fits(i + 1) })
}
