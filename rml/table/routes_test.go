package table_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// vocabularies are kinds of column, each with the cells that it may hold.
var vocabularies = []string{
	"yes|y|no|n", "Yes|yes|No|no", "TRUE|true|False|0|1|Y", "true|false", "yes|no|No|maybe",
	"red|Red|red |RED.|blue|light  blue|light blue", "AA|Aa|aa|ab", "+|-|--", "None|Attached|none", "é|e\u0301|É|z",
	"1|2|3|4|5", "1|1.0|2|2.00|0.0|0", "0.5|1e-09|-3.25|1200.5", "1,5|2,25|3|1.000,5", "1,234.5|2,000|7",
	"5%|10%|12.5%", "$5|7|$1,200.50|($3)", "1 kg|2 kg|2.0 kg", "1 kg|500 g|2 kg|30 g", "1|2|3|4+",
	"007|010|7|120", "9007199254740993|9007199254740992|1",
	"2024-01-31|2024-02-01|2024-03-04 12:00", "31/01/2024|01/02/2024", "01/02/2024|03/04/2024",
}

var marks = []string{"", "NA", "N/A", "?", ".", "#DIV/0!", "null", "NaN", "unknown", "<0.5"}

// randomCells returns a column in which each spelling has a frequency of its own.
func randomCells(r *rand.Rand, rows int, gaps bool) []string {
	var urn []string
	for cell := range strings.SplitSeq(vocabularies[r.IntN(len(vocabularies))], "|") {
		urn = append(urn, slices.Repeat([]string{cell}, []int{0, 1, 10, 20}[r.IntN(4)])...)
	}
	for gaps && r.IntN(2) == 0 || urn == nil {
		urn = append(urn, marks[r.IntN(len(marks))])
	}
	cells := make([]string, rows)
	for i := range cells {
		cells[i] = urn[r.IntN(len(urn))]
	}
	return cells
}

// Whatever a file holds, a dataframe of the same cells gives the same data, and either
// gives a model the rows that it was trained on. FromFrame may refuse only where
// table warns, refuses or sets a row aside.
func TestRoutesAgree(t *testing.T) {
	const trials, rows = 1500, 40
	r := rand.New(rand.NewPCG(1, 1))
	agreed := 0
	for range trials {
		a, b, y := randomCells(r, rows, true), randomCells(r, rows, true), randomCells(r, rows, r.IntN(4) == 0)
		records := [][]string{{"a", "b", "y"}}
		for i := range rows {
			records = append(records, []string{a[i], b[i], y[i]})
		}
		var file strings.Builder
		must(0, csv.NewWriter(&file).WriteAll(records))
		read := must(decode(file.String(), table.Options{Header: 1, AllRows: true}))
		if read.Len() < rows {
			continue // a row is empty
		}
		texts := dataframe.LoadRecords(records, dataframe.DetectTypes(false), dataframe.NaNValues(nil))
		data, err := read.Dataset("y", table.Roles{Keep: []string{"a", "b"}})
		if err != nil {
			continue
		}
		same := func(route string, got, want *rml.Dataset) {
			if content(got) != content(want) {
				t.Fatalf("%s gives\n%s\nand not\n%s\nof\n%s", route, content(got), content(want), &file)
			}
		}
		schema := data.All.Schema()
		same("Match", must(read.Match(schema)).Labelled, data.Labelled)
		warned := data.Unlabelled != nil || slices.ContainsFunc(data.Notices, func(n table.Notice) bool {
			return strings.Contains(n.Text, "is read as missing") || strings.Contains(fmt.Sprint(n), "Decimal")
		})
		for _, route := range []struct {
			name string
			read func() (*rml.Dataset, error)
		}{
			{"FromFrame", func() (*rml.Dataset, error) { return rml.FromFrame(texts, "y") }},
			{"Schema.Read of text", func() (*rml.Dataset, error) { return schema.Read(texts) }},
			{"Schema.Read of Frame", func() (*rml.Dataset, error) { return schema.Read(read.Frame()) }},
		} {
			got, err := route.read()
			if err == nil {
				same(route.name, got, data.Labelled)
				agreed++
			} else if !warned {
				t.Fatalf("%s refuses (%v)\n%s", route.name, err, &file)
			}
		}
	}
	if agreed < trials {
		t.Errorf("only %d readings in %d trials could be compared", agreed, trials)
	}
}

func TestPredictFrameKnowsEverySpellingThatTrainingMerged(t *testing.T) {
	answers := []string{"yes", "no", "y", "no", "yes", "n", "yes"}
	var want []string
	read := parse(lines("smokes,y", 300, func(i int) string {
		answer := answers[i%len(answers)]
		want = append(want, map[byte]string{'y': "ill", 'n': "well"}[answer[0]])
		return answer + "," + want[i]
	}))
	model := must(tree.Learner{}.Fit(t.Context(), must(read.Dataset("y", table.Roles{})).Labelled))
	if got := must(rml.PredictFrame(t.Context(), model, read.Frame())).Col("prediction").Records(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
