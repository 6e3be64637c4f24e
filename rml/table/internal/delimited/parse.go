package delimited

import (
	"bytes"
	"fmt"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// A SyntaxError is a fault in the quoting of a row, or in its length.
type SyntaxError struct {
	Line int
	Text string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Text) }

// A parser splits whole rows of text into cells.
type parser struct {
	delimiter byte
	grid      grid.Grid
	lines     int    // line ends passed
	unquoted  []byte // room for a cell that has doubled quotes
}

// parse adds the rows of b to the grid, numbering lines from 1.
func (p *parser) parse(b []byte) error {
	p.lines = 0
	g, commas := &p.grid, p.delimiter != ','
	for at := 0; at < len(b); {
		line, width, filled := p.lines+1, 0, false
		if p.delimiter == ' ' {
			at = skipSpaces(b, at)
		}
		for more := true; more; width++ {
			if width == len(g.Columns) {
				if err := checkSize(g.Len()+1, width+1, len(b)); err != nil {
					return err
				}
				g.Column(width)
			}
			// Most cells are plain numbers, whose end is found by reading them.
			if d, n := grid.ScanDecimal(b[at:], commas); n > 0 && p.endsCell(b, at+n) {
				g.Columns[width].AddDecimal(d)
				at, filled = at+n, true
			} else {
				cell, end, err := p.cell(b, at)
				if err != nil {
					return err
				}
				g.Columns[width].AddBytes(unguard(cell))
				at, filled = end, filled || len(bytes.TrimSpace(cell)) > 0
			}
			more = at < len(b) && b[at] == p.delimiter
			if more && p.delimiter == ' ' { // any number of them make one
				if at = skipSpaces(b, at); !p.endsCell(b, at) {
					continue
				}
				more = false
			}
			at++
		}
		if at < len(b) && b[at-1] == '\r' && b[at] == '\n' {
			at++
		}
		if p.lines++; !filled {
			g.DropRow()
			continue
		}
		if err := checkSize(g.Len()+1, len(g.Columns), len(b)); err != nil {
			return err
		}
		g.EndRow(line)
		g.Widths = append(g.Widths, int32(width))
	}
	return nil
}

// checkSize refuses a table that is too large, or whose few bytes would fill a vast
// grid because one row is far longer than the others.
func checkSize(rows, columns, bytes int) error {
	if rows*columns > 1<<22+8*bytes {
		return fmt.Errorf("one row has %d cells and most have far fewer; see whether the file is a table", columns)
	}
	return grid.CheckSize(rows, columns)
}

func (p *parser) endsCell(b []byte, at int) bool {
	return at == len(b) || b[at] == p.delimiter || b[at] == '\n' || b[at] == '\r'
}

// skipPadding passes the spaces that may stand outside a cell's quotes.
func (p *parser) skipPadding(b []byte, at int) int {
	if p.delimiter == ' ' {
		return at
	}
	return skipSpaces(b, at)
}

func skipSpaces(b []byte, at int) int {
	for at < len(b) && b[at] == ' ' {
		at++
	}
	return at
}

// cell returns the cell that starts at b[at], and where it ends.
func (p *parser) cell(b []byte, at int) (cell []byte, end int, err error) {
	end = at
	if open := p.skipPadding(b, at); open < len(b) && b[open] == '"' {
		shut := closingQuote(b, open)
		if shut < 0 {
			return nil, 0, &SyntaxError{p.lines + 1, "a quote opens a cell and is never closed; close it, or see whether the file was cut short"}
		}
		cell = b[open+1 : shut]
		breaks := countLines(cell)
		if end = p.skipPadding(b, shut+1); p.endsCell(b, end) {
			p.lines += breaks
			return p.unquote(cell), end, nil
		}
		if breaks > 0 || bytes.IndexByte(cell, p.delimiter) >= 0 {
			return nil, 0, &SyntaxError{p.lines + 1, "a quote opens a cell, but the next quote does not end it; close the first, and double any quote inside a cell"}
		}
		// The quotes are part of the text, as in: "Big" Jim.
	}
	for !p.endsCell(b, end) {
		end++
	}
	return b[at:end], end, nil
}

// closingQuote returns the place of the quote that answers b[open], or -1.
func closingQuote(b []byte, open int) int {
	for at := open + 1; ; at += 2 {
		n := bytes.IndexByte(b[at:], '"')
		if n < 0 {
			return -1
		}
		if at += n; at+1 == len(b) || b[at+1] != '"' {
			return at
		}
	}
}

func (p *parser) unquote(cell []byte) []byte {
	if bytes.IndexByte(cell, '"') < 0 {
		return cell
	}
	p.unquoted = p.unquoted[:0]
	for i := 0; i < len(cell); i++ {
		if p.unquoted = append(p.unquoted, cell[i]); cell[i] == '"' {
			i++
		}
	}
	return p.unquoted
}

func countLines(b []byte) (n int) {
	for i, c := range b {
		if c == '\r' || c == '\n' && (i == 0 || b[i-1] != '\r') {
			n++
		}
	}
	return n
}

// wholeRows returns the length of the rows of b that more text could not extend.
func wholeRows(b []byte, delimiter byte) int {
	b = bytes.TrimSuffix(b, []byte("\r")) // a line feed may follow
	whole := 0
	for at := 0; ; {
		open := len(b)
		if n := bytes.IndexByte(b[at:], '"'); n >= 0 {
			open = at + n
		}
		for i := open; i > at; i-- {
			if b[i-1] == '\n' || b[i-1] == '\r' {
				whole = i
				break
			}
		}
		if open == len(b) {
			return whole
		}
		before := open
		for before > 0 && b[before-1] == ' ' && delimiter != ' ' {
			before--
		}
		if before == 0 || b[before-1] == delimiter || b[before-1] == '\n' || b[before-1] == '\r' {
			if open = closingQuote(b, open); open < 0 {
				return whole
			}
		}
		at = open + 1
	}
}
