package column

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Clean returns text without what cannot be seen: spaces around it, runs and odd
// kinds of space within it, NULs, and accents stored apart from their letters.
func Clean(s string) string {
	if isTidy(s) {
		return s
	}
	s = strings.Map(func(r rune) rune {
		if r == 0 || r == '\ufeff' || r == '\u200b' || r == '\u00ad' || r == '\u200e' || r == '\u200f' {
			return -1
		}
		return r
	}, s)
	return norm.NFC.String(strings.Join(strings.Fields(s), " "))
}

// isTidy reports whether s is printable ASCII with single spaces between its words.
func isTidy(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(s)-1 || s[i-1] == ' ') {
			return false
		}
	}
	return true
}

// Fold returns a key that is the same for texts that differ only in case, in
// spaces, in the width of their letters, or by a full stop at the end.
func Fold(clean string) string {
	key := strings.ToLower(strings.ReplaceAll(norm.NFKC.String(clean), " ", ""))
	if trimmed := strings.TrimSuffix(key, "."); strings.ContainsFunc(trimmed, unicode.IsLetter) {
		return trimmed
	}
	return key
}

// Words splits a column's name into lower-case words: "PatientID 2" has three.
func Words(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// HasWord reports whether any of the words is wanted.
func HasWord(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// Missing reports whether clean text marks a missing value in any column.
func Missing(clean string) bool {
	if len(clean) > len("#getting_data") {
		return false
	}
	switch strings.ToLower(clean) {
	case "", "?", "??", ".", "..", "...", "-", "--", "---", "–", "—",
		"na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "<na>", "null", "(null)", `\n`, "(blank)",
		"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!",
		"#spill!", "#calc!", "#error!":
		return true
	}
	return false
}

// Absent reports whether clean text marks a missing number or date. Among other
// text, such a word could be a value in its own right.
func Absent(clean string) bool {
	if len(clean) > len("not applicable") {
		return false
	}
	switch strings.ToLower(clean) {
	case "none", "nil", "missing", "unknown", "undefined", "not available", "not applicable", "k.a.", "0000-00-00":
		return true
	}
	return Missing(clean)
}
