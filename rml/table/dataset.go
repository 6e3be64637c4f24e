package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/handover"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// Roles override the guesses about what the columns are for. The zero value guesses
// everything. A name may differ from the file's in case, spaces and underscores.
type Roles struct {
	// Task says whether the label is a class or a quantity. By default text is a
	// class, and so are whole numbers with few values.
	Task rml.Task
	// Ignore leaves columns out.
	Ignore []string
	// Keep keeps columns that look like identifiers or constants.
	Keep []string
	// Categorical keeps columns as categories, spelled just as they are.
	Categorical []string
	// Numeric keeps columns as numbers. A cell that is not one is missing.
	Numeric []string
	// Text keeps columns as free text, to be read by its words.
	Text []string
	// Group names a column whose equal values tie rows together, such as a patient.
	Group string
	// Weight names a column of row weights.
	Weight string
	// Time names a column of dates or numbers that orders the rows, so that splits
	// test on the future. It is not a feature. See [rml.Dataset.WithTimes].
	Time string
	// Verified names a column that has the true label of each row that somebody has checked,
	// and is empty elsewhere. It is not a feature. By default it is [VerifiedColumn], if the
	// table has that. See [Data.Verified].
	Verified string
}

// Data is a table made ready for learning. Its data sets share their features, and
// their IDs are rows of the table.
type Data struct {
	Labelled   *rml.Dataset // the rows that have a label; nil if none has
	Unlabelled *rml.Dataset // the rest; nil if there are none
	All        *rml.Dataset // every row in order, without labels, to be predicted
	Notices    []Notice     // about the columns; the table has those about the file
	Style      *Style       // how the features were read

	// Verified has the rows with an entry in the column [Roles.Verified], which is their label
	// here. It is nil if there are none. An entry that is one slip from a class is read as that
	// class, and any other is a new class, which follows those of Labelled.
	Verified *rml.Dataset
	// Sample has the rows of Labelled in the order of an earlier audit's column rml_sample. It is
	// nil without that column, or without Roles.Verified.
	Sample *rml.Dataset
}

// A role is what the user has said of a column.
type role string

const (
	unsaid      role = ""
	ignored     role = "ignored"
	kept        role = "kept"
	categorical role = "a category"
	numeric     role = "a number"
	freeText    role = "free text"
	group       role = "the group"
	weight      role = "the weight"
	timing      role = "the time"
	verified    role = "the verified label"
)

// A variable is a column as a data set will hold it.
type variable struct {
	rml.Feature
	cells   *column.Column
	value   func(row int) float64 // nil if the column is left out
	notices []Notice
	err     error

	freeText bool // the column is to be read as several variables, by [builder.addText]
}

// Dataset returns the data that predicts the column label from the others.
//
// Numbers and dates become numbers, and other text becomes categories. Identifiers,
// constants and the rml_ columns of an earlier audit are left out. Lists of
// numbers, all of one length, become a feature for each item: "emb[0]", "emb[1]".
// Free text becomes up to 200 numbers that sum up its words; see [rml.Feature].
func (t *Table) Dataset(label string, r Roles) (*Data, error) {
	t = cmp.Or(t, new(Table))
	target, err := t.find(label)
	if err != nil {
		return nil, err
	}
	roles, err := t.assign(target, r)
	if err != nil {
		return nil, err
	}
	all := t.reading()
	y := t.label(all.Reader(target), r.Task, roles[target])
	if y.err != nil {
		return nil, y.err
	}
	b := builder{reading: all, label: y, notices: y.notices}
	if err := b.addColumns(target, roles); err != nil {
		return nil, err
	}
	if b.features == nil {
		return nil, noFeatures(b.notices[len(y.notices):])
	}
	data, err := b.build()
	if err != nil {
		return nil, err
	}
	if data.Labelled == nil {
		return nil, refuseColumn(target.Name, "no row has a label that can be learned from; choose another column")
	}
	for c, given := range roles {
		if given == verified {
			err = all.addReview(data, c)
		}
	}
	if err != nil {
		return nil, err
	}
	if data.Verified == nil {
		data.Notices = append(data.Notices, all.unnamedReview(target, roles)...)
	}
	data.Notices = condense(append(data.Notices, leaks(data.Labelled)...))
	return data, nil
}

