package rml

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// A frameReader reads the columns of a dataframe as package table reads those of a file. It
// has no way to warn, so it refuses what table would warn of.
type frameReader struct {
	df          dataframe.DataFrame
	types       map[string]series.Type
	texts       map[string]*column.Column
	items       map[string]func(row int) float64 // the features that are items of lists, or components of text
	conventions column.Conventions
}

func newFrameReader(df dataframe.DataFrame) *frameReader {
	f := &frameReader{df: df, types: map[string]series.Type{}, texts: map[string]*column.Column{}}
	types := df.Types()
	for j, name := range df.Names() {
		f.types[name] = types[j]
		if types[j] == series.String {
			f.texts[name] = column.FromSeries(df.Col(name))
			f.conventions.Learn(f.texts[name])
		}
	}
	return f
}

// findItems reads those features, such as "emb[0]", that are items of a column's lists.
func (f *frameReader) findItems(features []string) error {
	f.items = map[string]func(int) float64{}
	widths := column.ListWidths(features, f.df.Names())
	for _, name := range f.df.Names() {
		if widths[name] == 0 {
			continue
		}
		r := f.reader(name)
		lists := r.Lists(widths[name])
		if lists.Odd >= 0 {
			return fmt.Errorf("rml: column %q, row %d: %.40q is not a list of %d numbers; correct it",
				name, lists.Odd, r.Text(lists.Odd), lists.Width)
		}
		for k := range lists.Width {
			f.items[column.ItemName(name, k)] = lists.Item(k)
		}
	}
	return nil
}

// parsed reports whether gota holds a column as numbers, which leaves nothing to read.
func (f *frameReader) parsed(name string) bool {
	return f.types[name] == series.Float || f.types[name] == series.Int
}

func (f *frameReader) reader(name string) *column.Reader {
	if c, ok := f.texts[name]; ok {
		return f.conventions.Reader(c)
	}
	return f.conventions.Reader(column.FromSeries(f.df.Col(name)))
}

// guessLevels returns the levels of a feature, or nil if it holds numbers or dates.
func (f *frameReader) guessLevels(name string) ([]string, error) {
	if f.parsed(name) {
		return nil, nil
	}
	r := f.reader(name)
	if r.Content != column.Texts {
		return nil, nil
	}
	levels := r.Levels(column.Cautious)
	return levels.Names, f.checkCategory(r, levels)
}

// guessClasses returns the classes of a label, or nil if it is a quantity. A task of zero is guessed.
func (f *frameReader) guessClasses(name string, task Task) ([]string, error) {
	switch task {
	case Regression:
		return nil, nil
	case Classification:
		return f.reader(name).Levels(column.Loose).Names, nil
	case 0:
		r := f.reader(name)
		if classes, _ := r.GuessClasses(); !classes {
			return nil, nil
		}
		classes := r.Levels(column.Loose)
		return classes.Names, f.checkCategory(r, classes)
	}
	return nil, fmt.Errorf("rml: unknown task %d; use rml.Regression or rml.Classification", task)
}

// checkCategory refuses a column that was guessed to be a category and looks like something else.
func (f *frameReader) checkCategory(r *column.Reader, c *column.Category) error {
	var doubt string
	switch {
	case f.types[r.Name] == series.Bool && 2*c.Known < r.Len():
		doubt = "is mostly missing, as when gota takes numbers for booleans because of one true or false"
	case c.MostlyDistinct():
		doubt = fmt.Sprintf("has %d different values in %d rows, as an identifier or free text does "+
			"(package table reads free text)",
			len(c.Names), c.Known)
	case r.Content == column.Texts && len(c.Names) > column.Few && r.ManyNumbers() && r.Others > 0:
		doubt = "mixes numbers with other text or units"
	default:
		return nil
	}
	return fmt.Errorf("rml: column %q %s; convert it, leave it out with rml.Ignore, "+
		"or name it in rml.Categorical if it is a category", r.Name, doubt)
}

// values returns a column as numbers, or as indices into levels if there are any.
func (f *frameReader) values(name string, levels []string) ([]float64, error) {
	if item, ok := f.items[name]; ok {
		return collect(f.df.Nrow(), item), nil
	}
	if len(levels) == 0 && f.parsed(name) {
		return f.df.Col(name).Float(), nil
	}
	r := f.reader(name)
	value := r.Value
	if len(levels) > 0 {
		value = r.Match(levels).Value
	} else if r.Doubt == column.OpenMark || r.Doubt == column.OpenOrder {
		return nil, fmt.Errorf("rml: column %q, row %d: %.40q %s; read the file with package table, which can be told",
			name, r.DoubtRow, r.Text(r.DoubtRow), r.Doubt)
	} else if i, strays := r.Strays(); strays > 0 {
		return nil, fmt.Errorf("rml: column %q, row %d: %.40q is not %s; correct it", name, i, r.Text(i), r.Expected())
	}
	return collect(r.Len(), value), nil
}

func collect(rows int, value func(row int) float64) []float64 {
	values := make([]float64, rows)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

// labels is like values, but refuses missing labels and unknown classes.
func (f *frameReader) labels(name string, classes []string) ([]float64, error) {
	y, err := f.values(name, classes)
	i := slices.IndexFunc(y, math.IsNaN)
	if i < 0 {
		return y, err
	}
	r := f.reader(name)
	switch text := column.Clean(r.Text(i)); {
	case !r.Missing(text):
		return nil, fmt.Errorf("rml: label %q, row %d: %.40q is not one of the classes %q; correct it or drop the row",
			name, i, text, classes)
	case text != "" && r.Content == column.Texts:
		return nil, fmt.Errorf("rml: label %q, row %d has %q, which looks like a missing label; "+
			"drop such rows, or name the label in rml.Categorical if it is a class", name, i, text)
	}
	return nil, fmt.Errorf("rml: label %q is missing in row %d; fill it in or drop the row", name, i)
}
