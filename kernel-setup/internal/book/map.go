package book

import (
	"fmt"
	"slices"
	"strings"
)

// Kinds are the things in a paper that a map can list, in the order that it does.
var Kinds = []string{
	"section", "assumption", "definition", "theorem", "lemma", "proposition", "corollary",
	"equation", "figure", "table", "algorithm",
}

// A Paper is a work that the book follows.
type Paper struct {
	Key   string // In the bibliography.
	Title string
	Items []Item
}

// An Item leads from one thing in a paper to the cell that shows it.
type Item struct {
	Kind     string // One of Kinds.
	Number   string
	Title    string   // Markdown.
	Notebook string   // A chapter's name.
	Cell     string   // The cell's identifier. Without one, the item leads to the page.
	Code     []string // Such as rml/loss.Focal.Eval.
	Note     string   // Markdown.
}

// String names the item as the paper does, such as "Equation 8".
func (it Item) String() string { return strings.TrimSpace(Heading(it.Kind) + " " + it.Number) }

func (b *Book) parseMap(text string) error {
	var file struct {
		Version int
		Papers  []Paper
	}
	if err := decode(text, &file); err != nil {
		return err
	}
	for i, p := range file.Papers {
		if p.Key == "" && p.Title == "" {
			return fmt.Errorf("paper %d needs a key or a title", i+1)
		}
		for j, it := range p.Items {
			if !slices.Contains(Kinds, it.Kind) {
				return fmt.Errorf("item %d of paper %d has the kind %q: choose one of %s",
					j+1, i+1, it.Kind, strings.Join(Kinds, ", "))
			}
			if it.Notebook != "" {
				p.Items[j].Notebook = chapterName(it.Notebook)
			}
		}
	}
	b.Papers = file.Papers
	return nil
}
