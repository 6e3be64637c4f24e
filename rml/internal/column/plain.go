package column

import (
	"strconv"
	"strings"
)

// A plain number is written as programs write them: 12, -0,50 or 1.5e-07. Nearly every cell
// is one, and strconv reads it with no need of [ParseNumber].
type plain struct {
	places  int  // digits after the mark, or -1 if an exponent follows them
	mark    byte // a point, a comma, or 0 for neither
	grouped bool // the mark could also part thousands, as in 1,234
	long    bool // it is a whole number of more than exactDigits
}

// exactDigits is the most digits that a float64 or a spreadsheet is sure to keep.
const exactDigits = 15

// ParsePlain reads a number that has no more than a sign, one mark and an exponent. The mark is
// taken for a decimal one.
func ParsePlain(s string) (v float64, ok bool) {
	p, ok := scanPlain(s)
	if !ok {
		return 0, false
	}
	return p.value(s, p.mark == ','), true
}

func scanPlain(s string) (p plain, ok bool) {
	s = strings.TrimPrefix(s, "-")
	whole := countDigits(s)
	if whole == 0 || whole > 1 && s[0] == '0' {
		return p, false
	}
	rest := s[whole:]
	p.long = rest == "" && whole > exactDigits
	if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') {
		p.places = countDigits(rest[1:])
		if p.places == 0 {
			return p, false
		}
		p.mark = rest[0]
		rest = rest[1+p.places:]
		p.grouped = p.places == 3 && whole <= 3 && s[0] != '0' && rest == ""
	}
	if len(rest) > 2 && (rest[0] == 'e' || rest[0] == 'E') && (rest[1] == '+' || rest[1] == '-') {
		p.places = -1
		return p, countDigits(rest[2:]) == len(rest[2:])
	}
	return p, rest == ""
}

func countDigits(s string) int {
	n := 0
	for n < len(s) && s[n] >= '0' && s[n] <= '9' {
		n++
	}
	return n
}

// value reads the text that p was scanned from. The decimal mark matters only if it is grouped.
func (p plain) value(text string, comma bool) float64 {
	if p.grouped && comma != (p.mark == ',') {
		text = strings.Replace(text, string(p.mark), "", 1)
	} else if p.mark == ',' {
		text = strings.Replace(text, ",", ".", 1)
	}
	v, _ := strconv.ParseFloat(text, 64) // out of range, it is infinite
	return v
}
