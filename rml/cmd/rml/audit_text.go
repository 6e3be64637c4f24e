package main

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
)

// texts are the columns of free text that a summary quotes as evidence.
type texts [][]string

func textsOf(t *table.Table, s rml.Schema) (all texts) {
	for _, name := range s.Texts() {
		cells, _ := t.Text(name) // the audit has just read it
		all = append(all, cells)
	}
	return all
}

// heading returns what follows the other names in the header of a list, which has commas between them.
func (all texts) heading() string { return strings.Repeat(",text", len(all)) }

// after returns some cells, and then the start of each text of a row.
func (all texts) after(row int, cells ...string) []string {
	const width = 100
	for _, column := range all {
		cells = append(cells, runewidth.Truncate(strings.Join(strings.Fields(column[row]), " "), width, "…"))
	}
	return cells
}