// assign returns the role of each column that r names.
func (t *Table) assign(label *column.Column, r Roles) (map[*column.Column]role, error) {
	optional := func(name string) []string {
		return slices.DeleteFunc([]string{name}, func(s string) bool { return s == "" })
	}
	roles := map[*column.Column]role{}
	for _, given := range []struct {
		role  role
		names []string
	}{
		{kept, r.Keep}, {categorical, r.Categorical}, {numeric, r.Numeric}, {freeText, r.Text},
		{ignored, r.Ignore}, {group, optional(r.Group)}, {weight, optional(r.Weight)}, {timing, optional(r.Time)},
		{verified, optional(r.Verified)},
	} {
		for _, name := range given.names {
			c, err := t.find(name)
			if err != nil {
				return nil, err
			}
			earlier := roles[c]
			switch typed := given.role == categorical || given.role == numeric; {
			case c == label && !typed && given.role != kept:
				earlier = "the label"
			case earlier == given.role, earlier == kept && (typed || given.role == freeText), earlier == ignored:
				earlier = unsaid
			}
			if earlier != unsaid {
				text := fmt.Sprintf("it cannot be both %s and %s; choose one", earlier, given.role)
				return nil, refuseColumn(c.Name, text)
			}
			roles[c] = given.role
		}
	}
	if c := t.lookUp(VerifiedColumn); r.Verified == "" && c != nil && c != label && roles[c] == unsaid {
		roles[c] = verified
	}
	return roles, nil
}

func noFeatures(notices []Notice) error {
	n := Notice{Text: "no column is left to predict the label from"}
	for _, why := range notices[:min(len(notices), 3)] {
		n.Text += fmt.Sprintf("; column %s: %s", quote(why.Column), why.Text)
		n.Fixes = why.Fixes
	}
	return &Error{n}
}

// Match returns the data with the features, levels and classes of a schema, such as
// a saved model's. Other columns are ignored, and a level that the schema lacks in
// any spelling is missing. The label and the weights are read if the table has them.
func (t *Table) Match(s rml.Schema) (*Data, error) {
	t = cmp.Or(t, new(Table))
	b := builder{reading: t.reading()}
	b.label.Feature = rml.Feature{Name: s.Label, Levels: s.Classes}
	b.label.value = func(int) float64 { return math.NaN() }
	if c, err := t.find(s.Label); err == nil {
		b.label = b.match(c, b.label.Feature)
		if b.label.err != nil {
			return nil, b.label.err
		}
		b.notices = b.label.notices
	}
	if c, err := t.find(s.Weight); err == nil && s.Weight != "" {
		b.weight = c
	}
	listed, err := b.matchItems(s.Features)
	if err != nil {
		return nil, err
	}
	if err := b.matchTexts(s.Features, listed); err != nil {
		return nil, err
	}
	var absent []string
	for _, f := range s.Features {
		if item, ok := listed[f.Name]; ok {
			b.features = append(b.features, item)
			continue
		}
		c := t.lookUp(f.Name)
		if c == nil {
			absent = slices.Compact(append(absent, cmp.Or(f.Text, f.Name)))
		} else if err := b.add(b.match(c, f)); err != nil {
			return nil, err
		}
	}
	if absent != nil {
		n := t.absent(absent[0])
		n.Text += fmt.Sprintf("; add %s, which the model needs, though cells may be empty", list(absent, 10))
		return nil, &Error{n}
	}
	if b.features == nil {
		return nil, refuse("the schema has no features; use that of a fitted model")
	}
	b.notices = append(b.notices, b.departures()...)
	return b.build()
}

// match reads a column as a given feature.
func (all reading) match(c *column.Column, f rml.Feature) variable {
	r := all.Reader(c)
	if !f.Categorical() {
		v := all.asNumbers(r)
		v.Name = f.Name
		return v
	}
	levels := r.Match(f.Levels)
	v := variable{Feature: f, cells: c, value: levels.Value}
	if rows := levels.Unknown; rows != nil {
		v.notices = []Notice{{Line: all.Line(rows[0]), Column: c.Name, Warning: true, Text: fmt.Sprintf(
			"%s%s is not one of %s, and is read as missing",
			quote(c.Text(rows[0])), more(len(rows)), list(f.Levels, 6))}}
	}
	return v
}

// A builder gathers the variables of a data set.
type builder struct {
	reading
	label               variable
	features            []variable
	group, weight, time *column.Column
	notices             []Notice
}

