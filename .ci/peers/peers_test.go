package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestChecks(t *testing.T) {
	type v = []float64
	truth := v{1, 0, 1, 0}
	for name, c := range map[string]struct {
		check      check
		ours, peer v
		want       bool
	}{
		"the same numbers":   {identical, v{1, 2}, v{1, 2}, true},
		"other numbers":      {identical, v{1, 2}, v{1, 3}, false},
		"no numbers":         {identical, nil, nil, false},
		"a close curve":      {sameCurve(0.01), v{0.9, 2.01, 3}, v{1, 2, 3}, true},
		"one step astray":    {sameCurve(0.01), v{1, 2, 2.9}, v{1, 2, 3}, false},
		"a step of NaN":      {sameCurve(0.01), v{1, math.NaN(), 3}, v{1, 2, 3}, false},
		"a missing step":     {sameCurve(0.01), v{1, 2}, v{1, 2, 3}, false},
		"a worse sweep":      {sameCurve(0.01), v{1.2, 2}, v{1, 2}, false},
		"a sweep that leaks": {sameCurve(0.01), v{0.5, 2}, v{1, 2}, false},
		"close rates":        {sameErrorRates, v{0, 0.205, 0}, v{0.001, 0.2, 0.002}, true},
		"one rate astray":    {sameErrorRates, v{0.1, 0.22}, v{0.1, 0.2}, false},
		"a rate of NaN":      {sameErrorRates, v{0.1, math.NaN()}, v{0.1, 0.2}, false},
		"a worse rate":       {sameErrorRates, v{0.12, 0.2}, v{0.1, 0.2}, false},
		"a rate that leaks":  {sameErrorRates, v{0.02, 0.2}, v{0.1, 0.2}, false},
		"more accurate":      {asAccurate(0), truth, v{1, 0, 1, 1}, true},
		"nearly as accurate": {asAccurate(0.3), v{1, 0, 1, 1}, truth, true},
		"less accurate":      {asAccurate(0.2), v{1, 0, 1, 1}, truth, false},
		"too few classes":    {asAccurate(0.2), truth, truth[:3], false},
		"nearly as likely":   {asLikely(0.02), v{0.8, 0.2, 0.8, 0.21}, v{0.8, 0.2, 0.8, 0.2}, true},
		"less likely":        {asLikely(0.02), v{0.8, 0.2, 0.8, 0.22}, v{0.8, 0.2, 0.8, 0.2}, false},
		"more precise":       {asPrecise(0), v{4, 1, 3, 2}, v{4, 3, 2, 1}, true},
		"less precise":       {asPrecise(0.1), v{4, 3, 2, 1}, v{4, 1, 3, 2}, false},
		"on the peer's rows": {asPrecise(0), v{4, 3, 2, 9}, v{4, 3}, true},
	} {
		if evidence, got := c.check(c.ours, c.peer, truth); got != c.want {
			t.Errorf("%s: the check gave %v (%s)", name, got, evidence)
		}
	}
}

func TestChecksumsSeeOneBitAndOrder(t *testing.T) {
	sum := func(a, b float64) []float64 { return checksums(mat.NewDense(2, 1, []float64{a, b})) }
	for _, other := range [][]float64{sum(0.1, math.Nextafter(0.7, 1)), sum(0.1, -0.7), sum(0.7, 0.1)} {
		if slices.Equal(sum(0.1, 0.7), other) {
			t.Errorf("other numbers have the same checksums, %v", other)
		}
	}
}

func TestReport(t *testing.T) {
	ours, peer := result{Wall: 2, CPU: 1, Peak: 100}, result{Wall: 3, CPU: 3, Peak: 50}
	for _, c := range []struct {
		cpu, good bool
		row       row
		want      string
	}{
		{false, true, row{faster: 2}, "| 2.00, 3.00 | 1.50× | 100, 50 | 0.500× | 2× faster | **no** |"},
		{true, true, row{faster: 2}, "| 1.00, 3.00 | 3.00× | 100, 50 | 0.500× | 2× faster | yes |"},
		{true, true, row{faster: 2, threads: 2}, "| 2× faster |  |"},
		{false, true, row{faster: 1, leaner: 1}, "| 1× faster, 1× leaner | **no** |"},
		{false, false, row{faster: 1}, "| yes | **WORSE**"},
	} {
		var out strings.Builder
		r := &report{w: &out, cpu: c.cpu}
		r.add(line{row: c.row, ours: ours, peer: peer, good: c.good})
		if err := r.end(); (err == nil) != c.good || !strings.Contains(out.String(), c.want) {
			t.Errorf("got the error %v and\n%swant %s", err, &out, c.want)
		}
	}
}

func TestOurSideOfEveryRow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "table")
	for _, r := range rows {
		j, _, err := r.job(path, false, warmUpRows)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := measure(t.Context(), j); err != nil || len(got.Answer) == 0 {
			t.Errorf("%s: got the error %v and an answer of %d numbers", r.name, err, len(got.Answer))
		}
	}
}

func TestParsePlotCells(t *testing.T) {
	lines, err := parsePlotCells("goos: linux\nBenchmarkPlotCell/viz-2 \t 7\t 0.4 ours-cpu-s\t 0.3 ours-wall-s\t 0.8 stock-cpu-s\t 0.5 stock-wall-s\nPASS\n")
	if err != nil || len(lines) != 1 || lines[0].ours.Wall != 0.3 || lines[0].peer.CPU != 0.8 {
		t.Errorf("got %+v, %v", lines, err)
	}
	if _, err := parsePlotCells("PASS\n"); err == nil {
		t.Error("a benchmark that did not run was accepted")
	}
}

func TestScores(t *testing.T) {
	// Two of three flags are right, and two of four errors are caught.
	if got := f1([]float64{1, 1, 1, 0, 0}, []bool{true, true, false, true, true}); math.Abs(got-4.0/7) > 1e-15 {
		t.Errorf("F1 is %g, want 4/7", got)
	}
	trials := []trial{{seed: 1, scores: [6]float64{0}}, {seed: 2, scores: [6]float64{3}}, {seed: 1, scores: [6]float64{2}}}
	if mean, sd := overSeeds(trials, func(t trial) float64 { return t.scores[0] }); mean != 2 || sd != math.Sqrt2 {
		t.Errorf("over seeds: %g ± %g, want 2 ± √2", mean, sd)
	}
}
