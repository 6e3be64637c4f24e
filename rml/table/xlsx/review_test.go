package xlsx_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rml-notebooks/robustml/rml/table"
)

var awkwardClasses = []string{"a, b", "=1+1", "007"}

// audited has eight rows. The suspects run from the last, and the sample from the first.
func audited(t *testing.T) *table.Table {
	text := bytes.NewBufferString("x,y,rml_review,rml_sample\n")
	for i := range 8 {
		fmt.Fprintf(text, "%d.5,%q,%d,%d\n", i*i, awkwardClasses[i%3], 8-i, i+1)
	}
	return must(table.Decode(t.Context(), text, table.Options{}))
}

func writeReview(t *testing.T, from *table.Table, path string) error {
	review := &table.Review{Label: "y", Classes: awkwardClasses, Next: "the command"}
	return from.Write(t.Context(), path, table.WriteOptions{Overwrite: true, Review: review})
}

// filledIn returns a review's workbook with some cells set. In the table, E has the true labels and F the
// keys. In a list, the columns are the key, y, the true labels, the notes and x.
func filledIn(t *testing.T, cells map[string]string, edits ...func(*excelize.File) error) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "review.xlsx")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(writeReview(t, audited(t), path))
	book := must(excelize.OpenFile(path))
	for place, text := range cells {
		sheet, cell, _ := strings.Cut(place, "!")
		check(book.SetCellStr(sheet, cell, text))
	}
	for _, edit := range edits {
		check(edit(book))
	}
	check(book.Save())
	check(book.Close())
	return path
}

func reversed(sheet string) func(*excelize.File) error {
	return func(book *excelize.File) error {
		rows := must(book.GetRows(sheet))[1:]
		slices.Reverse(rows)
		for i, row := range rows {
			row = append(row, make([]string, 10-len(row))...)
			if err := book.SetSheetRow(sheet, fmt.Sprint("A", i+2), &row); err != nil {
				return err
			}
		}
		return nil
	}
}

func columnOf(t *table.Table, name string) string { return strings.Join(must(t.Text(name)), "|") }

