package site

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// A shown cell is what its tags leave of a notebook's cell.
type shown struct {
	*notebook.Cell
	number   int // In the author's notebook, from 1.
	folded   bool
	solution bool // Its code and outputs are folded together.
	silent   bool // Its outputs were removed.
}

// applyTags returns copies of the cells without what their tags remove. All of
// a page is made from these, so nothing that was removed can reach it.
func applyTags(nb *notebook.Notebook, front frontMatter, hideCode bool) ([]shown, error) {
	var cells []shown
	orphaned := false // The last cell's figures have gone, so their captions go too.
	for i, original := range nb.Cells {
		tags, err := original.Tags()
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		c := *original
		if captions, rest := cutCaptions(c.Text()); orphaned && c.Type == notebook.Markdown && len(captions) > 0 {
			c.Source = rest
		}
		options, _ := c.SplitOptions()
		if c.Type == notebook.Code {
			tags = append(tags, front.tags(options)...)
		}
		input := notebook.HasTag(tags, "remove-input") || hideCode && c.Type == notebook.Code
		output := notebook.HasTag(tags, "remove-output")
		whole := notebook.HasTag(tags, "remove-cell") || input && (output || c.Type != notebook.Code)
		orphaned = c.Type == notebook.Code && (whole || output)
		if input {
			c.Source = options // They hold its captions.
		}
		if notebook.HasTag(tags, "remove-stderr") {
			c.Outputs = slices.DeleteFunc(slices.Clone(c.Outputs), func(o *notebook.Output) bool { return o.Name == "stderr" })
		}
		if output {
			c.Outputs = nil
		}
		if !whole {
			cells = append(cells,
				shown{&c, i + 1, notebook.HasTag(tags, "fold-input"), notebook.HasTag(tags, "solution"), output})
		}
	}
	return cells, nil
}

// openingHeading matches the marks of a heading that opens a text.
var openingHeading = regexp.MustCompile(`^\s*#+ `)

// paperWithin returns the cells from the one tagged paper-start, or all of them if none is. The
// heading that opens it becomes the title, unless the front matter has one.
func paperWithin(cells []shown, front frontMatter) []shown {
	start := slices.IndexFunc(cells, func(c shown) bool {
		tags, _ := c.Tags() // applyTags has reported bad tags.
		return notebook.HasTag(tags, "paper-start")
	})
	if start < 0 {
		return cells
	}
	if first := cells[start]; first.Type == notebook.Markdown && front.Title == "" {
		first.Source = openingHeading.ReplaceAllString(first.Text(), "# ")
	}
	return cells[start:]
}
