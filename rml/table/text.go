package table

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/internal/text"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// isFreeText reports whether the values of a column are sentences, or else phrases of which many
// occur only once.
func (t *Table) isFreeText(c *column.Category) bool {
	const (
		phrase        = 2.5  // words on average: more than a code or a name has
		sentence      = 8    // words on average: more than any level has
		rowsPerSingle = 5    // if values that occur once are commoner, many new rows will have a new one
		enough        = 1000 // values to judge by
	)
	n := len(c.Names)
	singles := 0
	for _, rows := range c.Counts {
		if rows == 1 {
			singles++
		}
	}
	varied := t.seldomRepeats(c) || n > limit.Levels || n > column.Few && rowsPerSingle*singles > c.Known
	if !varied && n <= column.Few {
		return false
	}
	var words float64
	sample := ints.Spread(ints.UpTo(n), enough)
	for _, level := range sample {
		words += float64(text.Words(c.Names[level]))
	}
	words /= float64(len(sample))
	return words >= sentence || varied && words >= phrase
}

// textFix offers to read a column as free text, if any of its values has several words.
func textFix(name string, c *column.Category) []Fix {
	if !slices.ContainsFunc(c.Names, func(value string) bool { return text.Words(value) > 1 }) {
		return nil
	}
	return []Fix{{"text", name, "reads it as free text"}}
}

// addText adds the components of a column of free text.
func (b *builder) addText(c *column.Column, given role) error {
	ignore := Fix{"ignore", c.Name, "leaves it out"}
	if err := b.checkRoom(text.Width(b.Len()) + len(b.features)); err != nil {
		return refuseColumn(c.Name, "with its text, "+err.Error(), ignore)
	}
	const unlike = "no word is in several of its cells and not in all"
	e := text.Fit(b.Len(), c.Text)
	switch {
	case e != nil:
	case given == freeText:
		return refuseColumn(c.Name, unlike+", so nothing can be learned from its text; leave it out")
	case given == kept:
		r := b.Reader(c)
		return b.add(asCategory(r, r.Levels(column.Cautious)))
	default:
		return b.add(leftOut(c.Name, "it looks like free text, but "+unlike))
	}
	vocabulary, err := e.MarshalBinary()
	if err != nil {
		return err
	}
	b.features = append(b.features, b.components(c, rml.Feature{Text: c.Name, Vocabulary: string(vocabulary)}, e)...)
	if given != freeText {
		b.notices = append(b.notices, Notice{Column: c.Name, Text: "it is read as free text, by its words",
			Fixes: []Fix{{"categorical", c.Name, "reads it as a category"}, ignore}})
	}
	return nil
}

func (all reading) checkRoom(features int) error {
	return grid.CheckMemory(2 * 8 * float64(all.Len()) * float64(features)) // the components, and their copy
}

// components returns the variables of a column of text, given the first of its features.
func (all reading) components(c *column.Column, f rml.Feature, e *text.Encoder) (variables []variable) {
	for k, value := range e.Encode(all.Len(), c.Text) {
		f.Name = text.Name(f.Text, k)
		variables = append(variables, variable{Feature: f, cells: c, value: value})
		f.Vocabulary = ""
	}
	return variables
}

// matchTexts adds to found, by name, the variables of those features that come from the table's text.
func (b *builder) matchTexts(features []rml.Feature, found map[string]variable) error {
	for _, f := range features {
		c := b.lookUp(f.Text)
		if f.Vocabulary == "" || c == nil {
			continue
		}
		if err := b.checkRoom(len(features)); err != nil {
			return refuse("%v", err)
		}
		e := new(text.Encoder)
		if err := e.UnmarshalBinary([]byte(f.Vocabulary)); err != nil {
			return err
		}
		variables := b.components(c, f, e)
		for _, v := range variables {
			found[v.Name] = v
		}
		unknown := slices.DeleteFunc(ints.UpTo(b.Len()), func(i int) bool {
			return c.Blank(i) || slices.ContainsFunc(variables, func(v variable) bool { return v.value(i) != 0 })
		})
		if len(unknown) > 0 {
			first := unknown[0]
			b.notices = append(b.notices, Notice{Line: b.Line(first), Column: c.Name, Warning: true, Text: fmt.Sprintf(
				"%s%s has no word that the model knows, and is read as empty",
				quote(c.Text(first)), more(len(unknown)))})
		}
	}
	return nil
}
