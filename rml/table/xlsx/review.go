package xlsx

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// The sheets of a review. Their names and notePrefix are a stored format, whose version ends the last.
const (
	tableSheet    = "Sheet1"
	suspectsSheet = "Suspects"
	sampleSheet   = "Sample"
	guideSheet    = "Read me"
	classesSheet  = "Classes"
	copySheet     = copyStem + "1"
	copyStem      = "rml_copy_v"
)

// notePrefix marks, in the copy, the name of a column that is no feature.
const notePrefix = "rml_note:"

// A page is a sheet to be written.
type page struct {
	*grid.Grid
	name   string
	entry  int // the column for true labels, or -1
	widest int // the most characters that a column is made wide enough for
}

func (p page) isList() bool { return p.name == suspectsSheet || p.name == sampleSheet }

func (p page) wraps() bool { return p.isList() || p.name == guideSheet }

// height returns the attributes that make row i tall enough for its wrapped text, up to a limit.
// Not every spreadsheet works that out as it opens a file.
func (p page) height(i int) string {
	const points, mostLines = 15, 12
	if i < 0 || !p.wraps() {
		return ""
	}
	longest := 0
	for _, c := range p.Columns {
		longest = max(longest, utf8.RuneCountInString(c.Text(i)))
	}
	if longest <= p.widest {
		return ""
	}
	perLine := p.widest * 9 / 10 // since words are kept whole
	return fmt.Sprintf(` ht="%d" customHeight="1"`, points*min(1+longest/perLine, mostLines))
}

// pages returns the sheets for a grid. The table comes first, where programs look for it.
func pages(g *grid.Grid) []page {
	const narrow, sentence, paragraph = 40, 60, 110
	r := g.Review
	if r == nil {
		return []page{{g, tableSheet, -1, narrow}}
	}
	entry := func(g *grid.Grid) int {
		return slices.IndexFunc(g.Columns, func(c *column.Column) bool { return c.Name == r.Entry })
	}
	all := []page{{g, tableSheet, entry(g), narrow}, {r.Suspects, suspectsSheet, entry(r.Suspects), sentence}}
	if r.Sample.Len() > 0 {
		all = append(all, page{r.Sample, sampleSheet, entry(r.Sample), sentence})
	}
	all = append(all, page{lines("How to check the labels", r.Guide), guideSheet, -1, paragraph})
	if len(r.Classes) > 0 {
		all = append(all, page{lines("class", r.Classes), classesSheet, -1, sentence})
	}
	copied := *r.Copy
	copied.Names = slices.Clone(copied.Names)
	for j, name := range copied.Names {
		if slices.Contains(r.Notes, name) {
			copied.Names[j] = notePrefix + name
		}
	}
	return append(all, page{&copied, copySheet, -1, narrow})
}

// lines returns a grid of one column.
func lines(name string, texts []string) *grid.Grid {
	g := &grid.Grid{Names: []string{name}}
	for i, text := range texts {
		g.Column(0).Add(column.Cell{Text: text, Kind: column.Text})
		g.EndRow(i)
	}
	return g
}

// askForLabels marks each column for true labels, and opens the workbook at the suspects.
//
// The classes to pick from are a range of cells, since a list within the rule itself can hold no comma
// and only 255 characters. No filter is set: one that is would sort without any column added later.
func askForLabels(book *excelize.File, all []page, classes, style int) (err error) {
	for _, p := range all {
		if p.entry < 0 {
			continue
		}
		at := letters(p.entry)
		err = errors.Join(err, book.SetColStyle(p.name, at, style))
		if classes > 0 && p.Len() > 0 {
			rule := excelize.NewDataValidation(true)
			rule.Sqref = fmt.Sprintf("%s2:%[1]s%d", at, p.Len()+1)
			rule.SetSqrefDropList(fmt.Sprintf("%s!$A$2:$A$%d", classesSheet, classes+1))
			rule.SetError(excelize.DataValidationErrorStyleWarning, "Not among the labels", "Keep it as a new class?")
			err = errors.Join(err, book.AddDataValidation(p.name, rule))
		}
	}
	book.SetActiveSheet(1)
	return errors.Join(err, book.SetSheetVisible(copySheet, false))
}
