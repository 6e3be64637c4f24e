package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/mattn/go-runewidth"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/table"
)

// findings word an audit for a person, who knows rows by their lines in the file.
type findings struct {
	*audit.Report
	table     *table.Table
	texts     texts
	dated     bool                          // the label is a date
	spellings map[string]map[float64]string // by column, once it has been needed
}

func newFindings(r *audit.Report, t *table.Table, s rml.Schema) findings {
	f := findings{Report: r, table: t, texts: textsOf(t, s), spellings: map[string]map[float64]string{}}
	// A profile is slow, and a label that is written as a plain number needs none.
	if y := r.Rows[0].Label; s.Task() == rml.Regression && f.spell(s.Label, y) != fmt.Sprint(y) {
		f.dated = t.Profile().Col("holds").Records()[slices.Index(t.Names(), s.Label)] == "dates"
	}
	return f
}

// frame returns the columns that every audit adds.
func (f findings) frame() dataframe.DataFrame {
	if !f.dated {
		return f.Frame()
	}
	dates := make([]string, f.table.Len())
	for _, row := range f.Rows {
		dates[row.ID] = f.label(row.Suggested)
	}
	return f.Frame().Mutate(series.New(dates, series.String, "rml_suggested"))
}

// maxExplained bounds the suspects whose nearest rows are sought, as each search reads
// the whole table.
const maxExplained = 1000

func (f findings) summary(ctx context.Context, limit int) (string, error) {
	parts := []string{strings.ReplaceAll(f.String(), ". ", ".\n")}
	// add lists a part of the summary. Its header has commas between the names.
	add := func(title, header string, total int, row func(i int) []string) {
		if total == 0 || limit == 0 {
			return
		}
		rows := [][]string{strings.Split(header, ",")}
		for i := range min(total, limit) {
			rows = append(rows, row(i))
		}
		if total > limit {
			title += fmt.Sprintf(" (%d of %d)", limit, total)
		}
		parts = append(parts, title+":\n"+columns(rows))
	}
	line := func(id int) string { return strconv.Itoa(f.table.Line(id)) }

	suspects := f.ToReview()
	nearest, err := f.nearest(ctx, suspects[:min(limit, len(suspects))])
	if err != nil {
		return "", err
	}
	header := "line,label,suggested,suspicion,nearest rows" + f.texts.heading()
	add("Recheck these first", header, len(suspects), func(i int) []string {
		row := suspects[i]
		suggested := "(not flagged)"
		if row.Verdict == audit.Wrong {
			suggested = f.label(row.Suggested)
		}
		return f.texts.after(row.ID,
			line(row.ID), f.label(row.Label), suggested, fmt.Sprintf("%.3f", row.Suspicion), nearest[row.ID])
	})
	add("Classes that get confused", "truly,labelled,rows", len(f.Confusions), func(i int) []string {
		c := f.Confusions[i]
		return []string{short(c.Truly), short(c.Labelled), fmt.Sprintf("%.0f", c.Rows+1e-9)}
	})
	rare := f.With(audit.Rare)
	add("Rows of rare classes, whose spelling is worth a look", "line,label", len(rare), func(i int) []string {
		return []string{line(rare[i].ID), f.label(rare[i].Label)}
	})
	listed := func(row audit.Row) bool { return row.Review <= limit }
	hard := slices.DeleteFunc(f.With(audit.Ambiguous), listed)
	const hardTitle = "More hard rows, whose features do not settle their labels"
	add(hardTitle, "line,label,suspicion"+f.texts.heading(), len(hard), func(i int) []string {
		row := hard[i]
		return f.texts.after(row.ID, line(row.ID), f.label(row.Label), fmt.Sprintf("%.3f", row.Suspicion))
	})
	blank := f.With(audit.Unlabelled)
	add("Rows with no label", "line,suggested"+f.texts.heading(), len(blank), func(i int) []string {
		return f.texts.after(blank[i].ID, line(blank[i].ID), f.label(blank[i].Suggested))
	})
	add("Implausible values in other columns", "line,column,value,usual", len(f.Oddities), func(i int) []string {
		o := f.Oddities[i]
		spell := func(v float64) string { return short(f.spell(o.Column, v)) }
		return []string{line(o.ID), short(o.Column), spell(o.Value), spell(o.Usual)}
	})

	var names []string
	for _, family := range f.Families {
		names = append(names, fmt.Sprintf("%s %.0f%%", family.Name, 100*family.Share))
	}
	parts = append(parts, "Judged by: "+strings.Join(names, ", ")+".")
	return strings.Join(parts, "\n\n") + "\nTo get every row with its findings in a workbook that is ready to check, add --out FILE.xlsx.", nil
}

// explained returns t with the columns of --explain.
func (f findings) explained(ctx context.Context, t *table.Table) (*table.Table, error) {
	suspects := f.ToReview()
	nearest, err := f.nearest(ctx, suspects[:min(maxExplained, max(len(f.With(audit.Wrong)), f.Outlook.Rows))])
	if err != nil {
		return nil, err
	}
	verdicts, oddities := make([]string, t.Len()), make([]string, t.Len())
	for _, row := range f.Rows {
		verdicts[row.ID] = row.Verdict.String()
	}
	for _, o := range f.Oddities {
		if oddities[o.ID] != "" {
			oddities[o.ID] += "; "
		}
		oddities[o.ID] += fmt.Sprintf("%s is %s (usually %s)",
			o.Column, f.spell(o.Column, o.Value), f.spell(o.Column, o.Usual))
	}
	return t.With(dataframe.New(
		series.New(verdicts, series.String, "rml_verdict"),
		series.New(nearest, series.String, "rml_nearest"),
		series.New(oddities, series.String, "rml_implausible"),
	))
}

// nearest returns, by row of the table, the nearest rows of each suspect in words.
func (f findings) nearest(ctx context.Context, suspects []audit.Row) ([]string, error) {
	words := make([]string, f.table.Len())
	for i, row := range suspects {
		neighbours, err := f.Nearest(row.ID, 3)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		var each []string
		for _, n := range neighbours {
			each = append(each, fmt.Sprintf("%d (%s)", f.table.Line(n.ID), f.label(n.Label)))
		}
		words[row.ID] = "lines " + strings.Join(each, ", ")
		rml.ReportProgress(ctx, rml.Progress{Task: "finding nearest rows", Done: i + 1, Total: len(suspects)})
	}
	return words, nil
}

// spell returns a value as its column writes it, so that a date is not a count of days.
func (f findings) spell(column string, v float64) string {
	if f.spellings[column] == nil {
		f.spellings[column] = map[float64]string{}
		texts, _ := f.table.Text(column) // the audit has just read it
		if values, err := f.table.Numbers(column); err == nil {
			for i, text := range texts {
				if _, err := strconv.ParseFloat(text, 64); err != nil && !math.IsNaN(values.At(i, 0)) {
					f.spellings[column][values.At(i, 0)] = strings.TrimSpace(text)
				}
			}
		}
	}
	return cmp.Or(f.spellings[column][v], fmt.Sprint(v))
}

func (f findings) label(y float64) string {
	if !f.dated {
		return short(f.Name(y))
	}
	const secondsPerDay = 24 * 60 * 60
	// see [table.Table.Numbers]
	moment := time.Date(1899, 12, 30+int(y), 0, 0, int(math.Round(math.Mod(y, 1)*secondsPerDay)), 0, time.UTC)
	return strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00")
}

func short(text string) string { return runewidth.Truncate(text, 30, "…") }
