package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// VerifiedColumn is where a [Review] asks for the true labels, and where [Table.Dataset] looks for
// them, unless another column is named.
const VerifiedColumn = "rml_verified"

const (
	notesColumn   = "rml_notes"
	similarColumn = "rml_similar"
)

// A Review makes a workbook ready to be filled in. The table must have an audit's columns. It stays
// the first sheet, whole and in order, and gains a column for the true labels and a key, rml_row.
// The sheets Suspects and Sample list the first unchecked rows by rml_review and by rml_sample.
//
// [Read] brings whatever is entered on those sheets into the table, and refuses two entries that
// disagree. Not even [WriteOptions.Overwrite] lets a review replace entries that its table lacks.
type Review struct {
	// Label names the column that is checked, if there is one.
	Label string
	// Verified names the column for the true labels. By default it is [VerifiedColumn].
	Verified string
	// Classes are the labels to pick from. There are none for a number.
	Classes []string
	// First names the columns to show before the others, such as those of free text.
	First []string
	// Similar, if set, returns the rows most like a suspect. Their labels are shown beside it.
	Similar func(row int) ([]int, error)
	// Summary says what the audit found, and Next how to read the workbook back.
	Summary, Next string
}

// The lengths of the lists.
const (
	leastSuspects = 200  // a long sitting
	mostSuspects  = 1000 // since each search for similar rows reads the whole table
	sampleLength  = 400  // measures any share to within five percentage points
)

var guide = []string{
	"Suspects lists the rows whose labels are likeliest to be wrong. Work down it to find errors.",
	"Sample, if there is one, lists rows at random, and shows no opinion of them. " +
		"Work down it, skipping none, to measure the share of errors.",
	"Enter the true label in the yellow column, even if it is the same. If you cannot tell, leave it empty.",
	"You may sort, filter and add columns of notes, on those sheets or on the first, which has the whole table. " +
		"Leave " + grid.Key + " as it is: it ties the sheets together.",
	"Then save the workbook, and read it back:",
}

// writeReview writes the workbook of a review.
func (t *Table) writeReview(ctx context.Context, w io.Writer, r Review) error {
	suspects, err := t.unchecked("rml_review")
	if err != nil {
		return err
	}
	sample, _ := t.unchecked("rml_sample") // a consensus has none
	flags, _ := t.Text("rml_flag")
	flagged := len(slices.DeleteFunc(flags, func(flag string) bool { return flag != "true" }))
	suspects = suspects[:min(len(suspects), max(leastSuspects, flagged), mostSuspects)]
	sample = sample[:min(len(sample), sampleLength)]

	whole, entry := t.ensure(cmp.Or(r.Verified, VerifiedColumn))
	whole = whole.keyed()
	wide, _ := whole.ensure(notesColumn)
	if r.Similar != nil && r.Label != "" {
		wide, err = wide.withSimilar(ctx, r, suspects)
		if err != nil {
			return err
		}
	}
	typed := wide.typed(false)
	own := slices.DeleteFunc(wide.Names(), func(name string) bool { return strings.HasPrefix(name, "rml_") })
	list := func(rows []int, opinions, evidence []string) *grid.Grid {
		front := []string{grid.Key, r.Label, entry.Name}
		names := slices.Concat(front, opinions, r.First, evidence, []string{notesColumn}, own)
		return excerpt(typed, rows, wide.present(names))
	}
	opinions := []string{"rml_suggested", "rml_suspicion", "rml_confidence"}
	listed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(suspects, sample))))
	g := whole.typed(true)
	g.Review = &grid.Review{
		Suspects: list(suspects, opinions, []string{similarColumn, "rml_implausible"}),
		Sample:   list(sample, nil, nil),
		Copy:     excerpt(typed, listed, ints.UpTo(len(typed.Columns))),
		Entry:    entry.Name,
		Notes:    append(slices.Clone(t.beside), entry.Name),
		Classes:  r.Classes,
		Guide:    slices.Concat(guide, []string{cmp.Or(r.Next, "Audit it as you did the table."), r.Summary}),
	}
	return grid.Formats["xlsx"].Write(stoppable{ctx, w}, g)
}

// unchecked returns the rows that are still to be checked, in the order of a column.
func (t *Table) unchecked(order string) ([]int, error) {
	places, err := t.Numbers(order, "rml_review")
	if err != nil {
		return nil, refuse("a review needs the column %s; add the Frame of an audit with With", quote(order))
	}
	absent := func(i int) bool { return slices.ContainsFunc(places.RawRowView(i), math.IsNaN) }
	rows := slices.DeleteFunc(ints.UpTo(t.Len()), absent)
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(places.At(a, 0), places.At(b, 0)) })
	return rows, nil
}

