package site

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// A target is something with a label, and the sheet that shows it.
type target struct {
	*prose.Label
	sheet *sheet
}

// gatherLabels lets every page refer to those of a sheet. A label such as fig-flow may be
// used once in a site. One in LaTeX's style, such as eq:1, may be used once in a page.
func (s *site) gatherLabels(sh *sheet) {
	for _, l := range sh.page.Labels {
		for _, other := range s.labels[l.Name] {
			if other.sheet == sh || prose.KindOf(l.Name) != "" && !strings.Contains(l.Name, ":") {
				s.faults = append(s.faults, sh.fault(l.Place, fmt.Errorf("the label %s is also in %s, %s: give each %s its own",
					l.Name, other.sheet.origin, other.Place, strings.ToLower(string(l.Kind)))))
				break
			}
		}
		s.labels[l.Name] = append(s.labels[l.Name], target{l, sh})
	}
}

// label finds what a sheet means by a label: its own if it has one.
func (s *site) label(from *sheet, name string) (target, error) {
	all := s.labels[name]
	if i := slices.IndexFunc(all, func(t target) bool { return t.sheet == from }); i >= 0 {
		return all[i], nil
	}
	switch len(all) {
	case 0:
		what := "nothing"
		if k := prose.KindOf(name); k == prose.Figure || k == prose.Table {
			what = "no caption"
		}
		return target{}, s.unshown(from, fmt.Sprintf("%s has the label {#%s}", what, name))
	case 1:
		return all[0], nil
	}
	return target{}, fmt.Errorf("the label %s is in both %s and %s: rename one",
		name, all[0].sheet.origin, all[1].sheet.origin)
}

// words returns what a reference calls the target, after a word such as "Figure".
func (t target) words(word string) string {
	if t.Number == "" {
		return "“" + t.Title + "”"
	}
	return strings.TrimLeft(word+"\u00a0"+t.Number, "\u00a0")
}

// link returns the HTML of a link to the target.
func (t target) link(from *sheet, words string) string {
	return fmt.Sprintf(`<a href="%s">%s</a>`,
		html.EscapeString(address(from.File, t.sheet.File, t.Name)), html.EscapeString(words))
}

// referWithin gives a formula the numbers of the equations that it names.
func (s *site) referWithin(from *sheet, f prose.Formula) error {
	var failures []error
	err := f.Refer(func(name string) string {
		t, err := s.label(from, name)
		failures = append(failures, err)
		if t.Label == nil {
			return "?"
		}
		return t.Number
	})
	return errors.Join(append(failures, err)...)
}
