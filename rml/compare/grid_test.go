package compare_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func errorRates() compare.Summary {
	s := compare.Summary{Metric: "error"}
	for i, mean := range []float64{0.2, 0.1, 0.3, 0.4, 51.23, 51.24, math.NaN(), 60} {
		s.Estimates = append(s.Estimates, compare.Estimate{
			Table: []string{"a", "b"}[i/4], Noise: "flips", Rate: 0.2 * float64(i/2%2), Method: []string{"x", "y"}[i%2],
			Mean: mean, SD: mean / 10, Runs: 5,
		})
	}
	s.Estimates[6].Lost, s.Estimates[7].Lost = 5, 1
	return s
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

func TestGridLayouts(t *testing.T) {
	first := errorRates().Where(func(e compare.Estimate) bool { return e.Table == "a" }).Grid()
	turned := first
	turned.Transpose, turned.Percent, turned.Digits = true, true, 2
	gaps := summaryOf(1, []float64{-1, -2})
	gaps.Baseline = "plain"
	for _, c := range []struct{ got, want string }{
		{errorRates().Grid().Markdown(), `
			| flips 0   | x | 0.200 ± 0.020     | **51.2 ± 5.1** |
			|           | y | **0.100 ± 0.010** | **51.2 ± 5.1** |
			| flips 0.2 | x | **0.300 ± 0.030** | — |
			|           | y | 0.400 ± 0.040     | **60.0 ± 6.0**† |
			Mean error ± standard deviation over 5 splits. The best is in bold. † Some runs failed`},
		{first.LaTeX(), `\begin{tabular}{lrr} \toprule method & flips 0 & flips 0.2 \\ \midrule
			x & $0.200 \pm 0.020$ & $\mathbf{0.300 \pm 0.030}$ \\`},
		{turned.String(), "noise x y  flips 0 20 ± 2 *10 ± 1  flips 0.2 *30 ± 3 40 ± 4  Mean error (%)"},
		{gaps.Grid().String(), "0 -1.000 ± 0.000  1 -2.000 ± 0.000  Mean m less that of plain"},
		{compare.Grid{}.Markdown(), "| method |"},
	} {
		if !strings.Contains(squeeze(c.got), squeeze(c.want)) {
			t.Errorf("got\n%s\nwant it to hold\n%s", c.got, c.want)
		}
	}
}

func TestGridGivesTheDeviationOverSplits(t *testing.T) {
	r := must(compare.Run(t.Context(), moons(0), []compare.Method{logistic}, compare.Options{}))
	mean, sd := stat.MeanStdDev(r.Frame().Col("accuracy").Float(), nil)
	cell := must(r.Means("accuracy")).Grid().Frame()
	fixture.Near(t, "the cell", 1e-12, append(cell.Col("mean").Float(), cell.Col("sd").Float()...), mean, sd)
}

func TestNamesStayTextInLaTeX(t *testing.T) {
	const name = `[γ≤2] 5% $x_1^2$ & \stop{#} ~<|é`
	s := errorRates()
	s.Metric = "R²\n\\stop"
	for i := range s.Estimates {
		s.Estimates[i].Method += name
		s.Estimates[i].Noise = "*" + name
	}
	source := s.Grid().LaTeX()
	if strings.Contains(source, `\stop`) {
		t.Errorf("a name is a command in\n%s", source)
	}
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not installed")
	}
	latex := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "grid.tex")
	latex.Dir = t.TempDir()
	document := `\documentclass{article}\usepackage{booktabs}\begin{document}` + source + `\end{document}`
	if err := os.WriteFile(filepath.Join(latex.Dir, "grid.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := latex.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
