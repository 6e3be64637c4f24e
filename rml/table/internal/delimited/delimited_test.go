package delimited

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

func rows(g *grid.Grid) (all [][]string) {
	for i, width := range g.Widths {
		var row []string
		for _, c := range g.Columns[:width] {
			row = append(row, c.Text(i))
		}
		all = append(all, row)
	}
	return all
}

var samples = []string{
	"a,b\n1,2.50\n", "a,b\r\n\r\n1,\"x\r\ny\"\r3,4", "\"a\"\"b\",\"\"\n,\n1,2,3\n", "5\" nail, \"b,c\" \n\"Big\" Jim,2\n",
	"a\n\"never closed\n1\n", "a;b\n1,5;-0,25e-03\n", "  1.5   2 \n\"a b\" 3\n",
}

func read(t *testing.T, text io.Reader, delimiter rune) (*grid.Grid, error) {
	return Read(t.Context(), text, 0, delimiter)
}

// However the text arrives in pieces, the cells, their lines and any fault are the same.
func FuzzPieces(f *testing.F) {
	for _, text := range samples {
		for delimiter := range byte(3) {
			f.Add(text, delimiter)
		}
	}
	f.Fuzz(func(t *testing.T, text string, delimiter byte) {
		describe := func(text io.Reader) string {
			g, err := read(t, text, rune(",; "[delimiter%3]))
			return fmt.Sprintf("%q %v %v", rows(g), g.Lines, err)
		}
		got, want := describe(iotest.OneByteReader(strings.NewReader(text))), describe(strings.NewReader(text))
		if got != want {
			t.Fatalf("in pieces: %s\nwhole: %s", got, want)
		}
	})
}

func TestRowsKeepTheirOrderAcrossBatches(t *testing.T) {
	var text strings.Builder
	var want [][]string
	for i := range batchCells {
		row := []string{fmt.Sprint(i), "x", fmt.Sprintf("%d.50", i), "", "1e-07"}[:1+i%(2+i/10_000)]
		want = append(want, row)
		fmt.Fprintln(&text, strings.Join(row, ","))
	}
	g, err := read(t, strings.NewReader(text.String()), ',')
	if err != nil || !slices.EqualFunc(rows(g), want, slices.Equal) {
		t.Errorf("%d rows were written, and %d read or some changed (%v)", len(want), g.Len(), err)
	}
}

func TestQuotesAgainstTheRules(t *testing.T) {
	for _, c := range []struct {
		text      string
		delimiter rune
		want      [][]string
	}{
		{"5\" nail, \"b,c\" \n\"Big\" Jim,\"2\"\n3,4\n", ',', [][]string{{`5" nail`, "b,c"}, {`"Big" Jim`, "2"}, {"3", "4"}}},
		{"\"a\nb\",5\",\n", ',', [][]string{{"a\nb", `5"`, ""}}},
		{"\"Yes\", he said\t\t1\r\n", '\t', [][]string{{`"Yes", he said`, "", "1"}}},
		{" \"a\"\"b\" |c\n", '|', [][]string{{`a"b`, "c"}}},
		{"  1.5   2 \n\"a b\" 3\"  \n", ' ', [][]string{{"1.5", "2"}, {"a b", `3"`}}},
	} {
		g, err := read(t, strings.NewReader(c.text), c.delimiter)
		if diff := cmp.Diff(c.want, rows(g)); err != nil || diff != "" {
			t.Errorf("%q: %v %s", c.text, err, diff)
		}
	}
}

func FuzzAgreesWithEncodingCSV(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.NewReplacer("\r", "\n", "'", "").Replace(text) // which it reads otherwise
		peer := csv.NewReader(strings.NewReader(text))
		peer.FieldsPerRecord = -1
		want, err := peer.ReadAll()
		if err != nil {
			return
		}
		want = slices.DeleteFunc(want, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })
		g, err := read(t, strings.NewReader(text), ',')
		if err != nil || !slices.EqualFunc(rows(g), want, slices.Equal) {
			t.Fatalf("got %q, %v; want %q", rows(g), err, want)
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	for _, cell := range []string{"=1+1", "'=1+1", "''@x", "'-5", "-5", " -x", "a\r\nb", `"`, "1.50", "00123"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		g := &grid.Grid{Names: []string{cell, "b"}}
		g.Column(0).Add(column.Cell{Text: cell})
		g.Column(1).Add(column.Cell{Text: "1"})
		g.EndRow(1)
		var file bytes.Buffer
		if err := Write(&file, g, ','); err != nil {
			t.Fatal(err)
		}
		back, err := read(t, &file, ',')
		if diff := cmp.Diff([][]string{{cell, "b"}, {cell, "1"}}, rows(back)); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

func TestGuard(t *testing.T) {
	for _, cell := range []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-cmd|' /C calc'!A0", "=5"} {
		if got := guard(cell); got != "'"+cell {
			t.Errorf("%q is written as %q", cell, got)
		}
	}
	for _, cell := range []string{"-5", "+1.5e3", "-1,5", "-5%", "-", "+", "-inf", "a=b", "'quoted'"} {
		if got := guard(cell); got != cell {
			t.Errorf("%q is written as %q", cell, got)
		}
	}
}
