package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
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
type styles struct{ header, text, date, moment, wrapped, chance, entry int }

// A sheetWriter writes the cells of a sheet.
type sheetWriter struct {
	styles
	// shared holds the texts that look like an escape, as tile_x1000_y20 does, with their
	// underscores escaped. Openpyxl, and so pandas, undoes that only in a shared string.
	shared []string
}

// sharedPart and each sheetPart are the parts of the empty workbook that are written anew.
const sharedPart = "xl/sharedStrings.xml"

func sheetPart(i int) string { return fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1) }

// write has Excelize make an empty workbook, and streams the rows into its sheets.
// Excelize's own stream would round numbers to 15 digits.
func write(w io.Writer, g *grid.Grid) error {
	all := pages(g)
	empty, s, err := emptyWorkbook(all, g.Review)
	if err != nil {
		return err
	}
	parts, err := zip.NewReader(bytes.NewReader(empty), int64(len(empty)))
	if err != nil {
		return err
	}
	out := zip.NewWriter(w)
	for _, part := range parts.File {
		if strings.HasPrefix(part.Name, "xl/worksheets/sheet") || part.Name == sharedPart {
			continue
		}
		if err := out.Copy(part); err != nil {
			return err
		}
	}
	sheet := sheetWriter{styles: s}
	for i, p := range all {
		if err := sheet.writeSheet(out, parts, sheetPart(i), p); err != nil {
			return err
		}
	}
	return errors.Join(sheet.writeShared(out), out.Close())
}

func (s *sheetWriter) writeShared(archive *zip.Writer) error {
	part, err := archive.Create(sharedPart)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(part) // it keeps its first error for Flush
	fmt.Fprint(out, xml.Header, `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">`)
	for _, text := range s.shared {
		fmt.Fprint(out, "<si>", textElement(text), "</si>")
	}
	fmt.Fprint(out, "</sst>")
	return out.Flush()
}

