package table

import (
	"bufio"
	"bytes"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\ufeff"

// toUTF8 returns the text of in as UTF-8, with no byte-order mark.
func (t *Table) toUTF8(in *bufio.Reader) (*bufio.Reader, error) {
	head, err := peek(in)
	if err != nil {
		return nil, err
	}
	from := wideEncoding(head)
	if name := t.options.Encoding; name != "" {
		named, err := htmlindex.Get(name)
		if err != nil {
			return nil, refuse(`unknown encoding %s; use a name such as "utf-8", "windows-1251" or "shift_jis"`, quote(name))
		}
		if from == nil && !bytes.HasPrefix(head, []byte(byteOrderMark)) {
			from = named
		}
	}
	if from != nil {
		in, t.marked = bufio.NewReaderSize(from.NewDecoder().Reader(in), in.Size()), true
		if head, err = peek(in); err != nil {
			return nil, err
		}
	}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		t.marked = true
		_, err = in.Discard(len(byteOrderMark))
	}
	return in, err
}

// wideEncoding knows UTF-16 and UTF-32 by their marks, or UTF-16 by the NULs that
// pad its digits and commas. It returns nil for any other text.
func wideEncoding(head []byte) encoding.Encoding {
	var nuls [2]int
	for i, c := range head {
		if c == 0 {
			nuls[i%2]++
		}
	}
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	padded := func(side int) bool { return nuls[side] > len(head)/8 && nuls[side] > 10*nuls[1-side] }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), padded(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\xfe\xff"), padded(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// isBinary reports whether the start of a file has too many control codes for text.
func isBinary(head []byte) bool {
	controls := 0
	for _, c := range head {
		if c < '\t' && c != 1 || c > '\r' && c < '\x1a' { // Hive's delimiter is 1
			controls++
		}
	}
	return controls > 4+len(head)/25
}

// A mender reads as Windows-1252 the lines that are not UTF-8.
type mender struct{ used atomic.Bool }

func (m *mender) mend(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	m.used.Store(true)
	mended := make([]byte, 0, len(text)+len(text)/8)
	for line := range bytes.Lines(text) {
		if utf8.Valid(line) {
			mended = append(mended, line...)
			continue
		}
		for _, c := range line {
			mended = utf8.AppendRune(mended, charmap.Windows1252.DecodeByte(c))
		}
	}
	return mended
}

func (t *Table) noteMended(m *mender) {
	if m.used.Load() {
		t.marked = true
		t.note(0, []Fix{{"encoding", "NAME", "names another encoding"}}, "the text is not UTF-8, and is read as Windows-1252")
	}
}
