package compare_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// summaryOf has a table for each row of scores, and a method for each column. Both are named by number.
func summaryOf(scale float64, scores ...[]float64) compare.Summary {
	s := compare.Summary{Metric: "m", Higher: scale > 0}
	for i, row := range scores {
		for j, score := range row {
			e := compare.Estimate{Table: strconv.Itoa(i), Method: strconv.Itoa(j), Mean: scale * score}
			s.Estimates = append(s.Estimates, e)
		}
	}
	return s
}

func TestRanksAgreeWithSciPy(t *testing.T) {
	type peerCase struct {
		Scores          [][]float64
		Ranks, Friedman []float64
		Critical        float64
		Wilcoxon        map[string][]float64
	}
	exact := map[bool]int{}
	for i, c := range fixture.JSON[[]peerCase](t, "testdata/ranks.json") {
		for _, scale := range []float64{0.001, -0.001} {
			r := must(summaryOf(scale, c.Scores...).Ranks())
			name := fmt.Sprint("case ", i)
			fixture.Near(t, name+", Friedman", 1e-10, []float64{r.Friedman, r.P}, c.Friedman...)
			fixture.Near(t, name+", Nemenyi", 1e-9, []float64{r.CriticalDifference}, c.Critical)
			for _, m := range r.Methods {
				fixture.Near(t, name+", rank", 1e-12, []float64{m.Rank}, c.Ranks[must(strconv.Atoi(m.Method))])
			}
			for _, p := range r.Pairs {
				if want, ok := c.Wilcoxon[min(p.Method, p.Rival)+" "+max(p.Method, p.Rival)]; ok {
					fixture.Near(t, name+", Wilcoxon", 1e-10, []float64{p.Wilcoxon, p.P / want[1]}, want[0], 1)
					exact[p.Exact]++
				}
			}
		}
	}
	if exact[true] < 20 || exact[false] < 20 {
		t.Errorf("checked %d exact tests and %d approximate; want many of each", exact[true], exact[false])
	}
}

func TestRanksCountWinsAndAdjust(t *testing.T) {
	r := must(summaryOf(1, []float64{1, 2, 3}, []float64{1, 4, 9}, []float64{1, 7, 7}, []float64{1, 9, 20}).Ranks())
	want := compare.Pairs{
		{Method: "2", Rival: "1", Wins: 3, Ties: 1, P: 2.0 / 8, Holm: 6.0 / 16, Exact: true},
		{Method: "2", Rival: "0", Wins: 4, P: 2.0 / 16, Holm: 6.0 / 16, Exact: true},
		{Method: "1", Rival: "0", Wins: 4, P: 2.0 / 16, Holm: 6.0 / 16, Exact: true},
	}
	if diff := cmp.Diff(want, r.Pairs); diff != "" {
		t.Error(diff)
	}
	if got := r.Pairs.Frame().Col("ties").Float(); !slices.Equal(got, []float64{1, 0, 0}) {
		t.Errorf("the frame has the ties %v", got)
	}
}

func TestEqualMethodsDoNotDiffer(t *testing.T) {
	r := must(summaryOf(1, slices.Repeat([][]float64{{0.3, math.Nextafter(0.3, 1)}}, 60)...).Ranks())
	if r.P != 1 || r.Methods[0].Rank != 1.5 || r.Pairs[0].P != 1 || r.Pairs[0].Ties != 60 {
		t.Errorf("got %#v", r)
	}
}

func TestRatesOfNoiseAreNotMoreTables(t *testing.T) {
	s := summaryOf(1, []float64{5, 1}, []float64{5, 1})
	for _, e := range summaryOf(1, []float64{1, 2}, []float64{1, 9}).Estimates {
		e.Rate = 0.2
		s.Estimates = append(s.Estimates, e)
	}
	if r := must(s.Ranks()); r.Tables != 2 || r.Settings != 2 || r.Methods[0].Rank != 1.5 {
		t.Errorf("got %#v", r)
	}
}

func TestGroupsAreTheLongestRuns(t *testing.T) {
	m := []compare.MeanRank{{"a", 1}, {"b", 1.5}, {"c", 2.2}, {"d", 2.4}, {"e", 5}}
	r := compare.Ranks{Methods: m, CriticalDifference: 1, P: 0.01}
	if diff := cmp.Diff([][]compare.MeanRank{m[:2], m[1:4]}, r.Groups()); diff != "" {
		t.Error(diff)
	}
	r.P = 0.2
	if diff := cmp.Diff([][]compare.MeanRank{m}, r.Groups()); diff != "" {
		t.Errorf("when Friedman's test finds nothing: %s", diff)
	}
}

func TestRanksRefuse(t *testing.T) {
	differences := summaryOf(1, []float64{1, 2}, []float64{1, 2})
	differences.Baseline = "plain"
	fixture.Refusals{
		"rank the Means":       fixture.Err(differences.Ranks()),
		"not 1 and 2":          fixture.Err(summaryOf(1, []float64{1, 2}).Ranks()),
		"not 0 and 0":          fixture.Err(compare.Summary{}.Ranks()),
		`"1" needs one score`:  fixture.Err(summaryOf(1, []float64{1, 2}, []float64{1, math.NaN()}).Ranks()),
		`on the table "0" at `: fixture.Err(summaryOf(1, []float64{1}, []float64{1, 2}).Ranks()),
	}.Check(t)
}
