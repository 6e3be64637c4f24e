package prose

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/tex"
)

// A Page holds what the texts of one page share: macros, counters, labels and footnotes.
type Page struct {
	Labels []*Label
	Place  string // Where the text that is being read came from, such as "cell 3".

	prefix  string // Of every number, such as "3." in Chapter 3.
	counts  map[Kind]int
	parts   int // How many the latest figure or table has so far.
	macros  tex.Macros
	targets []string // The definitions of links that are written [words][name].
	notes   notes
	open    []openBox // The boxes that go on into the next cell, outermost first.
}

// NewPage returns the page of a chapter, whose number is 0 if it has none.
func NewPage(chapter int) *Page {
	p := &Page{counts: map[Kind]int{}, macros: tex.NewMacros()}
	if chapter > 0 {
		p.prefix = strconv.Itoa(chapter) + "."
	}
	return p
}

// A Kind is a sort of thing that is numbered, by the word that refers to one.
type Kind string

// The kinds that are not boxes.
const (
	Figure   Kind = "Figure"
	Table    Kind = "Table"
	Equation Kind = "Equation"
	Section  Kind = "Section"
	Chapter  Kind = "Chapter"
)

// kinds has Quarto's prefixes for labels.
var kinds = map[string]Kind{
	"fig": Figure, "tbl": Table, "eq": Equation, "sec": Section,
	"thm": "Theorem", "lem": "Lemma", "cor": "Corollary", "prp": "Proposition", "cnj": "Conjecture", "def": "Definition",
	"exm": "Example", "exr": "Exercise", "sol": "Solution", "rem": "Remark", "alg": "Algorithm",
	"nte": "Note", "tip": "Tip", "wrn": "Warning", "imp": "Important", "cau": "Caution",
}

var labelPrefix = regexp.MustCompile(`^([a-z]+)[-:].`)

// KindOf returns the kind of thing that a label such as fig-flow names, or "".
func KindOf(label string) Kind {
	if m := labelPrefix.FindStringSubmatch(label); m != nil {
		return kinds[m[1]]
	}
	return ""
}

// Names reports whether a word, such as "Fig." or "equation", stands for the kind.
func (k Kind) Names(word string) bool {
	word = strings.ToLower(strings.TrimSuffix(word, "."))
	if k == Chapter && Section.Names(word) {
		return true
	}
	return kinds[word] == k || len(word) >= 3 && strings.HasPrefix(strings.ToLower(string(k)), word)
}

// A Label is the name by which references know something numbered. It is also its anchor.
type Label struct {
	Name   string
	Kind   Kind
	Number string
	Title  string // What a reference says if there is no number.
	Place  string
}

// Next returns the number of the next thing of a kind.
func (p *Page) Next(k Kind) string {
	p.counts[k]++
	return p.prefix + strconv.Itoa(p.counts[k])
}

// Label gives a name, unless it is empty, to something that has a number.
func (p *Page) Label(name string, k Kind, number string) *Label {
	l := &Label{Name: name, Kind: k, Number: number, Place: p.Place}
	if name != "" {
		p.Labels = append(p.Labels, l)
	}
	return l
}

var linkTarget = regexp.MustCompile(`(?m)^\[[^\]^\n][^\]\n]*\]:[ \t]+\S+([ \t]+"[^"\n]*")?[ \t]*$`)

// Foresee takes note of a text's definitions of links, which hold for the whole page.
func (p *Page) Foresee(source string) {
	p.targets = append(p.targets, linkTarget.FindAllString(source, -1)...)
}

// targetsFor returns the definitions of the links that a text uses and does not define.
func (p *Page) targetsFor(source string) (lines string) {
	source = strings.ToLower(source)
	for _, line := range p.targets {
		name, _, _ := strings.Cut(strings.ToLower(line), "]:")
		if strings.Contains(source, name+"]") && !strings.Contains(source, name+"]:") {
			lines += line + "\n\n"
		}
	}
	return lines
}

// Finish returns the text that ends the page, or nil if it needs none. That closes any
// box left open, and lists the footnotes.
func (p *Page) Finish(warn func(place, message string)) *Text {
	end := &Text{root: dom.Element(atom.Div, "")}
	for len(p.open) > 0 {
		warn(p.open[len(p.open)-1].place,
			"a block that starts with ::: never ends, so it takes in the rest of the page: end it with a line of :::")
		end.root.AppendChild(p.closeBox())
	}
	if list := p.notes.list(warn); list != nil {
		end.root.AppendChild(list)
	}
	if end.root.FirstChild == nil {
		return nil
	}
	return end
}
