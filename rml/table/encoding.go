package table

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

var encodingFix = []Fix{{"encoding", "NAME", "names another encoding"}}

// marks gives the encoding that each byte-order mark stands for. UTF-32's must be tried before UTF-16's.
var marks = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{byteOrderMark, encoding.Nop},
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// toUTF8 returns a function that opens the text of a file, which starts with head, as UTF-8 with
// no byte-order mark.
func (t *Table) toUTF8(file *io.SectionReader, head []byte) (func() io.Reader, error) {
	from := encoding.Nop
	if name := t.options.Encoding; name != "" {
		var err error
		from, err = htmlindex.Get(name)
		if err != nil {
			return nil, refuse(`unknown encoding %s; use a name such as "utf-8" or "shift_jis"`, quote(name))
		}
	}
	start := int64(0)
	for _, m := range marks {
		if bytes.HasPrefix(head, []byte(m.mark)) {
			from = m.encoding
			start = int64(len(m.mark))
			break
		}
	}
	t.marked = t.options.Encoding != "" || start > 0
	text := func() io.Reader { return io.NewSectionReader(file, start, file.Size()-start) }
	if from != encoding.Nop {
		return func() io.Reader { return from.NewDecoder().Reader(text()) }, nil
	}
	_, err := io.Copy(io.Discard, transform.NewReader(text(), encoding.UTF8Validator))
	invalid := errors.Is(err, encoding.ErrInvalidUTF8)
	usual := t.options.like().Encoding
	if t.options.Encoding == "" && usual != "" && (invalid || bytes.IndexByte(head, 0) >= 0) { // UTF-16 has zeros
		t.options.Encoding = usual
		return t.toUTF8(file, head)
	}
	if invalid {
		t.marked = true
		t.warn(0, encodingFix, "the text is not UTF-8, and is read as Windows-1252")
		return func() io.Reader { return charmap.Windows1252.NewDecoder().Reader(text()) }, nil
	}
	return text, err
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
