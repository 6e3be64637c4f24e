package xlsx_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/table/internal/tabletest"
)

// A sample is a file in some local notation, with what its cells mean.
type sample struct {
	file    string
	options table.Options
	numbers []float64 // row by row
	texts   []string
}

var numberColumns = []string{"whole", "thirds", "price", "day"}

func drawSample(r *rand.Rand) sample {
	pieces := []string{
		"a", "é", " ", ",", ";", "\t", "|", `"`, `\`, "\n", "\r\n", "'", "=", "-", "#", "<", "&",
		"_", "_x1000", "_x0041_", "x005F_", "\x1b", "1.473", "😀",
	}
	marks := []string{".,", ",.", ", ", ".'"}[r.IntN(4)] // decimal, then thousands
	delimiter := []string{",", ";", "\t"}[r.IntN(3)]
	order := r.IntN(2)
	s := sample{
		file:    strings.Join(numberColumns, delimiter) + delimiter + "text\n",
		options: table.Options{Decimal: rune(marks[0]), Dates: []table.DateOrder{table.DayFirst, table.MonthFirst}[order]},
	}
	for range 3 + r.IntN(10) {
		high := 1 + r.IntN(999)
		low := r.IntN(1000)
		day := time.Date(2024, time.Month(1+r.IntN(12)), 1+r.IntN(12), 0, 0, 0, 0, time.UTC)
		drawn := []string{"t"}
		for range r.IntN(5) {
			drawn = append(drawn, pieces[r.IntN(len(pieces))])
		}
		text := strings.Join(drawn, "")
		cells := []string{
			fmt.Sprintf("%d%c%03d", high, marks[1], low),
			fmt.Sprintf("-%d%c%03d", high, marks[0], low),
			fmt.Sprintf("%d%c%03d €", high, marks[1], low),
			day.Format([]string{"02/01/2006", "01/02/2006"}[order]),
			strings.ReplaceAll(text, `"`, `""`),
		}
		s.file += `"` + strings.Join(cells, `"`+delimiter+`"`) + "\"\n"
		whole := float64(1000*high + low)
		days := day.Sub(time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)).Hours() / 24
		s.numbers = append(s.numbers, whole, -whole/1000, whole, days)
		s.texts = append(s.texts, text)
	}
	return s
}

// Whatever options a table needed, what is written of it needs none.
func TestEveryFormatReadsBackTheSame(t *testing.T) {
	for seed := range uint64(100) {
		s := drawSample(rand.New(rand.NewPCG(seed, 1)))
		read := must(table.Decode(t.Context(), strings.NewReader(s.file), s.options))
		for _, format := range []string{"csv", "tsv", "xlsx", "jsonl"} {
			back := tabletest.Decode(t, tabletest.Encode(t, read, format))
			numbers := must(back.Numbers(numberColumns...)).RawMatrix().Data
			texts := must(back.Text("text"))
			if !slices.Equal(numbers, s.numbers) || !slices.Equal(texts, s.texts) {
				t.Fatalf("seed %d: %q comes back from %s as %v and %q", seed, s.file, format, numbers, texts)
			}
		}
	}
}
