package table

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// Votes are a table with the labels of several annotators, made ready for audit.Reconcile. The
// IDs of its data sets are rows of the table.
type Votes struct {
	Annotators *rml.Dataset // every row, with a category for each annotator; all have the same levels
	Features   *rml.Dataset // every row, with the other columns; nil if none is of use
	Labelled   *rml.Dataset // the rows that have a label, with it; nil if there are none
	Verified   *rml.Dataset // likewise for the column [Roles.Verified]
	Notices    []Notice     // about the columns
}

// noLabel names the label of a data set that has none.
const noLabel = "rml_consensus"

// Votes reads a table in which some columns each hold one annotator's labels, and are empty where
// they gave none. Each of annotators is a column's name, several with commas between them, or a
// pattern in which * stands for any text and ? for one character. The label may be "". The other
// columns are read as by [Table.Dataset].
func (t *Table) Votes(annotators []string, label string, r Roles) (*Votes, error) {
	t = cmp.Or(t, new(Table))
	var target *column.Column
	var err error
	if label != "" {
		target, err = t.find(label)
	}
	if err != nil {
		return nil, err
	}
	roles, err := t.assign(target, r)
	if err != nil {
		return nil, err
	}
	if r.Task == rml.Regression || r.Weight != "" || r.Time != "" {
		return nil, refuse("votes are for classes, and have neither weights nor times; leave those settings out")
	}
	voters, err := t.voters(annotators, func(c *column.Column) bool {
		return c == target || roles[c] == ignored || roles[c] == verified || roles[c] == group
	})
	if err != nil {
		return nil, err
	}
	all := t.reading()
	pooled := voters
	if target != nil {
		pooled = append(slices.Clip(voters), target)
	}
	exact := slices.ContainsFunc(pooled, func(c *column.Column) bool { return roles[c] == categorical })
	variables, notices, err := all.sharedClasses(pooled, r.Task, exact)
	if err != nil {
		return nil, err
	}

	none := variable{Feature: rml.Feature{Name: noLabel}, value: func(int) float64 { return math.NaN() }}
	ballot := builder{reading: all, label: none, features: variables[:len(voters)]}
	ballot.label.Levels = variables[0].Levels
	if target != nil {
		ballot.label = variables[len(voters)]
	}
	cast, err := ballot.build()
	if err != nil {
		return nil, err
	}
	for c, given := range roles {
		if given == verified {
			err = all.addReview(cast, c)
		}
	}
	if err != nil {
		return nil, err
	}
	v := &Votes{Annotators: cast.All, Labelled: cast.Labelled, Verified: cast.Verified}

	for _, c := range pooled {
		roles[c] = ignored
	}
	rest := builder{reading: all, label: none}
	if err := rest.addColumns(nil, roles); err != nil {
		return nil, err
	}
	if rest.features != nil {
		data, err := rest.build()
		if err != nil {
			return nil, err
		}
		v.Features = data.All
	}
	v.Notices = condense(slices.Concat(notices, cast.Notices, rest.notices))
	return v, nil
}

// voters returns the columns that some names or patterns stand for. A pattern passes over those
// that are taken for something else.
func (t *Table) voters(patterns []string, taken func(*column.Column) bool) ([]*column.Column, error) {
	chosen := map[*column.Column]bool{}
	for _, given := range patterns {
		parts := []string{given}
		if t.lookUp(given) == nil {
			parts = strings.Split(given, ",")
		}
		for _, part := range parts {
			matches := t.matching(part)
			if len(matches) == 0 {
				return nil, &Error{t.absent(part)}
			}
			if c := t.lookUp(part); c != nil && taken(c) {
				return nil, refuseColumn(c.Name, "it cannot be an annotator's and have another role; choose one")
			}
			for _, c := range matches {
				chosen[c] = !taken(c)
			}
		}
	}
	voters := slices.DeleteFunc(slices.Clone(t.columns), func(c *column.Column) bool { return !chosen[c] })
	if len(voters) < 2 {
		return nil, refuse("a consensus needs the columns of two annotators or more, and %s names %d; "+
			"audit a single column as the label", list(patterns, 3), len(voters))
	}
	return voters, nil
}

// matching returns the column of that name, or else those that fit it as a pattern.
func (t *Table) matching(pattern string) []*column.Column {
	if c := t.lookUp(pattern); c != nil {
		return []*column.Column{c}
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(column.Clean(pattern), "?"))
	fits := regexp.MustCompile("(?is)^" + strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(quoted) + "$")
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column.Column) bool {
		return !fits.MatchString(c.Name) || strings.HasPrefix(c.Name, "rml_")
	})
}

// sharedClasses reads several columns as one, so that a class is the same however each spells it.
func (all reading) sharedClasses(columns []*column.Column, task rml.Task, exact bool) ([]variable, []Notice, error) {
	pool := columns[0].Empty()
	for _, c := range columns {
		for i := range c.Len() {
			if !c.Blank(i) {
				pool.Add(c.Cell(i))
			}
		}
	}
	r := all.Reader(pool)
	folding := column.Loose
	if exact {
		folding = column.Exact
	}
	classes := r.Levels(folding)
	guessed, _ := r.GuessClasses()
	switch n := len(classes.Names); {
	case n == 0:
		return nil, nil, refuse("the annotators' columns hold no label; check their names")
	case n == 1:
		return nil, nil, refuse("every vote is %s, so there is nothing to decide", quote(classes.Names[0]))
	case n > limit.Levels:
		return nil, nil, refuse("the votes have %d classes, over the limit of %d; check the annotators' names",
			n, limit.Levels)
	case task == 0 && !exact && (!guessed || classes.MostlyDistinct()):
		return nil, nil, &Error{Notice{
			Text:  fmt.Sprintf("a consensus is of classes, and the votes (%s) look like none", list(classes.Names, 3)),
			Fixes: []Fix{{"task", "classification", "takes them for classes"}},
		}}
	}
	var variables []variable
	for _, c := range columns {
		variables = append(variables, variable{
			Feature: rml.Feature{Name: c.Name, Levels: classes.Names}, cells: c,
			value: all.Reader(c).Match(classes.Names).Value,
		})
	}
	notices := mergers("", classes)
	if classes.Dropped != "" && r.Content == column.Texts {
		notices = append(notices, Notice{Text: quote(classes.Dropped) + " is read as no vote",
			Fixes: []Fix{{"categorical", columns[0].Name, "makes it a class for every annotator"}}})
	}
	return variables, notices, nil
}
