package tabular

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

var roomy = Limits{Digits: 4, Rows: 100, Columns: 100, Letters: 100}

func numbers(values []float64, digits int) []string {
	limits := roomy
	limits.Digits = digits
	g, _ := New(dataframe.New(series.Floats(values)), limits)
	return strings.Fields(g.Text())[1:]
}

func TestNumbers(t *testing.T) {
	tenth := 0.1
	for want, values := range map[string][]float64{
		"1 20 1234567":            {1, 20, 1234567},
		"0.10 0.25 0.30":          {0.1, 0.25, tenth + 0.2},
		"0.91235 0.02135":         {0.912346, 0.021349},
		"1.000":                   {0.999999},
		"123457":                  {123456.7},
		"0.5 1e-9 -2.346e-300":    {0.5, 1e-9, -2.3456e-300},
		"0 1.798e308 ∞ -∞ —":      {math.Copysign(0, -1), math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()},
		"0.0001 1.0000 9e-5 5e15": {1e-4, 1, 9e-5, 5e15},
		"0.0001 0.0002":           {math.Nextafter(1e-4, 0), 2e-4},
	} {
		if got := strings.Join(numbers(values, 4), " "); got != want {
			t.Errorf("%v: got %s, want %s", values, got, want)
		}
	}
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e300, 1e300), 1, 5).Draw(t, "values")
		digits := rapid.IntRange(1, 12).Draw(t, "digits")
		for i, text := range numbers(values, digits) {
			got, err := strconv.ParseFloat(text, 64)
			if err != nil || math.Abs(got-values[i]) > 5.01*math.Pow10(-digits)*math.Abs(values[i]) {
				t.Fatalf("%g became %s", values[i], text)
			}
		}
	})
}

func TestCut(t *testing.T) {
	df := dataframe.New(
		series.New([]int{1, 2, 3, 4, 5}, series.Int, "n"),
		series.New([]int{0, 0, 0, 0, 0}, series.Int, "middle"),
		series.New([]any{"a\nb", "é longer", "", "", nil}, series.String, "text"),
	)
	g, err := New(df, Limits{Digits: 4, Rows: 3, Columns: 2, Letters: 4})
	want := "n  …  text\n1  …  a↵b\n2  …  é lo…\n…  …  …\n5  …  —\nShowing 3 of 5 rows and 2 of 3 columns.\n"
	if got := g.Text(); err != nil || got != want {
		t.Errorf("got %v and\n%swant\n%s", err, got, want)
	}
}

func TestEmpty(t *testing.T) {
	for want, df := range map[string]dataframe.DataFrame{
		"The table is empty.":    {},
		"The table has no rows.": dataframe.New(series.Floats([]float64{})),
	} {
		g, err := New(df, roomy)
		for _, got := range []string{g.Text(), g.Markdown(), g.LaTeX()} {
			if err != nil || !strings.Contains(got, want) {
				t.Errorf("got %v and %q, want %q", err, got, want)
			}
		}
	}
}
