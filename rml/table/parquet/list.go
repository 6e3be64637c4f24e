package parquet

import (
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// A list spells one row of a repeated column as JSON, from its values' repetition and
// definition levels.
type list struct {
	filled []int // by depth: the definition level from which the list there has an item
	text   strings.Builder
	depth  int
}

func newList(root, leaf *parquet.Column) *list {
	l := new(list)
	c := root
	for _, name := range leaf.Path() {
		if leaf.MaxRepetitionLevel() == 0 {
			break
		}
		c = c.Column(name)
		if c.Repeated() {
			l.filled = append(l.filled, c.MaxDefinitionLevel())
		}
	}
	return l
}

// add spells a value, whose cell is given.
func (l *list) add(v parquet.Value, cell column.Cell) {
	if v.RepetitionLevel() > 0 {
		l.closeTo(v.RepetitionLevel())
		l.text.WriteByte(',')
	}
	for l.depth < len(l.filled) && v.DefinitionLevel() >= l.filled[l.depth]-1 {
		l.text.WriteByte('[')
		l.depth++
		if v.DefinitionLevel() < l.filled[l.depth-1] {
			return // it is empty
		}
	}
	l.text.WriteString(cell.JSON())
}

func (l *list) closeTo(depth int) {
	for ; l.depth > depth; l.depth-- {
		l.text.WriteByte(']')
	}
}

// end adds the open row, if there is one, to a column.
func (l *list) end(c *column.Column) {
	switch {
	case l.depth > 0:
		l.closeTo(0)
		c.Add(column.Cell{Text: l.text.String(), Kind: column.JSON})
	case l.text.Len() > 0:
		c.Add(column.Cell{Kind: column.Null})
	}
	l.text.Reset()
}