// emptyWorkbook returns a workbook with a sheet for each page.
func emptyWorkbook(all []page, review *grid.Review) (file []byte, s styles, err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	add := func(format string, style excelize.Style) int {
		style.CustomNumFmt = &format
		style.Font = cmp.Or(style.Font, &excelize.Font{})
		style.Font.Family = "Calibri"
		style.Font.Size = 11
		id, failure := book.NewStyle(&style)
		err = errors.Join(err, failure)
		return id
	}
	var plain excelize.Style
	s.header = add("@", excelize.Style{Font: &excelize.Font{Bold: true}})
	s.text = add("@", plain)
	s.date = add("yyyy-mm-dd", plain)
	s.moment = add("yyyy-mm-dd hh:mm:ss", plain)
	for _, p := range all {
		err = errors.Join(err, addSheet(book, p))
	}
	if review != nil {
		s.wrapped = add("General", excelize.Style{Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"}})
		s.chance = add("0.00", excelize.Style{Alignment: &excelize.Alignment{Horizontal: "center", Vertical: "top"}})
		format := "General"
		if len(review.Classes) > 0 {
			format = "@" // or a class such as 007 or 1-2 would change as it is entered
		}
		s.entry = add(format, excelize.Style{
			Fill:      excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFF6CC"}},
			Alignment: &excelize.Alignment{Vertical: "top"},
			Border:    []excelize.Border{{Type: "bottom", Style: 1, Color: "D9D9D9"}},
		})
		err = errors.Join(err, askForLabels(book, all, len(review.Classes), s.entry))
	}
	var b bytes.Buffer
	err = errors.Join(err,
		book.SetCellStr(tableSheet, "A1", "-"), // so that the workbook has shared strings
		book.Write(&b))
	return b.Bytes(), s, err
}

// addSheet adds an empty sheet whose columns fit the first cells of a page, and whose top row stays in
// view. On a list, so do the columns up to that for true labels.
func addSheet(book *excelize.File, p page) error {
	if err := fits(p.Len(), len(p.Columns)); err != nil {
		return err
	}
	_, err := book.NewSheet(p.name)
	for j, c := range p.Columns[:min(len(p.Columns), 200)] { // each width costs as much as all before it
		width := utf8.RuneCountInString(p.Names[j])
		for i := range min(p.Len(), 100) {
			if c.Kind(i) != column.Number {
				width = max(width, utf8.RuneCountInString(c.Text(i)))
			}
		}
		width = min(max(width+2, 10), p.widest)
		err = errors.Join(err, book.SetColWidth(p.name, letters(j), letters(j), float64(width)))
	}
	panes := excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if p.isList() {
		panes.XSplit = p.entry + 1
		panes.TopLeftCell = letters(p.entry+1) + "2"
		panes.ActivePane = "bottomRight"
	}
	return errors.Join(err,
		book.SetPanes(p.name, &panes),
		book.SetSheetDimension(p.name, fmt.Sprint("A1:", letters(len(p.Columns)-1), p.Len()+1)))
}

// letters returns the name of column j, which fits has allowed.
func letters(j int) string {
	name, _ := excelize.ColumnNumberToName(j + 1)
	return name
}

func (s *sheetWriter) writeSheet(archive *zip.Writer, parts fs.FS, name string, g page) error {
	empty, err := fs.ReadFile(parts, name)
	if err != nil {
		return err
	}
	const start, end = "<sheetData>", "</sheetData>"
	before, rest, _ := strings.Cut(string(empty), start)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		return errors.New("the empty sheet has no place for its rows")
	}
	part, err := archive.Create(name)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(part) // it keeps its first error for Flush
	fmt.Fprint(out, before, start)
	for i := -1; i < g.Len(); i++ {
		height := g.height(i)
		fmt.Fprintf(out, `<row r="%d"%s>`, i+2, height)
		for j, c := range g.Columns {
			cell := column.Cell{Text: g.Names[j]}
			text, number := s.header, 0
			if i >= 0 {
				cell = c.Cell(i)
				text, number = s.choose(g, j, height != "")
			}
			const longest = excelize.TotalCellChars
			if len(cell.Text) > longest && len(utf16.Encode([]rune(cell.Text))) > longest {
				return fmt.Errorf("column %.60q has a cell longer than the %d characters that a sheet allows; "+
					"write CSV or Parquet", g.Names[j], longest)
			}
			if cell.Text != "" {
				fmt.Fprintf(out, `<c r="%s%d"%s</c>`, letters(j), i+2, s.markup(cell, text, number))
			}
		}
		fmt.Fprint(out, "</row>")
	}
	fmt.Fprint(out, end, after)
	return out.Flush()
}

// choose returns the styles for a text and for a number in column j, of a row that may be tall.
func (s *sheetWriter) choose(p page, j int, tall bool) (text, number int) {
	switch {
	case j == p.entry:
		return s.entry, 0
	case p.isList() && (p.Names[j] == "rml_suspicion" || p.Names[j] == "rml_confidence"):
		return s.text, s.chance
	case tall:
		return s.wrapped, s.wrapped
	}
	return s.text, 0
}

// markup returns a cell from its last attributes on: in its own type if a sheet can
// hold that exactly, or else as text. The style keeps it text even when it is edited.
func (s *sheetWriter) markup(cell column.Cell, textStyle, numberStyle int) string {
	switch cell.Kind {
	case column.Number:
		long := len(strings.TrimPrefix(cell.Text, "-")) > 15 && !strings.ContainsAny(cell.Text, ".eE")
		if v, err := strconv.ParseFloat(cell.Text, 64); err == nil && !long && !math.IsInf(v, 0) {
			if numberStyle != 0 {
				return fmt.Sprintf(` s="%d"><v>%s</v>`, numberStyle, cell.Text)
			}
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
	if escape.MatchString(unsafe.ReplaceAllString(cell.Text, "_")) {
		s.shared = append(s.shared, escapeStart.ReplaceAllString(cell.Text, "_x005F$0"))
		return fmt.Sprintf(` s="%d" t="s"><v>%d</v>`, textStyle, len(s.shared)-1)
	}
	return fmt.Sprintf(` s="%d" t="inlineStr"><is>%s</is>`, textStyle, textElement(cell.Text))
}

var (
	// unsafe matches the characters that XML cannot hold.
	unsafe      = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]`)
	escapeStart = regexp.MustCompile(`_x[0-9a-fA-F]{4}`)
)

func textElement(text string) string {
	text = unsafe.ReplaceAllStringFunc(text, func(c string) string { return fmt.Sprintf("_x%04X_", []rune(c)[0]) })
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a builder cannot fail
	return `<t xml:space="preserve">` + escaped.String() + "</t>"
}
