package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// A Reference is @key, [see @key, p. 3; -@other], \eqref{label}, [[claim:id]] or [[figure:label]].
// It shows its source until it is given something better.
type Reference struct {
	Source    string
	Claim     string   // The ID of a claim, or
	Figure    string   // the label of a figure to show, or else
	Targets   []Target // what is cited.
	Bracketed bool
	Command   string // It was written as LaTeX's ref or eqref.

	node *html.Node
}

// A Target is a key, with the words on either side of it in the brackets. Once their text
// has been parsed, those are HTML.
type Target struct {
	Before, Key, After string
	Bare               bool // It was written -@key, to leave out the authors or the word "Figure".
}

const key = `@(\{[^\s{}]+\}|[\pL\pN]+(?:[-_:./+][\pL\pN]+)*)`

var (
	embedded = regexp.MustCompile(`^\[\[(claim|figure):\s*([^\]\s]+)\s*\]\]`)
	bareKey  = regexp.MustCompile(`^` + key + `( \[((?:pp?|chap|sec|eq|fig)\. [^\[\]@$]*)\])?`)
	command  = regexp.MustCompile(`^\\(eqref|ref)\{([^{}]+)\}|^\$\\(eqref|ref)\{([^{}]+)\}\$`)
	brackets = regexp.MustCompile(`^\[([^\[\]` + "`" + `]*)\]([(\[]?)`)
	target   = regexp.MustCompile(`^\s*([^@]*\s)?(-?)` + key + `([^@]*)$`)
)

// referenceAt reads the reference that starts rest, if there is one.
func referenceAt(before, rest string) *Reference {
	switch rest[0] {
	case '\\', '$':
		if m := command.FindStringSubmatch(rest); m != nil {
			return &Reference{Source: m[0], Command: m[1] + m[3], Targets: []Target{{Key: m[2] + m[4], Bare: true}}}
		}
	case '@':
		// After anything else it is part of an address.
		last, _ := utf8.DecodeLastRuneInString(before)
		if before != "" && !unicode.IsSpace(last) &&
			!strings.ContainsRune(`([*_|>"“‘–—`, last) && !strings.HasSuffix(before, "--") {
			return nil
		}
		if m := bareKey.FindStringSubmatch(rest); m != nil {
			t := Target{Key: strings.Trim(m[1], "{}")}
			if m[3] != "" {
				t.After = ", " + m[3]
			}
			return &Reference{Source: m[0], Targets: []Target{t}}
		}
	case '[':
		if m := embedded.FindStringSubmatch(rest); m != nil {
			if m[1] == "claim" {
				return &Reference{Source: m[0], Claim: m[2]}
			}
			return &Reference{Source: m[0], Figure: m[2]}
		}
		m := brackets.FindStringSubmatch(rest)
		if m == nil || m[2] != "" { // It is the text of a link.
			return nil
		}
		r := &Reference{Source: m[0], Bracketed: true}
		for part := range strings.SplitSeq(m[1], ";") {
			t := target.FindStringSubmatch(part)
			if t == nil {
				return nil
			}
			r.Targets = append(r.Targets, Target{t[1], strings.Trim(t[3], "{}"), strings.TrimRight(t[4], " \n"), t[2] != ""})
		}
		return r
	}
	return nil
}

// Show puts trusted HTML in the place of the reference.
func (r *Reference) Show(markup string) error { return dom.Fill(r.node, markup) }