// addColumns adds every column but the target, each in its role.
func (b *builder) addColumns(target *column.Column, roles map[*column.Column]role) error {
	variables := make([]variable, len(b.columns))
	grid.Each(len(b.columns), func(j int) {
		if c := b.columns[j]; c != target {
			variables[j] = b.feature(c, roles[c])
		}
	})
	for j, v := range variables {
		switch roles[b.columns[j]] {
		case group:
			b.group = b.columns[j]
		case weight:
			b.weight = b.columns[j]
		case timing:
			b.time = b.columns[j]
		}
		if b.columns[j] == target {
			continue
		}
		if err := b.addColumn(b.columns[j], roles[b.columns[j]], v); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) add(v variable) error {
	b.notices = append(b.notices, v.notices...)
	if v.value != nil {
		b.features = append(b.features, v)
	}
	return v.err
}

func (b *builder) build() (*Data, error) {
	s := rml.Schema{Label: b.label.Name, Classes: b.label.Levels}
	for _, v := range b.features {
		s.Features = append(s.Features, v.Feature)
	}
	if b.weight != nil {
		s.Weight = b.weight.Name
	}
	if err := grid.CheckMemory(8 * float64(b.Len()) * float64(len(b.features))); err != nil {
		return nil, refuse("%v", err)
	}
	every, err := rml.New(s, handover.Matrix{Dense: b.bounded(b.features...)}, nil)
	if err == nil && b.group != nil {
		every, err = every.WithGroups(b.groups())
	}
	if err != nil {
		return nil, err
	}
	data := &Data{All: every, Labelled: every}
	y := b.bounded(b.label).RawMatrix().Data
	if slices.ContainsFunc(y, math.IsNaN) {
		var with, without []int
		for i, v := range y {
			if math.IsNaN(v) {
				without = append(without, i)
			} else {
				with = append(with, i)
			}
		}
		data.Labelled, _ = every.Subset(with) // nil if there are no such rows
		data.Unlabelled, _ = every.Subset(without)
		y = slices.DeleteFunc(y, math.IsNaN)
	}
	if data.Labelled != nil {
		data.Labelled, err = data.Labelled.WithLabels(y)
		if err == nil && b.weight != nil {
			data.Labelled, err = b.weigh(data.Labelled)
		}
		if err == nil && b.time != nil {
			data.Labelled, err = b.order(data.Labelled)
		}
	}
	if err != nil {
		return nil, err
	}
	data.Notices = b.notices
	data.Style = b.style()
	return data, nil
}

// bounded returns the values of some variables. A number beyond what a data set can hold is missing.
func (b *builder) bounded(variables ...variable) *mat.Dense {
	values := make([]func(int) float64, len(variables))
	for j, v := range variables {
		values[j] = v.value
	}
	x := b.matrix(values...)
	told := make([]bool, len(variables))
	for i := range b.Len() {
		for j, v := range x.RawRowView(i) {
			if !(math.Abs(v) > limit.Magnitude) {
				continue
			}
			x.Set(i, j, math.NaN())
			if c := variables[j].cells; !told[j] {
				b.notices = append(b.notices, Notice{Line: b.Line(i), Column: c.Name, Warning: true, Text: fmt.Sprintf(
					"%s is beyond the limit of ±%g, and it and any like it are read as missing",
					quote(c.Text(i)), limit.Magnitude)})
			}
			told[j] = true
		}
	}
	return x
}

// groups numbers the rows' groups. A row with no group is alone in its own.
func (b *builder) groups() []int {
	c := b.Reader(b.group).Levels(column.Loose) // either reading of a doubt keeps equal cells equal
	b.notices = append(b.notices, mergers(b.group.Name, c)...)
	return c.Groups()
}

func (b *builder) weigh(d *rml.Dataset) (*rml.Dataset, error) {
	r := b.Reader(b.weight)
	if _, err := b.doubts(r); err != nil {
		return nil, err
	}
	w := make([]float64, d.Len())
	for at, i := range d.IDs() {
		w[at] = r.Value(i)
		if !(w[at] >= 0 && w[at] <= limit.Magnitude) || r.AsDates {
			text := quote(r.Text(i)) + " is not a weight; use a number of 0 or more"
			return nil, &Error{Notice{Line: b.Line(i), Column: r.Name, Text: text}}
		}
	}
	if warning := limit.SmallWeights(w); warning != "" {
		b.notices = append(b.notices, Notice{Column: r.Name, Warning: true, Text: warning})
	}
	return d.WithWeights(w)
}

// order gives the rows their times.
func (b *builder) order(d *rml.Dataset) (*rml.Dataset, error) {
	r := b.Reader(b.time)
	guesses, err := b.doubts(r)
	if err != nil {
		return nil, err
	}
	b.notices = append(b.notices, guesses...)
	times := make([]float64, d.Len())
	for at, i := range d.IDs() {
		times[at] = r.Value(i)
		if math.IsNaN(times[at]) {
			text := quote(r.Text(i)) + " is not a time; give each labelled row a number, or a date such as 2024-01-31"
			return nil, &Error{Notice{Line: b.Line(i), Column: r.Name, Text: text}}
		}
	}
	return d.WithTimes(times)
}

// condense makes one notice of many that say the same of different columns.
func condense(notices []Notice) []Notice {
	const most = 3
	alike := map[string][]string{}
	for _, n := range notices {
		alike[n.Text] = append(alike[n.Text], n.Column)
	}
	var short []Notice
	for _, n := range notices {
		columns := alike[n.Text]
		switch {
		case len(columns) <= most || n.Line > 0:
		case n.Column != columns[0]:
			continue
		default:
			n.Text += fmt.Sprintf(" (as with %s)", list(columns[1:], 8))
		}
		short = append(short, n)
	}
	return short
}
