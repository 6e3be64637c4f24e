package column

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A Numeral is what a text may mean. 1,234 means two things, and 1,5 only one.
type Numeral struct {
	// Point and Comma are the values if that is the decimal mark. Each is NaN if
	// it cannot be.
	Point, Comma float64
	// Unit is a currency sign, a per cent sign or a word such as kg. Per cents
	// have been divided by 100.
	Unit string
	// Code is set for digits that start with a needless zero, as 00123 does, and
	// for telephone numbers such as +441632960123.
	Code bool
	// Long is set for a whole number of more than 15 digits.
	Long bool
}

// ParseNumber reads clean text such as 12, -1.5e3, 1.234,5, (12), 12-, $5, 8% or 3 kg.
func ParseNumber(s string) (n Numeral, ok bool) {
	const longest = 400 // the largest float64 has 309 digits
	if len(s) > longest || !strings.ContainsFunc(s, unicode.IsDigit) {
		return parseInfinity(s)
	}
	if !isTidy(s) {
		s = typography.Replace(width.Fold.String(s))
	}
	sign := ""
	if len(s) > 2 && s[0] == '(' && s[len(s)-1] == ')' {
		sign = "-"
		s = s[1 : len(s)-1]
	}
	cutSign := func() {
		if sign == "" && s != "" && (s[0] == '-' || s[0] == '+') {
			sign, s = s[:1], s[1:]
		}
	}
	cutSign()
	n.Unit, s = cutCurrency(s)
	cutSign()
	body, exponent, rest := cutBody(s)
	if rest == "-" && sign == "" {
		sign = "-"
	} else if unit := strings.TrimPrefix(rest, " "); unit != "" {
		if n.Unit != "" || !isUnit(unit) {
			return n, false
		}
		n.Unit = unit
	}
	if n.Unit == "%" {
		exponent -= 2
	}
	n.Point, n.Comma = value(sign, body, '.', exponent), value(sign, body, ',', exponent)
	if body == s && strings.Trim(body, digits) == "" {
		const telephoneDigits = 9 // at the least, with the country's
		n.Code = sign == "" && len(body) > 1 && body[0] == '0' || sign == "+" && len(body) >= telephoneDigits
		n.Long = len(body) > exactDigits
	}
	return n, !math.IsNaN(n.Point) || !math.IsNaN(n.Comma)
}

const digits = "0123456789"

var typography = strings.NewReplacer("−", "-", "–", "-", "’", "'")

func parseInfinity(s string) (Numeral, bool) {
	switch strings.ToLower(s) {
	case "inf", "+inf", "infinity", "+infinity", "∞":
		return Numeral{Point: math.Inf(1), Comma: math.Inf(1)}, true
	case "-inf", "-infinity", "-∞":
		return Numeral{Point: math.Inf(-1), Comma: math.Inf(-1)}, true
	}
	return Numeral{}, false
}

var currencies = []string{"US$", "R$", "A$", "C$", "USD ", "EUR ", "GBP ", "CHF ", "JPY ", "CNY ", "INR "}

// cutCurrency takes a currency sign from the start of s.
func cutCurrency(s string) (unit, rest string) {
	if r, size := utf8.DecodeRuneInString(s); unicode.Is(unicode.Sc, r) {
		return s[:size], strings.TrimPrefix(s[size:], " ")
	}
	for _, code := range currencies {
		if rest, ok := strings.CutPrefix(s, code); ok {
			return strings.TrimSpace(code), strings.TrimPrefix(rest, " ")
		}
	}
	return "", s
}

// cutBody splits s into its digits with their marks, its exponent, and the rest.
func cutBody(s string) (body string, exponent int, rest string) {
	body = strings.TrimRight(s[:len(s)-len(strings.TrimLeft(s, digits+".,' "))], " ")
	rest = s[len(body):]
	if len(rest) > 1 && rest[0]|' ' == 'e' {
		end := len(rest) - len(strings.TrimLeft(rest[2:], digits))
		if e, err := strconv.ParseInt(rest[1:end], 10, 16); err == nil {
			return body, int(e), rest[end:]
		}
	}
	return body, 0, rest
}

func isUnit(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return first != '/' && utf8.RuneCountInString(s) <= 8 && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.Is(unicode.Sc, r) && !strings.ContainsRune("%‰°℃℉/²³", r)
	})
}

// value reads digits with the given decimal mark, or returns NaN.
func value(sign, body string, mark byte, exponent int) float64 {
	whole, fraction, marked := strings.Cut(body, string(mark))
	whole, ok := ungroup(whole)
	if !ok || strings.Trim(fraction, digits) != "" || fraction == "" && (whole == "" || marked && mark == ',') {
		return math.NaN()
	}
	v, err := strconv.ParseFloat(sign+whole+"."+fraction+"e"+strconv.Itoa(exponent), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return math.NaN()
	}
	return v
}

// ungroup takes the thousands marks from a whole number. The groups have three
// digits, or two before the last as in India.
func ungroup(whole string) (string, bool) {
	at := strings.IndexAny(whole, ".,' ")
	if at < 0 {
		return whole, true
	}
	groups := strings.Split(whole, whole[at:at+1])
	size := len(groups[1])
	if at == 0 || at > size || whole[0] == '0' || size != 3 && (size != 2 || whole[at] != ',') {
		return "", false
	}
	for i, group := range groups[1:] {
		if i == len(groups)-2 {
			size = 3
		}
		if len(group) != size || strings.Trim(group, digits) != "" {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}
