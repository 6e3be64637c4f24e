package main

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
	_ "github.com/rml-notebooks/robustml/rml/table/parquet" // adds the format
	_ "github.com/rml-notebooks/robustml/rml/table/xlsx"    // adds the format
)

// input holds the flags that say which table to read, and override the guesses about it.
// The name of a column may hold a comma, so a list is given by repeating its flag.
type input struct {
	File  string `arg:"" help:"The table, or - for standard input."`
	Label string `required:"" placeholder:"COLUMN" help:"The column to predict."`

	Task            string   `group:"Columns" enum:",classification,regression" default:"" placeholder:"TASK" help:"Take the label as classes (classification) or as a number (regression)."`
	Ignore          []string `group:"Columns" sep:"none" placeholder:"COLUMN" help:"Leave a column out. Repeat this and the next four for more columns."`
	Keep            []string `group:"Columns" sep:"none" placeholder:"COLUMN" help:"Use a column that would be left out."`
	Categorical     []string `group:"Columns" sep:"none" placeholder:"COLUMN" help:"Read a column as categories."`
	Numeric         []string `group:"Columns" sep:"none" placeholder:"COLUMN" help:"Read a column as numbers."`
	Text            []string `group:"Columns" sep:"none" placeholder:"COLUMN" help:"Read a column as free text, by its words."`
	Weight          string   `group:"Columns" placeholder:"COLUMN" help:"Weigh the rows by this column."`
	Group           string   `group:"Columns" placeholder:"COLUMN" help:"Keep rows that agree in this column, such as one patient's, on one side of every split."`
	SplitDuplicates bool     `group:"Columns" help:"Take rows with equal features as unrelated. By default they stay on one side too."`
	layout

	time     string // the column that orders the rows, in a command that has a flag for it
	verified string // the column of checked labels, likewise
}

// layout holds the flags that say how a file is written.
type layout struct {
	Sheet     string `group:"The file" placeholder:"NAME" help:"The sheet of a workbook."`
	Encoding  string `group:"The file" placeholder:"NAME" help:"The text's encoding, such as utf-8, utf-16le or windows-1252."`
	Delimiter string `group:"The file" placeholder:"CHAR" help:"What separates the cells, such as ';' or tab."`
	Decimal   string `group:"The file" placeholder:"CHAR" help:"The decimal mark: a point or a comma."`
	Dates     string `group:"The file" enum:",day-first,month-first" default:"" placeholder:"ORDER" help:"Read 01/02/2024 as day-first or as month-first."`
	Header    int    `group:"The file" xor:"header" placeholder:"LINE" help:"The line that names the columns, counting from 1."`
	NoHeader  bool   `group:"The file" xor:"header" help:"No line names the columns."`
	AllRows   bool   `group:"The file" help:"Keep last rows that look like totals or notes."`
}

func (in *input) read(ctx context.Context, a *app) (*table.Table, error) {
	return in.readFile(ctx, a, in.File, nil)
}

// readFile reads a table, in a style if there is one, and passes on what was noticed in it.
func (in *layout) readFile(ctx context.Context, a *app, file string, like *table.Style) (t *table.Table, err error) {
	delimiter, errDelimiter := character("--delimiter", in.Delimiter)
	decimal, errDecimal := character("--decimal", in.Decimal)
	if err := cmp.Or(errDelimiter, errDecimal); err != nil {
		return nil, err
	}
	o := table.Options{
		Sheet: in.Sheet, Encoding: in.Encoding, Delimiter: delimiter, Decimal: decimal,
		Dates:  map[string]table.DateOrder{"day-first": table.DayFirst, "month-first": table.MonthFirst}[in.Dates],
		Header: in.Header, NoHeader: in.NoHeader, AllRows: in.AllRows, Like: like,
	}
	if file == "-" {
		t, err = table.Decode(ctx, a.stdin, o)
	} else {
		t, err = table.Read(ctx, file, o)
	}
	if err != nil {
		return nil, err
	}
	a.notify(t.Notices())
	return t, nil
}

// character reads one character, or its name. It returns 0 for "".
func character(flag, s string) (rune, error) {
	named := map[string]rune{"": 0, "tab": '\t', `\t`: '\t', "space": ' ', "comma": ',', "semicolon": ';', "point": '.'}
	if r, ok := named[s]; ok {
		return r, nil
	}
	if r, size := utf8.DecodeRuneInString(s); size == len(s) {
		return r, nil
	}
	return 0, fmt.Errorf("%s is %q; give one character, or tab, space, comma, semicolon or point", flag, s)
}

// data gives the columns of t their roles, and passes on what was noticed in them. It
// leaves duplicates as they are.
func (in *input) data(a *app, t *table.Table) (*table.Data, error) {
	d, err := t.Dataset(in.Label, in.roles())
	if err != nil {
		return nil, err
	}
	a.notify(d.Notices)
	return d, nil
}

func (in *input) roles() table.Roles {
	return table.Roles{
		Task:   map[string]rml.Task{"classification": rml.Classification, "regression": rml.Regression}[in.Task],
		Ignore: in.Ignore, Keep: in.Keep, Categorical: in.Categorical, Text: in.Text,
		Numeric: in.Numeric, Group: in.Group, Weight: in.Weight, Time: in.time, Verified: in.verified,
	}
}

// labelled returns the rows of the table that have a label, to be learned from and scored.
func (in *input) labelled(ctx context.Context, a *app) (*rml.Dataset, error) {
	t, err := in.read(ctx, a)
	if err != nil {
		return nil, err
	}
	warnOfSuggestions(a, t, in.Label)
	data, err := in.data(a, t)
	if err != nil {
		return nil, err
	}
	return in.groupDuplicates(a, data.Labelled), nil
}

func (in *input) groupDuplicates(a *app, labelled *rml.Dataset) *rml.Dataset {
	if in.SplitDuplicates || in.time != "" { // what has happened before may fairly happen again
		return labelled
	}
	d := labelled.GroupDuplicates()
	before, after := labelled.GroupCount(), d.GroupCount()
	const advice = "if they are separate cases that merely look alike, pass --split-duplicates"
	switch {
	case 2*after < before:
		a.warn("rows with equal features stay on one side of each split, "+
			"which leaves only %d groups of the %d rows; %s", after, d.Len(), advice)
	case after < before:
		a.say("note: rows with equal features stay on one side of each split, so the %d rows form %d groups; %s",
			d.Len(), after, advice)
	}
	return d
}

const standardInput = "/dev/stdin"

// files returns the names under which the input must not be overwritten.
func (in *input) files() []string { return []string{pathOf(in.File)} }

func pathOf(file string) string {
	if file == "-" {
		return standardInput // the shell may have opened a file there
	}
	return file
}
