package xlsx

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

func fits(rows, columns int) error {
	if rows >= excelize.TotalRows || columns > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds at most %d rows of %d columns; write CSV or Parquet", excelize.TotalRows-1, excelize.MaxColumns)
	}
	return nil
}

// styles are the IDs of the styles that cells are written in.
type styles struct{ header, text, date, moment int }

func write(w io.Writer, g *grid.Grid) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	add := func(format string, bold bool) int {
		id, failure := book.NewStyle(&excelize.Style{CustomNumFmt: &format, Font: &excelize.Font{Bold: bold, Family: "Calibri", Size: 11}})
		err = errors.Join(err, failure)
		return id
	}
	s := styles{add("@", true), add("@", false), add("yyyy-mm-dd", false), add("yyyy-mm-dd hh:mm:ss", false)}
	if err != nil {
		return err
	}
	out, err := startSheet(book, g)
	if err != nil {
		return err
	}
	row := make([]any, len(g.Columns))
	for i := -1; i < g.Len(); i++ {
		for j, c := range g.Columns {
			cell := excelize.Cell{StyleID: s.header, Value: g.Names[j]}
			if i >= 0 {
				cell = s.convert(c.Cell(i))
			}
			if text, _ := cell.Value.(string); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("column %.60q has a cell longer than the %d characters that a sheet allows; write CSV or Parquet", g.Names[j], excelize.TotalCellChars)
			}
			row[j] = cell
		}
		if err := out.SetRow(fmt.Sprint("A", i+2), row); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// startSheet fits the columns to their first cells, and keeps the header in view.
func startSheet(book *excelize.File, g *grid.Grid) (*excelize.StreamWriter, error) {
	out, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return nil, err
	}
	for j, c := range g.Columns[:min(len(g.Columns), 200)] { // each width costs as much as all before it
		width := utf8.RuneCountInString(g.Names[j])
		for i := range min(g.Len(), 100) {
			if c.Kind(i) != grid.Number {
				width = max(width, utf8.RuneCountInString(c.Text(i)))
			}
		}
		if err := out.SetColWidth(j+1, j+1, float64(min(max(width+2, 10), 40))); err != nil {
			return nil, err
		}
	}
	return out, out.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

// convert returns a cell in its own type if a sheet can hold it exactly, or else as text.
func (s styles) convert(cell grid.Cell) excelize.Cell {
	switch cell.Kind {
	case grid.Number:
		long := len(strings.TrimPrefix(cell.Text, "-")) > 15 && !strings.ContainsAny(cell.Text, ".eE")
		if v, err := strconv.ParseFloat(cell.Text, 64); err == nil && !long && !math.IsInf(v, 0) {
			return excelize.Cell{Value: v}
		}
	case grid.Bool:
		return excelize.Cell{Value: cell.Text == "true"}
	case grid.Time:
		t, layout := cell.Time()
		days := float64(t.UnixMilli()-time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).UnixMilli()) / 86_400_000
		if layout == grid.DateLayout && days > 60 {
			return excelize.Cell{StyleID: s.date, Value: days}
		} else if layout == grid.LocalLayout && days > 61 && t.Nanosecond()%1e6 == 0 {
			return excelize.Cell{StyleID: s.moment, Value: days}
		}
	}
	if cell.Text == "" {
		return excelize.Cell{}
	}
	return excelize.Cell{StyleID: s.text, Value: cell.Text} // the style keeps it text even when it is edited
}
