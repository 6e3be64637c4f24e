package delimited

import (
	"bytes"
	"regexp"
)

var hint = regexp.MustCompile(`^"?(?i:sep)=([[:punct:]\t ])"?[,;\t]*[\r\n]`)

// Hint returns the delimiter that a first line such as "sep=;" names, and the
// length of that line without its end. The length is 0 if there is no such line.
func Hint(head []byte) (delimiter byte, n int) {
	m := hint.FindSubmatch(head)
	if m == nil || !Valid(rune(m[1][0])) {
		return 0, 0
	}
	return m[1][0], len(m[0]) - 1
}

// Valid reports whether r can be a delimiter.
func Valid(r rune) bool {
	return r > 0 && r < 0x7f && bytes.ContainsRune([]byte(",;\t| :^~!#$%&*/\\\x01\x1f"), r)
}

// Sniff guesses the delimiter from the start of a file. It is the one that cuts the
// most rows to one width. A tie goes to the rarer character: text and numbers hold
// commas far more often than tabs.
func Sniff(head []byte) byte {
	best, most := byte(','), 0
	for _, delimiter := range []byte("\t;|, ") {
		if delimiter == ' ' && most > 0 {
			break
		}
		if rows := evenRows(head, delimiter); rows > most {
			best, most = delimiter, rows
		}
	}
	return best
}

// evenRows counts the first rows that have the commonest width above one. It
// returns 0 if they are too few for the delimiter to be believed.
func evenRows(head []byte, delimiter byte) int {
	if whole := wholeRows(head, delimiter); whole > 0 && len(head) >= SniffBytes {
		head = head[:whole]
	}
	p := parser{delimiter: delimiter}
	_ = p.parse(head) // the rows before a fault still count, and Read will report it
	counts, most := map[int32]int{}, 0
	for _, width := range p.grid.Widths {
		if width > 1 {
			counts[width]++
			most = max(most, counts[width])
		}
	}
	if rows := p.grid.Len(); delimiter == ' ' && most < rows || 4*most < rows {
		return 0
	}
	return most
}

// SniffBytes is how much of a file [Sniff] should be given.
const SniffBytes = 1 << 16
