package table

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

var encodingFix = []Fix{{"encoding", "NAME", "names another encoding"}}

// toUTF8 returns the text of a file, which starts with head, as UTF-8 with no byte-order mark.
func (t *Table) toUTF8(file *io.SectionReader, head []byte) (io.Reader, error) {
	named := encoding.Nop
	if name := t.options.Encoding; name != "" {
		var err error
		named, err = htmlindex.Get(name)
		if err != nil {
			return nil, refuse(`unknown encoding %s; use a name such as "utf-8" or "shift_jis"`, quote(name))
		}
	}
	text := func() io.Reader {
		return transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(named.NewDecoder()))
	}
	_, err := io.Copy(io.Discard, transform.NewReader(text(), encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		t.marked = true
		t.warn(0, encodingFix, "the text is not UTF-8, and is read as Windows-1252")
		return charmap.Windows1252.NewDecoder().Reader(text()), nil
	}
	t.marked = t.options.Encoding != "" || bytes.HasPrefix(head, []byte(byteOrderMark)) ||
		bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	return text(), err
}

// isBinary reports whether the start of a file has too many control codes for text.
func isBinary(head []byte) bool {
	const strays, bytesPerControl = 4, 25 // random bytes have one in 13
	controls := 0
	for _, c := range head {
		if c < '\t' && c != 1 || c > '\r' && c < '\x1a' { // Hive's delimiter is 1
			controls++
		}
	}
	return controls > strays+len(head)/bytesPerControl
}
