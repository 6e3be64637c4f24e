package rml

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// A Task is the kind of thing that is predicted.
type Task int

// The tasks.
const (
	Regression     Task = iota + 1 // a number
	Classification                 // one of two or more classes
)

// String returns "regression" or "classification".
func (t Task) String() string {
	switch t {
	case Regression:
		return "regression"
	case Classification:
		return "classification"
	}
	return fmt.Sprintf("Task(%d)", int(t))
}

// A Feature describes an input column.
type Feature struct {
	Name string
	// Levels names the values of a category, which is stored as an index into
	// Levels. It is empty for a number.
	Levels []string `json:",omitempty"`
	// Text names the column of free text that the feature comes from, if it does. Package table
	// reads such a column as a run of numbers, its components: "review:1", "review:2" and so on.
	Text string `json:",omitempty"`
	// Vocabulary is set on the first of the components. It holds what is needed to give them
	// to new text, in a stored format that only [Schema.Read] and package table can read.
	Vocabulary string `json:",omitempty"`
}

// Categorical reports whether the feature is a category and not a number.
func (f Feature) Categorical() bool { return len(f.Levels) > 0 }

// String gives the name and the levels. It leaves out the vocabulary, which may run to megabytes.
func (f Feature) String() string { return fmt.Sprintf("{%s %v}", f.Name, f.Levels) }

// A Schema names the columns and classes of a data set. A model keeps the
// schema that it was trained on, and reads new rows through it.
type Schema struct {
	Features []Feature
	Label    string
	Classes  []string `json:",omitempty"` // empty for regression
	Weight   string   `json:",omitempty"` // the column of weights, if any
}

// Task returns Classification if the schema has classes, or else Regression.
func (s Schema) Task() Task {
	if len(s.Classes) > 0 {
		return Classification
	}
	return Regression
}

// Outputs returns how many numbers make one prediction: a probability for each
// class, or the one value of a regression.
func (s Schema) Outputs() int { return max(1, len(s.Classes)) }

// Index returns the position of the named feature, or -1 if there is none.
func (s Schema) Index(feature string) int {
	return slices.IndexFunc(s.Features, func(f Feature) bool { return f.Name == feature })
}

// Clone returns a copy that shares no memory with s.
func (s Schema) Clone() Schema {
	s.Classes = slices.Clone(s.Classes)
	s.Features = slices.Clone(s.Features)
	for j, f := range s.Features {
		s.Features[j].Levels = slices.Clone(f.Levels)
	}
	return s
}

// Align returns d with the features of s, matched by name, and its categories
// recoded to the levels of s. A level that s lacks becomes a missing value.
// Labels and weights stay as they are. If the features already agree, Align
// returns d itself.
func (s Schema) Align(d *Dataset) (*Dataset, error) {
	if d.Len() == 0 {
		return nil, errNoRows
	}
	if slices.EqualFunc(s.Features, d.schema.Features, func(a, b Feature) bool {
		return a.Name == b.Name && a.Vocabulary == b.Vocabulary && slices.Equal(a.Levels, b.Levels)
	}) {
		return d, nil
	}
	t := newTable(d.Len(), len(s.Features))
	t.ids, t.source = d.IDs(), d.table.source
	for j, want := range s.Features {
		from := d.schema.Index(want.Name)
		if from < 0 {
			return nil, fmt.Errorf("rml: the data lacks the feature %q; give it every column that the model was trained on", want.Name)
		}
		have := d.schema.Features[from]
		if have.Vocabulary != want.Vocabulary {
			return nil, fmt.Errorf("rml: the text in column %q was read with another vocabulary; "+
				"read the new rows with model.Schema().Read, or with a table's Match", cmp.Or(want.Text, have.Text))
		}
		codes := positions(have.Levels, want.Levels)
		for i := range d.Len() {
			v := d.Row(i)[from]
			switch {
			case math.IsNaN(v):
			case have.Categorical() != want.Categorical():
				return nil, fmt.Errorf("rml: feature %q is a category on one side and a number on the other; read the new rows with model.Schema().Read", want.Name)
			case have.Categorical():
				v = float64(codes[int(v)])
				if v < 0 {
					v = math.NaN()
				}
			}
			t.row(i)[j] = v
		}
	}
	aligned := *d
	aligned.schema.Features = s.Clone().Features
	aligned.table, aligned.rows = t, ints.UpTo(d.Len())
	return &aligned, nil
}

func (s Schema) check() error {
	if len(s.Features) == 0 {
		return errors.New("rml: the data has no features; it needs a column besides the label")
	}
	names := []string{s.Label}
	if s.Weight != "" {
		names = append(names, s.Weight)
	}
	for _, f := range s.Features {
		names = append(names, f.Name)
		if len(f.Levels) > limit.Levels {
			return fmt.Errorf("rml: column %q has %d different values, over the limit of %d for a category; if it is an identifier or free text, leave it out with rml.Ignore", f.Name, len(f.Levels), limit.Levels)
		}
		if level, ok := repeated(f.Levels); ok {
			return fmt.Errorf("rml: feature %q lists the level %q twice; list each once", f.Name, level)
		}
	}
	if name, ok := repeated(names); ok {
		return fmt.Errorf("rml: column %q is used twice; a column is one of a feature, the label and the weights", name)
	}
	if class, ok := repeated(s.Classes); ok {
		return fmt.Errorf("rml: the class %q is listed twice; list each once", class)
	}
	switch n := len(s.Classes); {
	case n == 1:
		return fmt.Errorf("rml: label %q has the one class %q, so there is nothing to learn; add rows of another class or choose another label", s.Label, s.Classes[0])
	case n > limit.Levels:
		return fmt.Errorf("rml: label %q has %d classes, over the limit of %d; choose another label, or rml.As(rml.Regression) if it is a number", s.Label, n, limit.Levels)
	}
	return nil
}

// positions returns the index in list of each name, or -1 where it is absent.
func positions(names, list []string) []int {
	index := make(map[string]int, len(list))
	for i, name := range list {
		index[name] = i + 1
	}
	found := make([]int, len(names))
	for i, name := range names {
		found[i] = index[name] - 1
	}
	return found
}

// repeated returns a name that occurs more than once.
func repeated(names []string) (string, bool) {
	for i, last := range positions(names, names) {
		if last != i {
			return names[i], true
		}
	}
	return "", false
}