func TestAReviewOpensAtItsSuspectsAndKeepsTheTableFirst(t *testing.T) {
	path := filledIn(t, nil)
	back := must(table.Read(t.Context(), path, table.Options{}))
	if columnOf(back, "x") != columnOf(audited(t), "x") || len(back.Notices()) > 0 {
		t.Errorf("%v, %v", columnOf(back, "x"), back.Notices())
	}
	book := must(excelize.OpenFile(path))
	rule := must(book.GetDataValidations("Suspects"))[0]
	got := fmt.Sprint(book.GetSheetName(0), book.GetActiveSheetIndex(), must(book.GetRows("Suspects"))[1],
		must(book.GetCols("Classes")), rule.Sqref, " ", rule.Formula1)
	if want := "Sheet11 [9 =1+1   49.5] [[class a, b =1+1 007]]C2:C9 Classes!$A$2:$A$4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEntriesOutliveSortingAndTheNextRound(t *testing.T) {
	path := filledIn(t, map[string]string{
		"Suspects!C2": "007", "Sample!C9": "007", "Sample!C2": "=1+1", "Sheet1!E3": "a, b",
		"Suspects!F1": "why", "Suspects!F3": "blurred", "Sample!H4": "no heading",
		"Sheet1!G1": "who", "Sheet1!G2": "me", "Suspects!E2": "50",
	}, reversed("Sheet1"), reversed("Suspects"))
	for range 2 {
		back := must(table.Read(t.Context(), path, table.Options{}))
		for name, want := range map[string]string{
			"rml_verified": "007||||||a, b|=1+1", "why": "|blurred||||||", "who": "|||||||me",
			"rml_notes_sample_h": "|||||no heading||", "x": "50|36.5|25.5|16.5|9.5|4.5|1.5|0.5",
		} {
			if got := columnOf(back, name); got != want {
				t.Errorf("%s is %q, want %q", name, got, want)
			}
		}
		d := must(back.Dataset("y", table.Roles{Keep: []string{"x"}}))
		if len(d.All.Schema().Features) != 1 || d.Verified.Len() != 3 {
			t.Errorf("%v, with %d verified", d.All.Schema().Features, d.Verified.Len())
		}
		path = filepath.Join(t.TempDir(), "next.xlsx")
		if err := writeReview(t, back, path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFullColumnOfNotesIsNoFeatureButARenamedOneIs(t *testing.T) {
	notes := map[string]string{"Sheet1!G1": "who"}
	for i := range 8 {
		notes[fmt.Sprint("Sheet1!G", i+2)] = []string{"me", "you"}[i%2]
	}
	for want, cells := range map[string]map[string]string{"x": notes, "size": {"Sheet1!A1": "size"}} {
		back := must(table.Read(t.Context(), filledIn(t, cells), table.Options{}))
		features := must(back.Dataset("y", table.Roles{})).All.Schema().Features
		if len(features) != 1 || features[0].Name != want {
			t.Errorf("got %v, want %s alone", features, want)
		}
	}
}

func TestEntriesThatCannotBeMergedAreNamed(t *testing.T) {
	for want, cells := range map[string]map[string]string{
		`Sheet1!E9 is "007" but Suspects!C2 is "=1+1"`: {"Sheet1!E9": "007", "Suspects!C2": "=1+1"},
		`Suspects!C2 is "007" but Sample!C9 is "a, b"`: {"Suspects!C2": "007", "Sample!C9": "a, b"},
		"Suspects!C2 is for rml_row 9, which 0 rows":   {"Sheet1!F9": "", "Suspects!C2": "007"},
		"Suspects!C2 is for rml_row 9, which 2 rows":   {"Sheet1!F8": "9", "Suspects!C2": "007"},
		`"Sample" has lost its column rml_row`:         {"Sample!A1": "id"},
	} {
		path := filledIn(t, cells)
		if _, err := table.Read(t.Context(), path, table.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if writeReview(t, audited(t), path) == nil {
			t.Errorf("%s: it was replaced", want)
		}
	}
}

func TestOnlyATableWithItsEntriesReplacesAReview(t *testing.T) {
	entries := map[string]string{"Suspects!C2": "007"}
	path := filledIn(t, entries)
	if err := writeReview(t, audited(t), path); !strings.Contains(fmt.Sprint(err), "1 cell filled in") {
		t.Error(err)
	}
	if err := writeReview(t, must(table.Read(t.Context(), filledIn(t, entries), table.Options{})), path); err != nil {
		t.Error(err)
	}
}

func TestAStoredReviewReadsBack(t *testing.T) {
	back := must(table.Read(t.Context(), "testdata/review.v1.xlsx", table.Options{}))
	d := must(back.Dataset("species", table.Roles{}))
	if d.Verified.Len() != 3 || len(d.All.Schema().Features) != 7 || !strings.Contains(columnOf(back, "why"), "photo") {
		t.Errorf("%v, with %d verified", d.All.Schema().Features, d.Verified.Len())
	}
}

// A table with an audit's columns is written ready for checking, and reads back with the entries.
func Example_review() {
	ctx := context.Background()
	folder := must(os.MkdirTemp("", "review"))
	defer os.RemoveAll(folder) //nolint:errcheck // it is temporary
	path := filepath.Join(folder, "pets.xlsx")

	pets := must(table.Decode(ctx, strings.NewReader("kg,animal,rml_review\n4,cat,2\n31,cat,1\n"), table.Options{}))
	review := &table.Review{Label: "animal", Classes: []string{"cat", "dog"}}
	fmt.Println(pets.Write(ctx, path, table.WriteOptions{Review: review}))
	fmt.Println(must(table.Read(ctx, path, table.Options{})).Names())
	// Output:
	// <nil>
	// [kg animal rml_review rml_verified rml_row]
}
