package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/catalogue"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/leakage"
	"github.com/rml-notebooks/robustml/rml/table"
)

// sources holds the flags that say which tables a comparison has, and where their test rows come from.
type sources struct {
	More    []string          `arg:"" optional:"" help:"More tables, to rank the methods across them all."`
	LabelOf map[string]string `mapsep:"none" placeholder:"FILE=COLUMN" help:"The column to predict in one of several tables, if it is not --label."`
	Time    string            `xor:"split" placeholder:"COLUMN" help:"Split in the order of this column of dates or numbers, so that methods are tuned and tested only on later rows."`
	Test    string            `xor:"split" placeholder:"FILE" help:"Test on this table, such as one whose labels were checked."`
}

// leastGroups leaves one to test on, one to tune on, and two to learn from.
const leastGroups = 4

// from returns the flags for reading one of the files.
func (c *compareCommand) from(file string) *input {
	in := c.input
	in.File = file
	in.Label = cmp.Or(c.LabelOf[file], c.Label)
	in.time = c.Time
	return &in
}

// inputs returns the names of all that is read.
func (c *compareCommand) inputs() (names []string) {
	for _, file := range append([]string{c.File, c.Test}, c.More...) {
		if file != "" {
			names = append(names, c.from(file).files()...)
		}
	}
	return names
}

func (c *compareCommand) tables(ctx context.Context, a *app) (tables []compare.Table, err error) {
	files := append([]string{c.File}, c.More...)
	if c.Test != "" && len(files) > 1 {
		return nil, errors.New("--test suits one table, and there are several; compare on each in turn")
	}
	for file := range c.LabelOf {
		if !slices.Contains(files, file) {
			return nil, fmt.Errorf("--label-of names %q, which is not among the tables; spell it as it is there", file)
		}
	}
	inputs := c.inputs()
	for i, name := range inputs {
		if slices.ContainsFunc(inputs[:i], func(earlier string) bool { return same(earlier, name) }) {
			return nil, fmt.Errorf("%q is given twice; name each table once", name)
		}
	}
	if len(files) == 1 {
		t, err := c.table(ctx, a, c.from(c.File))
		// Shards may read copies of the file under different names, so it is named for its label.
		t.Name = t.Data.Schema().Label
		return []compare.Table{t}, err
	}
	for i, name := range tableNames(files) {
		t, err := about(a, files[i], func() (compare.Table, error) { return c.table(ctx, a, c.from(files[i])) })
		if err != nil {
			return nil, err
		}
		t.Name = name
		tables = append(tables, t)
	}
	return tables, nil
}

// tableNames calls each file by its bare name, unless two would then be alike.
func tableNames(files []string) (names []string) {
	for _, file := range files {
		base := filepath.Base(strings.TrimSuffix(file, ".gz"))
		name := strings.TrimSuffix(base, filepath.Ext(base))
		if name == "" || slices.Contains(names, name) {
			return files
		}
		names = append(names, name)
	}
	return names
}

// about has the notes, warnings and error of some work name the file that they are about.
func about[T any](a *app, file string, work func() (T, error)) (T, error) {
	a.subject = shellQuote(file) + ": "
	defer func() { a.subject = "" }()
	v, err := work()
	if err != nil {
		err = fmt.Errorf("%s%w", a.subject, err)
	}
	return v, err
}

// table reads one table, and warns of whatever would flatter its scores.
func (c *compareCommand) table(ctx context.Context, a *app, in *input) (t compare.Table, err error) {
	cells, err := in.read(ctx, a)
	if err != nil {
		return t, err
	}
	data, err := in.data(a, cells)
	if err != nil {
		return t, err
	}
	all := in.groupDuplicates(a, data.Labelled)
	if n := all.GroupCount(); n < leastGroups {
		return t, fmt.Errorf("%d independent rows or groups are too few to train, tune and test on; "+
			"give at least %d, or a finer --group", n, leastGroups)
	}
	t.Data, err = c.sample(a, all)
	if err != nil {
		return t, err
	}
	if c.Test != "" {
		t.Test, err = about(a, c.Test, func() (*rml.Dataset, error) { return c.testRows(ctx, a, cells, data) })
		return t, err
	}
	warnOfSuggestions(a, cells, in.Label)
	if c.Time == "" && leakage.Neighbours(t.Data) {
		a.warn("%s; split with --time COLUMN, --group COLUMN or --test FILE", leakage.Related)
	}
	return t, nil
}

// sample cuts a table to the size that --rows allows.
func (c *compareCommand) sample(a *app, all *rml.Dataset) (*rml.Dataset, error) {
	rows := usualRows
	if c.Rows != nil {
		rows = cmp.Or(int(*c.Rows), all.Len())
	}
	if rows >= all.Len() {
		return all, nil
	}
	d, err := catalogue.Sample(all, rows, c.Seed)
	if err != nil {
		return nil, err
	}
	which := "a random"
	if c.Time != "" {
		which = "the latest"
	}
	a.say("note: to save time, the methods are compared on %s %d of the %d rows; "+
		"to use them all, pass --rows 0, and perhaps fewer --methods", which, d.Len(), all.Len())
	return d, nil
}

// testRows reads --test by the columns and in the style of the training data, which came from trainCells.
func (c *compareCommand) testRows(
	ctx context.Context, a *app, trainCells *table.Table, train *table.Data,
) (*rml.Dataset, error) {
	cells, err := c.readFile(ctx, a, c.Test, train.Style)
	if err != nil {
		return nil, err
	}
	schema := train.Labelled.Schema()
	data, err := cells.Match(schema)
	if err != nil {
		return nil, err
	}
	a.notify(data.Notices)
	test := data.Labelled
	if test == nil {
		return nil, fmt.Errorf("no row has a label to test by; give it the training table's column %q", schema.Label)
	}
	if n := data.Unlabelled.Len(); n > 0 {
		a.warn("%d of its %d rows have no label that the training table knows, and are not scored", n, cells.Len())
	}
	warnOfSuggestions(a, cells, schema.Label)
	warnOfVerified(a, cells, schema.Label)
	if n := leakage.Shared(train.Labelled, test); n > 0 {
		a.warn("%d of the %d test rows %s", n, test.Len(), leakage.Seen)
	}
	if c.Group == "" {
		return test, nil
	}
	return c.groupTestRows(a, test, cells, trainCells)
}

// groupTestRows lets the intervals allow for the test table's groups, and warns of any that are trained on.
func (c *compareCommand) groupTestRows(
	a *app, test *rml.Dataset, cells, trainCells *table.Table,
) (*rml.Dataset, error) {
	names, errTest := cells.Text(c.Group)
	trainNames, errTrain := trainCells.Text(c.Group)
	if err := cmp.Or(errTest, errTrain); err != nil {
		return nil, err
	}
	trained := map[string]bool{}
	for _, name := range trainNames {
		trained[column.Fold(name)] = true
	}
	groups := ints.UpTo(test.Len()) // a row with no group is alone in its own
	first := map[string]int{}
	shared := 0
	for row, name := range ints.Pick(names, test.IDs()) {
		name = column.Fold(name)
		if earlier, seen := first[name]; seen {
			groups[row] = earlier
		} else if name != "" {
			first[name] = row
		}
		if name != "" && trained[name] {
			shared++
		}
	}
	if shared > 0 {
		a.warn("%d of the %d test rows share their %q with a training row, so new groups may score worse",
			shared, test.Len(), c.Group)
	}
	return test.WithGroups(groups)
}
