package notebook

import (
	"slices"
	"strings"
)

// The tags that bear on a run, as nbclient names them.
const (
	skipTag = "skip-execution"
	failTag = "raises-exception"
)

// ID returns the cell's identifier, or "" if it has none.
func (c *Cell) ID() string { return c.id }

// Tags returns the words that the author has attached to the cell, and those that
// its [Options] stand for.
func (c *Cell) Tags() ([]string, error) {
	var tags []string
	if err := c.metadata.get("tags", &tags); err != nil {
		return nil, err
	}
	options, err := c.Options()
	return append(tags, options.Tags...), err
}

// Executes reports whether a run of the notebook includes the cell.
func (c *Cell) Executes() bool { return c.Runs() && !c.skipped() }

// MayFail reports whether a run goes on if the cell's code fails.
func (c *Cell) MayFail() bool { return c.tagged(failTag) }

func (c *Cell) skipped() bool { return c.Runs() && c.tagged(skipTag) }

func (c *Cell) tagged(tag string) bool {
	tags, _ := c.Tags() // Faulty tags are reported before a run, and again by the site.
	return HasTag(tags, tag)
}

// spelling turns other tools' tags into ours. They write hide for remove, code for input,
// and _ for -.
var spelling = strings.NewReplacer("_", "-", "hide", "remove", "code", "input", "outputs", "output")

// HasTag reports whether one of the tags has the meaning, which is spelt like "remove-input".
func HasTag(tags []string, meaning string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return spelling.Replace(strings.ToLower(tag)) == meaning })
}
