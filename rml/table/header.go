package table

import (
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// sampleRows is how many rows are studied to tell a header from a title or from data.
const sampleRows = 200

// A layout is what the first rows of a grid show about its columns.
type layout struct {
	*grid.Grid
	delimiter rune             // 0 unless it is delimited text
	sample    int              // rows studied
	used      int              // columns that the body of the table fills
	width     int32            // cells in the usual row of delimited text
	numeric   []bool           // by column: mostly numbers or dates
	values    []map[string]int // by column, if it is text that repeats: how often each comes
}

func study(g *grid.Grid, delimiter rune) *layout {
	l := &layout{Grid: g, delimiter: delimiter, sample: min(g.Len(), sampleRows, max(30, 200_000/len(g.Columns)))}
	for _, c := range g.Columns {
		var numbers, words int
		values := map[string]int{}
		used := false
		for i := range l.sample {
			body := i >= l.sample/2
			switch classify(c, i) {
			case numberCell:
				if body {
					numbers++
				}
			case wordCell:
				values[column.Clean(c.Text(i))]++
				if body {
					words++
				}
			}
			used = used || body && !c.Blank(i)
		}
		if used {
			l.used++
		}
		if numbers > words || len(values) > words {
			values = nil
		}
		l.numeric = append(l.numeric, numbers > words)
		l.values = append(l.values, values)
	}
	widths := map[int32]int{}
	for _, w := range g.Widths[:min(l.sample, len(g.Widths))] {
		widths[w]++
		if widths[w] >= widths[l.width] {
			l.width = w
		}
	}
	return l
}

type cellClass int

const (
	missingCell cellClass = iota
	numberCell            // or a date
	wordCell
)

func classify(c *column.Column, i int) cellClass {
	text := column.Clean(c.Text(i))
	if column.Absent(text) {
		return missingCell
	}
	if _, ok := column.ParseNumber(text); ok {
		return numberCell
	}
	if _, ok := column.ParseDate(text); ok {
		return numberCell
	}
	return wordCell
}

// A shape counts the cells of a row.
type shape struct {
	filled   int
	distinct int
	first    int // the column of the first that is filled
	numbers  int // numbers in columns of numbers
	misfits  int // words in columns of numbers
	known    int // words that their columns repeat
	novel    int // words that they do not, though they repeat others
}

// names reports whether the row is unlike the data in every way that shows.
func (s shape) names() bool { return s.misfits+s.novel > 0 && s.numbers+s.known == 0 }

func (l *layout) shape(i int) (s shape) {
	seen := map[string]bool{}
	for j, c := range l.Columns {
		if c.Blank(i) {
			continue
		}
		s.filled++
		if s.filled == 1 {
			s.first = j
		}
		text := column.Clean(c.Text(i))
		seen[text] = true
		switch class := classify(c, i); {
		case class == missingCell:
		case l.numeric[j] && class == numberCell:
			s.numbers++
		case l.numeric[j]:
			s.misfits++
		case l.values[j][text] > 1:
			s.known++
		case l.values[j] != nil:
			s.novel++
		}
	}
	s.distinct = len(seen)
	return s
}

// firstText returns the first filled cell of a row.
func (l *layout) firstText(i int) string {
	return column.Clean(l.Columns[l.shape(i).first].Text(i))
}

// isComment reports whether a row is a line of text that starts with # or a code fence.
func (l *layout) isComment(i int) bool {
	if l.Widths == nil {
		return false
	}
	text := l.Columns[0].Text(i)
	apart := l.Widths[i] != l.width || l.delimiter == ' ' && text == "#"
	return strings.HasPrefix(text, "#") && apart || strings.HasPrefix(text, "```")
}

// top returns the first row of the table proper: the header, if there is one.
func (l *layout) top() int {
	top := 0
	for top < l.sample && (l.isComment(top) || l.isTitle(top)) {
		top++
	}
	if top == l.sample {
		return 0
	}
	// What looks like a header may be an export's details, or names for groups of
	// columns. Then a fuller row of names comes before the first row of data.
	best := l.shape(top)
	for i := top + 1; i < l.sample/2+1 && i < l.sample-1; i++ {
		s := l.shape(i)
		if s.names() && s.distinct > best.distinct && (s.misfits > 0 || s.novel > 1) {
			top = i
			best = s
		} else if !s.names() && (s.filled >= l.used || s.numbers+s.known > 1) {
			break
		}
	}
	return top
}

// isTitle reports whether a row fills too few columns to be the header.
func (l *layout) isTitle(i int) bool {
	s := l.shape(i)
	fillsTheRest := l.used == 2 || s.filled > 1 && s.first+s.filled == l.used
	if fillsTheRest && s.first > 0 && !l.Columns[s.first-1].Blank(l.sample-1) {
		return false // an unnamed index, and as few columns
	}
	return 2*s.filled <= l.used
}

// isData reports whether the top row is like those below it, and so no header.
func (l *layout) isData(top int) bool {
	s := l.shape(top)
	if s.numbers == 0 || s.misfits+s.novel > 0 || top+1 == l.Len() {
		return false
	}
	if s.known > 0 {
		return true
	}
	// Columns may be named 0, 1, 2 or 2010, 2015, 2020, and text may name the others.
	var numbers []float64
	for j, c := range l.Columns {
		if v, ok := column.ParsePlain(c.Text(top)); ok && l.numeric[j] {
			numbers = append(numbers, v)
		}
	}
	for i := 1; i < len(numbers); i++ {
		if step := numbers[i] - numbers[i-1]; step <= 0 || step != numbers[1]-numbers[0] {
			return true
		}
	}
	return len(numbers) < 2 || len(numbers) == 2 && numbers[1]-numbers[0] != 1
}
