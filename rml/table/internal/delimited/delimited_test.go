package delimited

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

// However the text is cut into pieces, the cells, their lines and any fault are the same.
func FuzzPieces(f *testing.F) {
	for _, text := range samples {
		for delimiter := range byte(3) {
			f.Add(text, delimiter, byte(2))
		}
	}
	f.Fuzz(func(t *testing.T, text string, delimiter, piece byte) {
		read := func(piece int) string {
			g, err := Reader{Delimiter: ",; "[delimiter%3], Size: int64(len(text)), piece: piece}.Read(t.Context(), strings.NewReader(text))
			if syntax, ok := err.(*SyntaxError); ok { //nolint:errorlint // Read does not wrap it.
				return fmt.Sprint("fault on line ", syntax.Line)
			}
			return fmt.Sprintf("%q %v %v", rows(g), g.Lines, err)
		}
		if got, want := read(1+int(piece)), read(0); got != want {
			t.Fatalf("in pieces: %s\nwhole: %s", got, want)
		}
	})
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
		g, err := Reader{Delimiter: ','}.Read(t.Context(), strings.NewReader(text))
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
		g.Column(0).Add(grid.Cell{Text: cell})
		g.Column(1).Add(grid.Cell{Text: "1"})
		g.EndRow(1)
		var file bytes.Buffer
		if err := Write(&file, g, ','); err != nil {
			t.Fatal(err)
		}
		back, err := Reader{Delimiter: ','}.Read(t.Context(), &file)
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
