package site

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/prose"
)

// maxPrinted is how much of one output can be searched, in bytes.
const maxPrinted = 4 << 10

// An entry is a place that a search can lead to.
type entry struct {
	URL     string `json:"url"` // From the top of the site.
	Page    string `json:"page"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
	Alias   string `json:"alias,omitempty"` // Another name for the place, such as a claim's ID.
	Kind    kind   `json:"kind,omitempty"`
}

// A kind of entry has its own rank among the results. A section or a figure has none.
type kind string

const (
	codeEntry kind = "code"
	cardEntry kind = "card"
	rowEntry  kind = "row"  // A row of the map.
	itemEntry kind = "item" // The cell to which such a row leads. Only its heading finds it.
)

// index returns the search index. It is a script, since a page that was opened
// as a file may load nothing else.
func (s *site) index() ([]byte, error) {
	entries := []*entry{}
	for _, sh := range s.sheets {
		title := sh.Title()
		if sh.File == Index {
			title = s.Title()
		}
		entries = append(entries, sh.entries(title)...)
	}
	for _, p := range s.Map {
		for _, g := range p.Groups {
			for _, r := range g.Rows {
				entries = append(entries, r.entries(p.Title)...)
			}
		}
	}
	for _, e := range entries {
		e.Text = strings.Join(strings.Fields(e.Text), " ")
	}
	data, err := json.Marshal(entries)
	return []byte("window.siteIndex = " + string(data) + ";\n"), err
}

// entries returns one for the row and, unless a card there has the same name, one for the place that it leads to.
func (r row) entries(paper string) []*entry {
	listed := &entry{
		URL: address(Index, mapPage, r.Anchor), Page: paper, Heading: r.Name, Text: r.Title.String(), Kind: rowEntry,
	}
	for _, c := range r.Code {
		listed.Text += " " + c.Name
	}
	if r.Chapter == nil || slices.ContainsFunc(r.Chapter.cards, func(c *card) bool { return c.Title == r.Name }) {
		return []*entry{listed}
	}
	// The map is at the top of the site, so its addresses serve as they are.
	return []*entry{
		{URL: r.URL, Page: r.Chapter.Title(), Heading: r.Name, Text: r.Title.String(), Kind: itemEntry}, listed,
	}
}

// entries returns one for each section, cell of code, figure and card.
func (sh *sheet) entries(title string) (entries []*entry) {
	add := func(anchor, heading, text string) *entry {
		entries = append(entries, &entry{URL: address("", sh.File, anchor), Page: title, Heading: heading, Text: text})
		return entries[len(entries)-1]
	}
	section := add("", "", "")
	if sh.Number > 0 {
		section.Alias = "Chapter " + strconv.Itoa(sh.Number)
	}
	read := func(t *prose.Text, limit int) {
		for _, p := range t.Passages() {
			if p.Heading != nil {
				section = add(p.Heading.Anchor, p.Heading.String(), "")
			}
			section.Text += " " + clip(p.Words, limit)
		}
	}
	for _, c := range sh.Cells {
		if c.Prose != nil {
			read(c.Prose, maxFile)
		}
		if c.Code != "" {
			add(c.Anchor, section.Heading, c.Code).Kind = codeEntry
		}
		for _, o := range c.Outputs {
			switch {
			case o.Card != nil:
				e := add(o.Card.ID, o.Card.Title, o.Card.words())
				e.Alias, e.Kind = o.Card.ID, cardEntry
			case o.Figure != nil && o.Figure.Caption != nil:
				add(o.Figure.Anchor, "Figure "+o.Figure.Number, o.Figure.Caption.String()).Alias = o.Figure.Anchor
			case o.Prose != nil:
				read(o.Prose, maxPrinted)
			default:
				section.Text += " " + clip(o.Printed, maxPrinted)
			}
		}
	}
	return entries
}

// words returns what can be searched of a card.
func (c *card) words() string {
	words := []string{c.Statement, "Verdict: " + c.Outcome() + "."}
	for _, s := range slices.Concat(c.Findings, c.Remarks, c.Repairs) {
		words = append(words, s.Reading, s.Condition)
	}
	return strings.Join(words, " ")
}

func clip(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
