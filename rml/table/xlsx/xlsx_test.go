package xlsx_test

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/table/internal/tabletest"
	_ "github.com/rml-notebooks/robustml/rml/table/xlsx"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestReadsOpenpyxl(t *testing.T) {
	read := must(table.Read(t.Context(), "testdata/openpyxl.xlsx", table.Options{}))
	const want = `{"ward":"east","zip":"00123","code":"007","share":0.125,"day":"2024-01-31","at":"09:30:00","ok":true,"dose":0.1}
{"ward":"east","zip":"45678","code":"12","share":0.5,"day":"2024-02-01 18:00:05","at":"17:00:00","ok":false,"dose":null}
{"ward":"west","zip":"00009","code":"1.50","share":1,"day":"1900-01-01","at":null,"ok":true,"dose":null}
`
	if got := tabletest.Encode(t, read, "jsonl"); got != want {
		t.Errorf("got\n%s", got)
	}
	for i, want := range []string{`the sheet "Data" is read, and not "Notes";`, `line 1: "Visits"`, "line 6: formulas have no saved results"} {
		if got := read.Notices()[i].String(); !strings.HasPrefix(got, want) {
			t.Errorf("notice %q, want %q", got, want)
		}
	}
	if got := must(table.Read(t.Context(), "testdata/openpyxl.xlsx", table.Options{Sheet: "old"})).Names(); fmt.Sprint(got) != "[a b]" {
		t.Errorf("the hidden sheet has %q", got)
	}
	if _, err := table.Read(t.Context(), "testdata/openpyxl.xlsx", table.Options{Sheet: "New"}); err == nil || !strings.Contains(err.Error(), `"Notes", "Data", "Old"`) {
		t.Errorf("got %v", err)
	}
	if got := tabletest.Encode(t, tabletest.Decode(t, tabletest.Encode(t, read, "xlsx")), "jsonl"); got != want {
		t.Errorf("written and read again, it is\n%s", got)
	}
}

func TestWritesExactlyAndNoFormulas(t *testing.T) {
	const text = "x,zip,big,note\n0.30000000000000004,00123,9007199254740993,'=1+1\n-1e-09,4,1,\"<a>\x1b\r\n_x0041_ \"\nNA,5,2,\n"
	file := tabletest.Encode(t, tabletest.Decode(t, text), "xlsx")
	if got := tabletest.Encode(t, tabletest.Decode(t, file), "csv"); got != text {
		t.Errorf("got %q", got)
	}
	peer := must(excelize.OpenReader(strings.NewReader(file)))
	for cell, want := range map[string]excelize.CellType{"A3": excelize.CellTypeUnset, "B2": excelize.CellTypeInlineString, "C2": excelize.CellTypeInlineString, "D2": excelize.CellTypeInlineString} {
		if got := must(peer.GetCellType("Sheet1", cell)); got != want || must(peer.GetCellFormula("Sheet1", cell)) != "" {
			t.Errorf("%s has type %d, want %d and no formula", cell, got, want)
		}
	}
	if got := must(peer.GetCellValue("Sheet1", "D3")); got != "<a>\x1b\r\n_x0041_ " {
		t.Errorf("Excelize reads %q", got)
	}
	if err := tabletest.Decode(t, "a,b\n1,"+strings.Repeat("x", 40_000)).Encode(t.Context(), io.Discard, "xlsx"); err == nil {
		t.Error("a cell too long for a sheet is not refused")
	}
}

// workbook returns a file with one sheet, which counts days from 1904. Style 1 is a date.
func workbook(sheet, texts string) string {
	var file strings.Builder
	out := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"workbook.xml": `<workbook><workbookPr date1904="1"/><sheets><sheet name="a" id="1"/></sheets></workbook>`,
		"_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="worksheet" Target="/xl/a.xml"/>
			<Relationship Type="sharedStrings" Target="texts.xml"/><Relationship Type="styles" Target="styles.xml"/></Relationships>`,
		"styles.xml": `<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"texts.xml":  "<sst>" + texts + "</sst>",
		"a.xml":      "<worksheet>" + sheet + "</worksheet>",
	} {
		must(io.WriteString(must(out.Create("xl/"+name)), content))
	}
	must(0, out.Close())
	return file.String()
}

