package rml

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// A FrameOption overrides a guess of [FromFrame].
type FrameOption func(*frameOptions)

type frameOptions struct {
	task                Task
	weight, group       string
	ignore, categorical []string
}

// As sets the task.
func As(t Task) FrameOption { return func(o *frameOptions) { o.task = t } }

// WeightedBy takes the rows' weights from a column.
func WeightedBy(column string) FrameOption { return func(o *frameOptions) { o.weight = column } }

// GroupedBy takes the rows' groups from a column; see [Dataset.WithGroups]. A row
// with no value there is a group by itself.
func GroupedBy(column string) FrameOption { return func(o *frameOptions) { o.group = column } }

// Ignore leaves columns out.
func Ignore(columns ...string) FrameOption {
	return func(o *frameOptions) { o.ignore = append(o.ignore, columns...) }
}

// Categorical reads columns as categories just as they are, even if they hold numbers.
func Categorical(columns ...string) FrameOption {
	return func(o *frameOptions) { o.categorical = append(o.categorical, columns...) }
}

// FromFrame returns the data set that predicts the column label from the other
// columns of df.
//
// It reads cells as package table does. Text that holds numbers or dates, and marks
// such as "?" or "#DIV/0!", is read as numbers with missing values, unless it has
// leading zeros, as codes do. Other text and booleans are a category, in which
// spellings such as "Yes", "yes" and "y" are one level. The label is a class if it
// would be a category, or if it repeats at most 20 whole numbers. Classes and levels
// are sorted, by value if they are numbers.
//
// It leaves out no column and no row. Where a guess is doubtful, as for "1,234", an
// identifier or a word among numbers, the error says how to settle it.
func FromFrame(df dataframe.DataFrame, label string, options ...FrameOption) (*Dataset, error) {
	var o frameOptions
	for _, option := range options {
		if option != nil {
			option(&o)
		}
	}
	named := slices.Concat([]string{label}, o.ignore, o.categorical)
	for _, name := range []string{o.weight, o.group} {
		if name != "" {
			named = append(named, name)
		}
	}
	if err := checkFrame(df, named); err != nil {
		return nil, err
	}
	if o.group == label {
		return nil, fmt.Errorf("rml: column %q is both the label and the group; "+
			"group by a column such as the patient or the site", label)
	}
	f := newFrameReader(df)
	s, err := f.guessSchema(label, o)
	if err != nil {
		return nil, err
	}
	d, err := f.dataset(s)
	if err != nil || o.group == "" {
		return d, err
	}
	return d.WithGroups(f.reader(o.group).Levels(column.Loose).Groups())
}

func (f *frameReader) guessSchema(label string, o frameOptions) (s Schema, err error) {
	s = Schema{Label: label, Weight: o.weight}
	if slices.Contains(o.categorical, label) && o.task != Regression {
		s.Classes = f.reader(label).Levels(column.Exact).Names
	} else {
		s.Classes, err = f.guessClasses(label, o.task)
	}
	for _, name := range f.df.Names() {
		if err != nil {
			break
		}
		if name == label || name == o.weight || name == o.group || slices.Contains(o.ignore, name) {
			continue
		}
		feature := Feature{Name: name}
		if slices.Contains(o.categorical, name) {
			feature.Levels = f.reader(name).Levels(column.Exact).Names
		} else {
			feature.Levels, err = f.guessLevels(name)
		}
		s.Features = append(s.Features, feature)
	}
	return s, err
}

// Read returns the rows of df as a data set with this schema. Columns are found
// by name and others are ignored. A level that the schema lacks, in any spelling, becomes
// a missing value. The label and the weights are read if df has them.
func (s Schema) Read(df dataframe.DataFrame) (*Dataset, error) {
	names := make([]string, len(s.Features))
	for j, f := range s.Features {
		names[j] = f.Name
	}
	if err := checkFrame(df, nil); err != nil {
		return nil, err
	}
	f := newFrameReader(df)
	if err := f.findItems(names); err != nil {
		return nil, err
	}
	if err := f.findTexts(s.Features); err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return f.items[name] != nil })
	if err := checkFrame(df, names); err != nil {
		return nil, err
	}
	return f.dataset(s)
}

func (f *frameReader) dataset(s Schema) (*Dataset, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	t := newTable(f.df.Nrow(), len(s.Features))
	for j, feature := range s.Features {
		values, err := f.values(feature.Name, feature.Levels)
		if err != nil {
			return nil, fmt.Errorf("%w, or name the column in rml.Categorical or rml.Ignore", err)
		}
		for i, v := range values {
			t.row(i)[j] = v
		}
	}
	var y, w []float64
	var err error
	if _, ok := f.types[s.Label]; ok {
		y, err = f.labels(s.Label, s.Classes)
	}
	if _, ok := f.types[s.Weight]; ok && err == nil {
		w, err = f.values(s.Weight, nil)
	}
	if err != nil {
		return nil, err
	}
	return newDataset(s.Clone(), t, y, w)
}

// checkFrame checks that df is sound, has rows, and has the named columns.
func checkFrame(df dataframe.DataFrame, columns []string) error {
	if df.Err != nil {
		return fmt.Errorf("rml: the dataframe carries an error from an earlier step: %w", df.Err)
	}
	if df.Nrow() == 0 {
		return errNoRows
	}
	have := df.Names()
	for i, at := range positions(columns, have) {
		if at < 0 {
			const shown = 40
			if len(have) > shown {
				have = slices.Concat(have[:shown/2], []string{"…"}, have[len(have)-shown/2:])
			}
			return fmt.Errorf("rml: there is no column %q; the columns are %q", columns[i], have)
		}
	}
	return nil
}

// Frame returns the features, the label and any weights as a dataframe, with
// categories and classes by name.
func (d *Dataset) Frame() dataframe.DataFrame {
	if d.Len() == 0 {
		return dataframe.DataFrame{Err: errNoRows}
	}
	var columns []series.Series
	for j, f := range d.schema.Features {
		columns = append(columns, toSeries(f.Name, d.Column(j), f.Levels))
	}
	if d.y != nil {
		columns = append(columns, d.LabelSeries())
	}
	if d.w != nil {
		name := cmp.Or(d.schema.Weight, "weight")
		for d.schema.Index(name) >= 0 || name == d.schema.Label {
			name = "rml_" + name
		}
		columns = append(columns, toSeries(name, d.w, nil))
	}
	return dataframe.New(columns...)
}

// LabelSeries returns the labels as a column, with classes by name. It is empty
// if the data has no labels.
func (d *Dataset) LabelSeries() series.Series {
	d = cmp.Or(d, new(Dataset))
	return toSeries(d.schema.Label, d.y, d.schema.Classes)
}

// toSeries returns a column of numbers, or of the names that they index.
func toSeries(name string, values []float64, names []string) series.Series {
	if len(names) == 0 {
		return series.New(values, series.Float, name)
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = "NaN" // as gota spells a missing value
		if !math.IsNaN(v) {
			texts[i] = names[int(v)]
		}
	}
	return series.New(texts, series.String, name)
}
