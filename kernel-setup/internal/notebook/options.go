package notebook

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Options are what the comments at the top of a code cell ask for, in Quarto's syntax:
//
//	//| label: fig-flow
//	//| fig-cap: The flow peaks in spring.
type Options struct {
	Label          string
	FigureCaptions []string // One for each figure of the cell, in order.
	FigureAlts     []string
	TableCaptions  []string
	Tags           []string // Those that mean the same as options such as "echo: false".
	Unknown        []string // The options that have no effect here.
}

var (
	// optionLine matches one line of options. Gofmt may put a space before the bar.
	optionLine = regexp.MustCompile(`^(?://|#) ?\| ?(.*)`)
	// namesOption tells the first option from a comment that starts with a bar, as a table does.
	namesOption = regexp.MustCompile(`^ *[a-z][\w.-]*:`)
	// switchTags gives the tag that each setting stands for. The opposite setting is the default.
	switchTags = map[string]map[bool]string{
		"echo":      {false: "remove-input"},
		"output":    {false: "remove-output"},
		"include":   {false: "remove-cell"},
		"eval":      {false: skipTag},
		"error":     {true: failTag},
		"warning":   {false: "remove-stderr"},
		"code-fold": {true: "fold-input"},
	}
)

// optionLines returns the indices of the cell's lines of options. They stand
// before any code, on either side of a line that starts with %%.
func (c *Cell) optionLines() (indices []int) {
	if c.Type != Code {
		return nil
	}
	for i, text := range strings.Split(c.Text(), "\n") {
		switch m := optionLine.FindStringSubmatch(text); {
		case m != nil && (indices != nil || namesOption.MatchString(m[1])):
			indices = append(indices, i)
		case !strings.HasPrefix(text, "%%") && !mainMagic.MatchString(text) && strings.TrimSpace(text) != "":
			return indices
		}
	}
	return indices
}

// SplitOptions returns a code cell's lines of options, and its code without them.
func (c *Cell) SplitOptions() (options, code string) {
	indices := c.optionLines()
	if indices == nil {
		return "", c.Text()
	}
	var taken, left strings.Builder
	for i, text := range strings.SplitAfter(c.Text(), "\n") {
		if slices.Contains(indices, i) {
			taken.WriteString(text)
		} else {
			left.WriteString(text)
		}
	}
	return taken.String(), left.String()
}

// Options reads the cell's options.
func (c *Cell) Options() (Options, error) {
	lines, _ := c.SplitOptions()
	if lines == "" {
		return Options{}, nil
	}
	var source strings.Builder
	for line := range strings.Lines(lines) {
		source.WriteString(optionLine.FindStringSubmatch(line)[1] + "\n")
	}
	var settings map[string]yaml.Node
	if err := DecodeYAML(source.String(), &settings); err != nil {
		return Options{}, fmt.Errorf("its options cannot be read: %w", err)
	}
	var o Options
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := o.set(name, settings[name]); err != nil {
			return Options{}, fmt.Errorf("its option %s has the wrong form: %w", name, err)
		}
	}
	return o, nil
}

func (o *Options) set(name string, value yaml.Node) error {
	switch name {
	case "label":
		return value.Decode(&o.Label)
	case "fig-cap":
		return value.Decode((*List[string])(&o.FigureCaptions))
	case "fig-alt":
		return value.Decode((*List[string])(&o.FigureAlts))
	case "tbl-cap":
		return value.Decode((*List[string])(&o.TableCaptions))
	}
	var on *bool // Nil if the value is left out.
	tags, known := switchTags[name]
	switch {
	case !known || value.Decode(&on) != nil || on == nil:
		o.Unknown = append(o.Unknown, name)
	case tags[*on] != "":
		o.Tags = append(o.Tags, tags[*on])
	}
	return nil
}

// A List in YAML may be written as its one item.
type List[T any] []T

// UnmarshalYAML reads a sequence, or anything else as a sequence of one.
func (l *List[T]) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.SequenceNode {
		n = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{n}}
	}
	return n.Decode((*[]T)(l))
}

// texInQuotes matches a formula with a command in it, within double quotation marks.
var texInQuotes = regexp.MustCompile(`(?m)(?:: |- |\[|, )"[^"\n]*\$(?:[^"$\n\\]|\\\\)*\\[a-zA-Z]`)

// DecodeYAML reads a cell's options or a page's front matter. It refuses TeX within double
// quotation marks, where YAML would make a bell of \alpha and a tab of \theta.
func DecodeYAML[T any](source string, into *T) error {
	if found := texInQuotes.FindString(source); found != "" {
		return fmt.Errorf("YAML would misread the backslash in %s…: use single quotation marks round that value",
			found[1:])
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		return fmt.Errorf("%w: if a value holds a colon, put single quotation marks round it", err)
	}
	return document.Decode(into)
}