const (
	rareSheet = `<row><c t="s"><v>0</v></c><c t="str"><f>A1</f><v>n</v></c></row>
		<row r="9"><c s="1"><v>1</v></c><c r="B9"><v>0.10000000000000001</v></c><c r="XFD9" s="1"/></row>
		<row><c t="d"><v>2024-01-31T00:00:00Z</v></c></row><mergeCell ref="B9:B1048576"/>`
	rareTexts = `<si><r><t>d</t></r><r><t>ay</t></r><rPh><t>dei</t></rPh></si>`
)

func TestRarerParts(t *testing.T) {
	if got := tabletest.Encode(t, tabletest.Decode(t, workbook(rareSheet, rareTexts)), "csv"); got != "day,n\n1904-01-02,0.1\n2024-01-31,0.1\n" {
		t.Errorf("got %q", got)
	}
}

func TestFaultyWorkbooks(t *testing.T) {
	tabletest.Refused(t, workbook(rareSheet, rareTexts)[:300], "damaged")
	tabletest.Refused(t, workbook(rareSheet[:100], rareTexts), "damaged")
	tabletest.Refused(t, workbook(rareSheet, ""), "text is lost")
	tabletest.Refused(t, workbook("", ""), "empty")
	tabletest.Refused(t, workbook(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 9999), "<si><t>"+strings.Repeat("x", 1<<20)+"</t></si>"), "times its size")

	var bomb strings.Builder
	out := zip.NewWriter(&bomb)
	must(out.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30}))
	must(0, out.Close())
	tabletest.Refused(t, bomb.String(), "times its size")
}

func FuzzSheet(f *testing.F) {
	f.Add(rareSheet, rareTexts)
	f.Fuzz(func(t *testing.T, sheet, texts string) {
		read, err := table.Decode(t.Context(), strings.NewReader(workbook(sheet, texts)), table.Options{})
		if err != nil {
			return
		}
		file := tabletest.Encode(t, read, "xlsx")
		back := must(table.Decode(t.Context(), strings.NewReader(file), table.Options{NoHeader: true, AllRows: true}))
		if back.Len() < read.Len() {
			t.Errorf("%v came back as %v", read, back)
		}
	})
}

// repacked returns a workbook with texts replaced in the names and contents of its parts.
func repacked(file string, oldNew ...string) string {
	edit := strings.NewReplacer(oldNew...)
	var b strings.Builder
	out := zip.NewWriter(&b)
	for _, part := range must(zip.NewReader(strings.NewReader(file), int64(len(file)))).File {
		must(edit.WriteString(must(out.Create(edit.Replace(part.Name))), string(must(io.ReadAll(must(part.Open()))))))
	}
	must(0, out.Close())
	return b.String()
}

func TestWorkbooksAsOtherProgramsPackThem(t *testing.T) {
	const text = "code,y\n1.,a\nX,b\n"
	file := tabletest.Encode(t, tabletest.Decode(t, text), "xlsx")
	for _, oldNew := range [][]string{{"<is>", "<v>1.0</v><is>"}, {"workbook.xml", "Book2.xml"}, {"xl/", "in/here/"}} {
		if got := tabletest.Encode(t, tabletest.Decode(t, repacked(file, oldNew...)), "csv"); got != text {
			t.Errorf("with %q it is %q", oldNew, got)
		}
	}
}

// openpyxl decodes no escapes in an inline string, so none may stand there.
func TestNoUnderscoreIsEscapedInline(t *testing.T) {
	file := tabletest.Encode(t, tabletest.Decode(t, "a,b\nimg_x1000.png,tile_x1000_y2\n"), "xlsx")
	parts := must(zip.NewReader(strings.NewReader(file), int64(len(file))))
	sheet := string(must(io.ReadAll(must(parts.Open("xl/worksheets/sheet1.xml")))))
	if !strings.Contains(sheet, ">img_x1000.png<") || strings.Contains(sheet, "x005F") || strings.Contains(sheet, "_x1000_") {
		t.Error(sheet)
	}
}

func TestAHeaderOfMergedCells(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"Size", nil, "y"}, {"w", "h"}, {1.5, 2, "a"}, {2.5, 1, "b"}, {3, 4, "a"}} {
		must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	must(0, book.MergeCell("Sheet1", "A1", "B1"))
	must(0, book.MergeCell("Sheet1", "C1", "C2"))
	read := tabletest.Decode(t, must(book.WriteToBuffer()).String())
	if got := tabletest.Encode(t, read, "csv"); got != "w,h,y\n1.5,2,a\n2.5,1,b\n3,4,a\n" {
		t.Errorf("got %q", got)
	}
}
