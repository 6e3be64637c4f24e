package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// A Reference is @key, [see @key, p. 3; @other], [[claim:id]] or [[figure:label]].
// It shows its source until it is given something better.
type Reference struct {
	Source    string
	Claim     string   // The ID of a claim, or
	Figure    string   // the label of a figure to show, or else
	Targets   []Target // what is cited.
	Bracketed bool

	node *html.Node
}

// A Target is a key, with the words on either side of it in the brackets.
type Target struct{ Before, Key, After string }

const key = `@([\pL\pN]+(?:[-_:./+][\pL\pN]+)*)`

var (
	embedded = regexp.MustCompile(`^\[\[(claim|figure):\s*([^\]\s]+)\s*\]\]`)
	bareKey  = regexp.MustCompile(`^` + key)
	brackets = regexp.MustCompile(`^\[([^\[\]$` + "`" + `]*)\]([(\[]?)`)
	target   = regexp.MustCompile(`^\s*([^@]*\s)?` + key + `([^@]*)$`)
)

// referenceAt reads the reference that starts rest, if there is one.
func referenceAt(before, rest string) *Reference {
	switch rest[0] {
	case '@':
		// After anything else it is part of an address.
		last, _ := utf8.DecodeLastRuneInString(before)
		if before != "" && !unicode.IsSpace(last) && !strings.ContainsRune(`([*_|>"“‘–—`, last) {
			return nil
		}
		if m := bareKey.FindStringSubmatch(rest); m != nil {
			return &Reference{Source: m[0], Targets: []Target{{Key: m[1]}}}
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
			r.Targets = append(r.Targets, Target{t[1], t[2], strings.TrimRight(t[3], " \n")})
		}
		return r
	}
	return nil
}

// Show puts trusted HTML in the place of the reference.
func (r *Reference) Show(markup string) error {
	nodes, err := html.ParseFragment(strings.NewReader(markup), r.node)
	r.node.RemoveChild(r.node.FirstChild)
	for _, n := range nodes {
		r.node.AppendChild(n)
	}
	return err
}
