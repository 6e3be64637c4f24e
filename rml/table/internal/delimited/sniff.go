package delimited

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
)

var hint = regexp.MustCompile(`^"?(?i:sep)=([[:punct:]\t ])"?[,;\t]*[\r\n]`)

// Hint returns the delimiter that a first line such as "sep=;" names, and the
// length of that line without its end. The length is 0 if there is no such line.
func Hint(head []byte) (delimiter rune, n int) {
	m := hint.FindSubmatch(head)
	if m == nil || !Valid(rune(m[1][0])) {
		return 0, 0
	}
	return rune(m[1][0]), len(m[0]) - 1
}

// Valid reports whether r can be a delimiter.
func Valid(r rune) bool { return strings.ContainsRune(",;\t| :^~!#$%&*/\\\x01\x1f", r) }

// quotedNames matches the header of R's write.table, whose rows may hold any other delimiter.
var quotedNames = regexp.MustCompile(`^"[^"\r\n]*"( "[^"\r\n]*")+[\r\n]`)

// Sniff guesses the delimiter from the start of a file. It is the one that cuts the
// most rows to one width. A tie goes to the rarer character: text and numbers hold
// commas far more often than tabs.
func Sniff(ctx context.Context, head []byte) rune {
	if end := bytes.LastIndexAny(head, "\r\n"); end > 0 && len(head) >= SniffBytes {
		head = head[:end]
	}
	if quotedNames.Match(head) && evenRows(ctx, head, ' ') > 1 {
		return ' '
	}
	best := ','
	most := 0
	for _, delimiter := range "\t;|, " {
		if delimiter == ' ' && most > 1 {
			break
		}
		if rows := evenRows(ctx, head, delimiter); rows > most {
			best = delimiter
			most = rows
		}
	}
	return best
}

// evenRows counts the first rows that have the commonest width above one. It returns 0 if they
// are too few for the delimiter to be believed: under a quarter, or for spaces, not all
// but comments and a header that has commas, or no name for the row names.
func evenRows(ctx context.Context, head []byte, delimiter rune) int {
	g, err := Read(ctx, bytes.NewReader(head), 0, delimiter) // the rows before a fault still count
	if _, escaped := errors.AsType[EscapeError](err); escaped {
		g, _ = Read(ctx, Unescape(bytes.NewReader(head), delimiter), 0, delimiter)
	}
	var widths []int32
	header := ""
	for i, width := range g.Widths {
		first := g.Columns[0].Text(i)
		comment := strings.HasPrefix(first, "# ") || delimiter == ' ' && strings.HasPrefix(first, "#")
		if !comment {
			widths = append(widths, width)
			header = cmp.Or(header, first)
		}
	}
	if delimiter == ' ' && len(widths) > 2 {
		lacksRowNames := widths[0] > 1 && widths[0] == widths[1]-1
		hasCommas := widths[0] == 1 && strings.Count(header, ",")+1 == int(widths[1])
		if lacksRowNames || hasCommas {
			widths[0] = widths[1]
		}
	}
	counts := map[int32]int{}
	most := 0
	for _, width := range widths {
		if width > 1 {
			counts[width]++
			most = max(most, counts[width])
		}
	}
	if delimiter == ' ' && most < len(widths) || 4*most < len(widths) {
		return 0
	}
	return most
}

// SniffBytes is how much of a file [Sniff] should be given.
const SniffBytes = 1 << 16
