package text

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// longestText is how many bytes of a text are read. They are some 3,000 words of English.
	longestText = 20_000
	// longestWord is in letters. A longer run is a key or a hash.
	longestWord = 40
	// stemLetters is the length of a stem. Cutting a word there joins its forms in most languages.
	stemLetters = 5
)

// A kind is the part that a character plays in a text.
type kind int

const (
	separator kind = iota
	letter         // or digit, in a script that has spaces between its words
	unspaced       // a letter of a script that has none
	symbol         // such as an emoji, which is a word by itself
)

// unspacedScripts includes Hangul, whose spaces part phrases more than words.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func kindOf(r rune, before kind) kind {
	const firstUnspaced = 0x0e00 // Thai
	switch {
	case (unicode.IsMark(r) || r == 'ー') && (before == letter || before == unspaced):
		return before
	case unicode.IsLetter(r) && r >= firstUnspaced && unicode.In(r, unspacedScripts...):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	case r == '!' || r == '?' || r != unicode.ReplacementChar && unicode.In(r, unicode.So, unicode.Sc):
		return symbol
	}
	return separator
}

// runs yields each run of letters of one kind, and each symbol, in lower case. A run is valid
// only until the next.
func runs(text string) iter.Seq2[kind, []rune] {
	return func(yield func(kind, []rune) bool) {
		var run []rune
		current := separator
		for _, r := range strings.ToLower(norm.NFKC.String(text[:min(len(text), longestText)])) + " " {
			next := kindOf(r, current)
			if next != current || next == symbol {
				if current != separator && !yield(current, run) {
					return
				}
				run = run[:0]
			}
			current = next
			run = append(run, r)
		}
	}
}

// terms counts the words of a text, and the stems of the long ones. Where a script has no spaces,
// each letter and each pair of letters stands for a word. Stored encoders rely on these rules.
func terms(text string) map[string]int {
	counts := map[string]int{}
	for kind, run := range runs(text) {
		switch {
		case kind == unspaced:
			for i := range run {
				counts[string(run[i])]++
				if i > 0 {
					counts[string(run[i-1:i+1])]++
				}
			}
		case len(run) <= stemLetters:
			counts[string(run)]++
		case len(run) <= longestWord:
			counts[string(run)]++
			counts[string(run[:stemLetters])]++
		}
	}
	return counts
}

// Words returns about how many words a text has. Codes and numbers do not count, nor do the parts
// of a path or an address that has no spaces.
func Words(text string) int {
	const firstSyllabic = 0x2e80 // from here on a letter is a syllable, of which a word has about two
	var spaced, syllables, letters int
	for kind, run := range runs(text) {
		switch {
		case kind == unspaced && run[0] >= firstSyllabic:
			syllables += len(run)
		case kind == unspaced:
			letters += len(run)
		case kind == letter && unicode.IsLetter(run[0]):
			spaced++
		}
	}
	return min(spaced, 1+strings.Count(text, " ")) + syllables/2 + letters/stemLetters
}
