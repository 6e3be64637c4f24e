package audit_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
)

// drawn returns n rows of three normal features, each labelled by a rule.
func drawn(n int, classes []string, rule func(x []float64, rng *rand.Rand) float64) *rml.Dataset {
	rng := rand.New(rand.NewPCG(1, 2))
	var x, y []float64
	for range n {
		row := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		x, y = append(x, row...), append(y, rule(row, rng))
	}
	return table(classes, y, x...)
}

func TestSlipsAreFoundInNumbersOfEveryShape(t *testing.T) {
	for name, rule := range map[string]func(x []float64, rng *rand.Rand) float64{
		"often zero": func(x []float64, rng *rand.Rand) float64 {
			return max(0, math.Copysign(math.Exp(4+0.6*x[1]+0.2*rng.NormFloat64()), x[0]+rng.NormFloat64()))
		},
		"cut off":  func(x []float64, rng *rand.Rand) float64 { return max(0, 20*x[0]+10*x[1]+3*rng.NormFloat64()) },
		"negative": func(x []float64, rng *rand.Rand) float64 { return -math.Exp(3 + x[0] + 0.1*rng.NormFloat64()) },
		"counts": func(x []float64, rng *rand.Rand) float64 {
			return distuv.Poisson{Lambda: math.Exp(1.5 + 0.8*x[0]), Src: rng}.Rand()
		},
	} {
		clean := drawn(600, nil, rule)
		if r := must(audit.Run(t.Context(), clean, audit.Options{})); 50*len(r.With(audit.Wrong)) > clean.Len() {
			t.Errorf("%s, clean: %v", name, r)
		}
		y := clean.Labels()
		wrong := make([]bool, clean.Len())
		for i := 0; i < len(y); i += 30 {
			y[i], wrong[i] = 10*y[i], y[i] != 0
		}
		r := must(audit.Run(t.Context(), must(clean.WithLabels(y)), audit.Options{}))
		if precision(r, wrong) < 0.7 {
			t.Errorf("%s: precision %.2f; %v", name, precision(r, wrong), r)
		}
		for _, row := range r.With(audit.Wrong) {
			if v := row.Suggested; v < slices.Min(y) || v > slices.Max(y) || name == "counts" && v != math.Round(v) {
				t.Errorf("%s: %v is suggested, which is unlike the labels", name, v)
			}
		}
	}
}

func TestALabelOnTheWrongSideOfZeroIsFound(t *testing.T) {
	d := drawn(400, nil, func(x []float64, rng *rand.Rand) float64 {
		return max(0, math.Copysign(100+10*x[1]+rng.NormFloat64(), x[0]))
	})
	y := d.Labels()
	first := d.Column(0)
	zero := slices.IndexFunc(first, func(v float64) bool { return v < -1 })
	other := slices.IndexFunc(first, func(v float64) bool { return v > 1 })
	y[zero], y[other] = 100+10*d.Row(zero)[1], 0
	r := must(audit.Run(t.Context(), must(d.WithLabels(y)), audit.Options{}))
	for _, i := range []int{zero, other} {
		if row := r.Rows[i]; row.Verdict != audit.Wrong || math.Abs(row.Suggested-d.Label(i)) > 5 {
			t.Errorf("the label was %v before it was changed: %+v", d.Label(i), row)
		}
	}
}

func TestUselessFeaturesAccuseNoRow(t *testing.T) {
	d := drawn(300, []string{"a", "b"}, func(_ []float64, rng *rand.Rand) float64 { return float64(rng.IntN(5) / 3) })
	r := must(audit.Run(t.Context(), d, audit.Options{}))
	if len(r.With(audit.Ambiguous)) != d.Len() || strings.Contains(r.String(), "%") ||
		!strings.Contains(r.Notices[0], "no better than guessing") {
		t.Errorf("%v %q", r, r.Notices)
	}
}

func TestARareClassIsFlaggedOnlyIfItIsAMisspelling(t *testing.T) {
	for name, want := range map[string]audit.Verdict{
		"guerri type A": audit.Wrong, "gueri type a": audit.Wrong, "guéir type A": audit.Wrong, "guér type A": audit.Wrong,
		"guéri type B": audit.Rare, "guéri2 type A": audit.Rare, "malade": audit.Rare, "décéde": audit.Rare,
	} {
		d := drawn(80, []string{"décédé", "guéri type A", name}, func(x []float64, _ *rand.Rand) float64 {
			return max(0, math.Copysign(1, x[0]))
		})
		y := d.Labels()
		i := slices.IndexFunc(d.Column(0), func(v float64) bool { return v > 1 })
		y[i] = 2
		row := must(audit.Run(t.Context(), must(d.WithLabels(y)), audit.Options{})).Rows[i]
		if row.Verdict != want || (row.Suggested == 1) != (want == audit.Wrong) {
			t.Errorf("%q: %+v, want the verdict %v", name, row, want)
		}
	}
}

func TestTwoLargeGroupsJudgeEachOther(t *testing.T) {
	d := drawn(200, []string{"a", "b"}, func(x []float64, _ *rand.Rand) float64 { return max(0, math.Copysign(1, x[0])) })
	y := d.Labels()
	i := slices.IndexFunc(d.Column(0), func(v float64) bool { return v > 1.5 })
	y[i] = 0
	d = must(must(d.WithLabels(y)).WithGroups(slices.Repeat([]int{0, 1}, 100)))
	if r := must(audit.Run(t.Context(), d, audit.Options{})); r.Rows[i].Verdict != audit.Wrong {
		t.Errorf("%+v in %v", r.Rows[i], r)
	}
}
