package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

func fits(rows, columns int) error {
	if rows >= excelize.TotalRows || columns > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds at most %d rows of %d columns; write CSV or Parquet",
			excelize.TotalRows-1, excelize.MaxColumns)
	}
	return nil
}

// styles are the IDs of the styles that cells are written in.
type styles struct{ header, text, date, moment int }

// write has Excelize make an empty workbook, and streams the rows into its sheet.
// Excelize's own stream would round numbers to 15 digits.
func write(w io.Writer, g *grid.Grid) error {
	empty, s, err := emptyWorkbook(g)
	if err != nil {
		return err
	}
	parts, err := zip.NewReader(bytes.NewReader(empty), int64(len(empty)))
	if err != nil {
		return err
	}
	out := zip.NewWriter(w)
	for _, part := range parts.File {
		if part.Name == "xl/worksheets/sheet1.xml" {
			err = s.writeSheet(out, parts, part.Name, g)
		} else {
			err = out.Copy(part)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// emptyWorkbook returns a workbook whose columns fit the first cells of g, and whose
// top row stays in view.
func emptyWorkbook(g *grid.Grid) (file []byte, s styles, err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	add := func(format string, bold bool) int {
		font := &excelize.Font{Bold: bold, Family: "Calibri", Size: 11}
		id, failure := book.NewStyle(&excelize.Style{CustomNumFmt: &format, Font: font})
		err = errors.Join(err, failure)
		return id
	}
	s = styles{add("@", true), add("@", false), add("yyyy-mm-dd", false), add("yyyy-mm-dd hh:mm:ss", false)}
	sheet := book.GetSheetName(0)
	for j, c := range g.Columns[:min(len(g.Columns), 200)] { // each width costs as much as all before it
		width := utf8.RuneCountInString(g.Names[j])
		for i := range min(g.Len(), 100) {
			if c.Kind(i) != column.Number {
				width = max(width, utf8.RuneCountInString(c.Text(i)))
			}
		}
		err = errors.Join(err, book.SetColWidth(sheet, letters(j), letters(j), float64(min(max(width+2, 10), 40))))
	}
	var b bytes.Buffer
	err = errors.Join(err,
		book.SetPanes(sheet, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		book.SetSheetDimension(sheet, fmt.Sprint("A1:", letters(len(g.Columns)-1), g.Len()+1)),
		book.Write(&b))
	return b.Bytes(), s, err
}

// letters returns the name of column j, which fits has allowed.
func letters(j int) string {
	name, _ := excelize.ColumnNumberToName(j + 1)
	return name
}

func (s styles) writeSheet(archive *zip.Writer, parts fs.FS, name string, g *grid.Grid) error {
	empty, err := fs.ReadFile(parts, name)
	if err != nil {
		return err
	}
	const end = "</sheetData>"
	before, after, ok := strings.Cut(string(empty), end)
	if !ok {
		return errors.New("the empty sheet has no place for its rows")
	}
	part, err := archive.Create(name)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(part) // it keeps its first error for Flush
	fmt.Fprint(out, before)
	for i := -1; i < g.Len(); i++ {
		fmt.Fprintf(out, `<row r="%d">`, i+2)
		for j, c := range g.Columns {
			cell, style := column.Cell{Text: g.Names[j]}, s.header
			if i >= 0 {
				cell, style = c.Cell(i), s.text
			}
			const longest = excelize.TotalCellChars
			if len(cell.Text) > longest && len(utf16.Encode([]rune(cell.Text))) > longest {
				return fmt.Errorf("column %.60q has a cell longer than the %d characters that a sheet allows; "+
					"write CSV or Parquet", g.Names[j], longest)
			}
			if cell.Text != "" {
				fmt.Fprintf(out, `<c r="%s%d"%s</c>`, letters(j), i+2, s.markup(cell, style))
			}
		}
		fmt.Fprint(out, "</row>")
	}
	fmt.Fprint(out, end, after)
	return out.Flush()
}

// unsafe matches the characters that XML cannot hold, and text that looks like the
// escape for one.
var unsafe = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]|_x[0-9a-fA-F]{4}`)

// markup returns a cell from its last attributes on: in its own type if a sheet can
// hold that exactly, or else as text. The style keeps it text even when it is edited.
func (s styles) markup(cell column.Cell, textStyle int) string {
	switch cell.Kind {
	case column.Number:
		long := len(strings.TrimPrefix(cell.Text, "-")) > 15 && !strings.ContainsAny(cell.Text, ".eE")
		if v, err := strconv.ParseFloat(cell.Text, 64); err == nil && !long && !math.IsInf(v, 0) {
			return "><v>" + cell.Text + "</v>"
		}
	case column.Null:
		if slices.Contains([]string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}, cell.Text) {
			return ` t="e"><v>` + cell.Text + "</v>"
		}
	case column.Bool:
		if cell.Text == "true" {
			return ` t="b"><v>1</v>`
		}
		return ` t="b"><v>0</v>`
	case column.Time:
		t, layout := cell.Time()
		days := float64(t.UnixMilli()-dayZero.UnixMilli()) / millisPerDay
		style := map[string]int{column.DateLayout: s.date, column.LocalLayout: s.moment}[layout]
		if style != 0 && days >= 61 && t.Nanosecond()%1e6 == 0 {
			return fmt.Sprintf(` s="%d"><v>%s</v>`, style, column.FloatCell(days, 64).Text)
		}
	}
	var text strings.Builder
	escaped := unsafe.ReplaceAllStringFunc(cell.Text, func(m string) string {
		r, size := utf8.DecodeRuneInString(m)
		return fmt.Sprintf("_x%04X_%s", r, m[size:])
	})
	_ = xml.EscapeText(&text, []byte(escaped)) // a builder cannot fail
	return fmt.Sprintf(` s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is>`, textStyle, &text)
}