// put returns t with a column made by cell, in place of any of that name.
func (t *Table) put(name string, cell func(row int) column.Cell) *Table {
	c := &column.Column{Name: name, Header: name}
	for i := range t.Len() {
		c.Add(cell(i))
	}
	next := *t
	next.columns = slices.DeleteFunc(slices.Clone(t.columns), func(old *column.Column) bool { return old.Name == name })
	next.columns = append(next.columns, c)
	return &next
}

// ensure returns t with the named column, which is empty if it is new.
func (t *Table) ensure(name string) (*Table, *column.Column) {
	if t.lookUp(name) == nil {
		t = t.put(name, func(int) column.Cell { return column.Cell{Kind: column.Null} })
	}
	return t, t.lookUp(name)
}

// keyed returns t with a key for each row: that of an earlier round, or else its row in the sheet.
func (t *Table) keyed() *Table {
	keys, _ := t.Text(grid.Key)
	slices.Sort(keys)
	if len(slices.Compact(keys)) == t.Len() && keys[0] != "" {
		return t
	}
	return t.put(grid.Key, func(i int) column.Cell { return column.FloatCell(float64(i+2), 64) })
}

// withSimilar returns t with the labels and keys of the rows that are most like each suspect.
func (t *Table) withSimilar(ctx context.Context, r Review, suspects []int) (*Table, error) {
	labels, err := t.find(r.Label)
	if err != nil {
		return nil, err
	}
	keys := t.lookUp(grid.Key)
	words := map[int][]string{}
	for done, i := range suspects {
		rows, err := r.Similar(i)
		if err := cmp.Or(ctx.Err(), err, t.checkRows(rows)); err != nil {
			return nil, err
		}
		for _, row := range rows {
			words[i] = append(words[i], fmt.Sprintf("%s (row %s)", column.Clean(labels.Text(row)), keys.Text(row)))
		}
		rml.ReportProgress(ctx, rml.Progress{Task: "finding similar rows", Done: done + 1, Total: len(suspects)})
	}
	return t.put(similarColumn, func(i int) column.Cell {
		return column.Cell{Text: strings.Join(words[i], ", "), Kind: column.Text}
	}), nil
}

// present returns the places of those of the named columns that t has, once each.
func (t *Table) present(names []string) (places []int) {
	for _, name := range names {
		if j := slices.Index(t.columns, t.lookUp(name)); name != "" && j >= 0 && !slices.Contains(places, j) {
			places = append(places, j)
		}
	}
	return places
}

func excerpt(g *grid.Grid, rows, columns []int) *grid.Grid {
	part := &grid.Grid{Names: ints.Pick(g.Names, columns), Lines: ints.Pick(g.Lines, rows)}
	for _, j := range columns {
		c := g.Columns[j].Empty()
		for _, i := range rows {
			c.Add(g.Columns[j].Cell(i))
		}
		part.Columns = append(part.Columns, c)
	}
	return part
}

// readEarlier returns the table in a file, with the cause of any error.
func readEarlier(ctx context.Context, path string) (*Table, error) {
	trail.Add(trail.Wrote, path) // It is read only to see whether it may be replaced.
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // It was only read.
	t := new(Table)
	file, err := t.open(ctx, f)
	if err != nil {
		return nil, err
	}
	g, err := t.decode(ctx, file)
	if err != nil {
		return nil, err
	}
	return t.arrange(g)
}

// checkEntries refuses to replace the workbook of a review if it holds an entry that t does not.
func (t *Table) checkEntries(ctx context.Context, path string) error {
	const advice = "choose another name, or delete the file first"
	old, err := readEarlier(ctx, path)
	if errors.Is(err, grid.ErrEntries) {
		return refuse("%q holds the entries of a review, which would be lost; %s", path, advice)
	}
	if err != nil || old.lookUp(grid.Key) == nil {
		return ctx.Err() // there is no review to lose
	}
	type entry struct{ name, key, text string }
	entries := func(of *Table) map[entry]bool {
		all := map[entry]bool{}
		keys, _ := of.Text(grid.Key)
		for _, name := range append([]string{VerifiedColumn, notesColumn}, old.beside...) {
			texts, _ := of.Text(name)
			for i := range min(len(texts), len(keys)) {
				if text := column.Fold(texts[i]); text != "" {
					all[entry{name, keys[i], text}] = true
				}
			}
		}
		return all
	}
	lost := entries(old)
	for kept := range entries(t.keyed()) {
		delete(lost, kept)
	}
	if len(lost) > 0 {
		return refuse("%q has %s filled in, which would be lost; audit that workbook to use them, %s",
			path, count(len(lost), "cell"), advice)
	}
	return nil
}
