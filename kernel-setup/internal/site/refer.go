package site

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// refer words a reference to a claim, a label or a work. What it cannot find stays plain text.
func (s *site) refer(from *sheet, r *prose.Reference) error {
	switch {
	case r.Claim != "":
		c := s.Ledger.byID[r.Claim]
		if c == nil {
			return cmp.Or(r.Show(html.EscapeString(r.Claim)), s.unshown(from, "no card has the ID "+r.Claim))
		}
		return r.Show(fmt.Sprintf(`<a class="claim" href="%s" title="%s">%s</a>%s`,
			html.EscapeString(address(from.File, c.Sheet.File, c.ID)),
			html.EscapeString(c.Statement), html.EscapeString(prose.Tie(c.Title)), c.verdict()))
	case r.Figure != "":
		markup, err := s.repeat(from, r.Figure)
		return errors.Join(err, r.Show(markup))
	}
	var parts []string
	var failures []error
	enclosed := r.Command == "eqref"
	for _, t := range r.Targets {
		if work, ok := s.work(from, t.Key); ok && r.Command == "" {
			parts = append(parts, from.citation(work, t, r.Bracketed))
			enclosed = enclosed || r.Bracketed
			continue
		}
		words, own, err := s.crossReference(from, t, r)
		parts, failures = append(parts, words), append(failures, err)
		enclosed = enclosed || r.Bracketed && !own
	}
	words := strings.Join(parts, "; ")
	if enclosed {
		words = "(" + words + ")"
	}
	return errors.Join(append(failures, r.Show(words))...)
}

// verdict returns the HTML that follows a link to the card.
func (c *card) verdict() string {
	markup := fmt.Sprintf(`&nbsp;<span class="badge %s">%[1]s</span>`, c.Badge())
	if c.Count() != "" {
		markup += ` <span class="share">` + c.Count() + `</span>`
	}
	return markup
}

// repeat returns the HTML that shows a figure again.
func (s *site) repeat(from *sheet, label string) (string, error) {
	t, err := s.label(from, label)
	if t.Label == nil {
		return "", err
	}
	i := slices.IndexFunc(t.sheet.figures, func(f *figure) bool { return f.Anchor == label })
	if i < 0 {
		return "", fmt.Errorf("%s is not a figure that a cell draws, so it cannot be shown again", label)
	}
	return t.sheet.figures[i].repeat(from), nil
}

// crossReference words a reference to a label. It also reports whether the author chose
// the word before the number, as in [Fig. @fig-flow] and [-@fig-flow].
func (s *site) crossReference(from *sheet, t prose.Target, r *prose.Reference) (markup string, own bool, err error) {
	name := t.Key
	lower := strings.ToLower(name[:1]) + name[1:]
	if s.labels[name] == nil && prose.KindOf(lower) != "" { // @Fig-flow starts a sentence.
		name = lower
	}
	before, after := t.Before, t.After
	kind := prose.KindOf(name)
	if kind == "" && r.Command == "" && s.labels[name] == nil {
		if r.Bracketed || s.Book.References != nil || from.works != nil { // With no bibliography, it may be someone's name.
			err = fmt.Errorf(`%s has no entry %q (for a plain @, write \@)`, book.ReferencesFile, name)
		}
		return before + "@" + html.EscapeString(name) + after, false, err
	}
	to, err := s.label(from, name)
	switch word := strings.TrimSpace(t.Before); {
	case to.Label == nil && r.Command != "":
		return html.EscapeString(name), false, err
	case to.Label == nil:
		words := strings.ReplaceAll(name[strings.IndexAny(name, "-:")+1:], "-", " ")
		return before + "the " + strings.ToLower(string(kind)) + " “" + html.EscapeString(words) + "”" + after, false, err
	case t.Bare:
		return before + to.link(from, to.words("")) + after, true, nil
	case to.Kind.Names(word):
		return to.link(from, to.words(word)) + after, true, nil
	}
	return before + to.link(from, to.words(string(to.Kind))) + after, false, nil
}

// unshown is the error for a missing output. It is only a warning while outputs are
// stale, since the next run may bring it.
func (s *site) unshown(from *sheet, message string) error {
	if !s.current {
		from.warn("", message)
		return nil
	}
	if !s.whole {
		message += " in the notebooks that are being published"
	}
	return errors.New(message)
}
