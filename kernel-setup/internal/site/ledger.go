package site

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/claim"
)

// The ledger of claims, for people and for programs.
const (
	ledgerPage = "claims.html"
	ledgerData = "claims.json"
)

// A ledger gathers the cards of a site.
type ledger struct {
	Entries  []entry
	Sections []ledgerSection
}

// A ledgerSection has the claims of one folder.
type ledgerSection struct {
	Title   string
	Entries []entry
}

// An entry is a card and the page that it is on.
type entry struct {
	card
	page *Sheet
}

// URL returns the address of the card, as seen from the ledger.
func (e entry) URL() string { return e.page.URL() + "#" + e.Report.ID }

// place names the notebook and the cell.
func (e entry) place() string { return fmt.Sprintf("%s.ipynb, cell %d", e.page.Name, e.Cell) }

func entriesOf(pages []*Sheet) []entry {
	var entries []entry
	for _, p := range pages {
		for _, c := range p.cards {
			entries = append(entries, entry{c, p})
		}
	}
	return entries
}

// repeated finds two cards with one ID.
func repeated(pages []*Sheet) (first, second entry, found bool) {
	seen := map[string]entry{}
	for _, e := range entriesOf(pages) {
		if first, ok := seen[e.Report.ID]; ok {
			return first, e, true
		}
		seen[e.Report.ID] = e
	}
	return entry{}, entry{}, false
}

func newLedger(pages []*Sheet) ledger {
	var l ledger
	for _, s := range sectionsOf(pages) {
		if entries := entriesOf(s.Pages); len(entries) > 0 {
			sortByTitle(entries)
			l.Entries = append(l.Entries, entries...)
			l.Sections = append(l.Sections, ledgerSection{s.Title, entries})
		}
	}
	return l
}

var number = regexp.MustCompile(`[0-9]+`)

// sortByTitle gathers each kind of claim, such as "Proposition", where the book
// first shows that kind, and orders it by number.
func sortByTitle(entries []entry) {
	kind := func(e entry) string { return number.Split(e.Report.Title, 2)[0] }
	padded := func(e entry) string {
		return number.ReplaceAllStringFunc(e.Report.Title, func(n string) string { return fmt.Sprintf("%020s", n) })
	}
	rank := map[string]int{}
	for i, e := range slices.Backward(entries) {
		rank[kind(e)] = i
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(rank[kind(a)], rank[kind(b)]), strings.Compare(padded(a), padded(b)))
	})
}

// Count returns how many claims have the verdict.
func (l ledger) Count(v claim.Verdict) int {
	n := 0
	for _, e := range l.Entries {
		if e.Report.Verdict == v {
			n++
		}
	}
	return n
}

func (l ledger) pageFile() ([]byte, error) {
	body, err := draw("ledger", l)
	if err != nil {
		return nil, err
	}
	return frame{Title: "Claims", Home: Index, Nav: []link{{"Contents", Index}}, Body: template.HTML(body)}.file()
}

func (l ledger) dataFile() ([]byte, error) {
	type line struct {
		ID        string          `json:"id"`
		Title     string          `json:"title"`
		Statement string          `json:"statement"`
		Verdict   claim.Verdict   `json:"verdict"`
		Evidence  string          `json:"evidence"`
		Page      string          `json:"page"`
		Findings  []claim.Summary `json:"findings"`
	}
	lines := []line{}
	for _, e := range l.Entries {
		r := e.Report
		lines = append(lines, line{r.ID, r.Title, r.Statement, r.Verdict, r.Evidence(), e.page.Name + ".html", r.Findings})
	}
	data, err := json.MarshalIndent(lines, "", " ")
	return append(data, '\n'), err
}
