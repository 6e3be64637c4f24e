package delimited

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/transform"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// An EscapeError tells of a quote that is escaped with a backslash, as Spark and R write it.
// The text must be read again through [Unescape].
type EscapeError struct{ *grid.LineError }

func (e EscapeError) Unwrap() error { return e.LineError }

// escapedQuote matches a quoted cell up to the next quote, if a backslash comes before that.
const escapedQuote = `(?:^|,)"[^"]*\\"`

// compile compiles a pattern in which a comma stands for the delimiter.
func compile(pattern string, delimiter rune) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(pattern, ",", fmt.Sprintf(`\x%02x`, delimiter)))
}

// Unescape turns \" into "" and \\ into \ within the quoted cells of a text.
func Unescape(text io.Reader, delimiter rune) io.Reader {
	return transform.NewReader(text, &unescaper{delimiter: byte(delimiter)})
}

type unescaper struct {
	transform.NopResetter
	delimiter byte
	quoted    bool // within the quotes of a cell
	bare      bool // within a cell that has none
}

func (u *unescaper) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < 2 {
			return written, read, transform.ErrShortDst
		}
		c := src[read]
		switch escape := u.quoted && c == '\\'; {
		case escape && read+1 == len(src) && !atEOF:
			return written, read, transform.ErrShortSrc
		case escape && bytes.HasPrefix(src[read:], []byte(`\\`)):
			read++
		case escape && bytes.HasPrefix(src[read:], []byte(`\"`)):
			read++
			c = '"'
			dst[written] = c
			written++
		case c == '"' && !u.bare:
			u.quoted = !u.quoted
		case !u.quoted:
			u.bare = c != u.delimiter && c != '\n' && c != '\r'
		}
		dst[written] = c
		written++
		read++
	}
	return written, read, nil
}
