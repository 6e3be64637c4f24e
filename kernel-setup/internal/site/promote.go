package site

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// kindAndNumber matches words such as "the figure", "Eq. (3)" and "Table 2", which a number can replace.
var kindAndNumber = regexp.MustCompile(`^(?:(?:[Tt]he|[Tt]his) )?(\pL+\.?)?[ \x{a0}]?(\(?[0-9.]*\)?)$`)

// promote makes a citation or a reference of an ordinary link, which is the form that also
// works in JupyterLab and on GitHub. It reports whether the link was such a one.
func (s *site) promote(from *sheet, l prose.Link) (bool, error) {
	name := l.URL.Fragment
	if name == "" {
		return false, nil
	}
	if l.Cites() {
		return true, s.promoteToCitation(from, l)
	}
	page := s.byPath[filepath.Join(from.dir, l.URL.Path)]
	leadsTo := func(sh *sheet) bool { return sh == page || l.URL.Path == "" && (sh == from || !from.anchors[name]) }
	if c := s.Ledger.byID[name]; c != nil && leadsTo(c.Sheet) {
		l.Point(address(from.File, c.Sheet.File, c.ID))
		// An address from before a card moved to another page leads to its first mention.
		if from.form == inSite && !from.anchors[c.ID] {
			l.Anchor(from.anchor(c.ID))
		}
		return true, l.Dress("claim", c.Statement, c.verdict())
	}
	for _, to := range s.labels[name] {
		if !leadsTo(to.sheet) || to.sheet != from && l.URL.Path == "" && len(s.labels[name]) > 1 {
			continue
		}
		if l.Title() == "embed" {
			markup, err := s.repeat(from, name)
			return true, errors.Join(err, l.Show(markup))
		}
		l.Point(address(from.File, to.sheet.File, name))
		m := kindAndNumber.FindStringSubmatch(l.String())
		if m != nil && to.Number != "" && (m[1] == "" || to.Kind.Names(m[1])) {
			l.Reword(to.reworded(m[1], m[2]))
		}
		return true, nil
	}
	return false, nil
}

// reworded returns a link's word and number, with the number that the target really has.
func (t target) reworded(word, number string) string {
	if word == "" && number == "" || strings.EqualFold(word, string(t.Kind)) || t.Kind == prose.Chapter {
		word = string(t.Kind)
	}
	words := t.words(word)
	if strings.HasPrefix(number, "(") {
		return strings.TrimSuffix(words, t.Number) + "(" + t.Number + ")"
	}
	return words
}

func (s *site) promoteToCitation(from *sheet, l prose.Link) error {
	work, ok := s.work(from, l.URL.Fragment)
	if !ok {
		l.Remove()
		return fmt.Errorf("%s has no entry %q", path.Base(l.URL.Path), l.URL.Fragment)
	}
	l.Point(from.cite(work))
	if l.String() == "" {
		l.Reword(work.Label() + " (" + work.Year() + ")")
	}
	return l.Dress("citation", work.Title(), "")
}
