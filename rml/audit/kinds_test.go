package audit_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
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

// The noise has a deviation of 0.5 on one side and 2 on the other.
func TestAnErrorIsJudgedByTheScatterNearIt(t *testing.T) {
	d := drawn(600, nil, func(x []float64, rng *rand.Rand) float64 {
		return x[1] + rng.NormFloat64()*(1.25+math.Copysign(0.75, x[0]))
	})
	y := d.Labels()
	quiet := slices.IndexFunc(d.Column(0), func(v float64) bool { return v < -1 })
	noisy := slices.IndexFunc(d.Column(0), func(v float64) bool { return v > 1 })
	y[quiet], y[noisy] = d.Row(quiet)[1]+4, d.Row(noisy)[1]+4
	r := must(audit.Run(t.Context(), must(d.WithLabels(y)), audit.Options{}))
	if a, b := r.Rows[quiet].Suspicion, r.Rows[noisy].Suspicion; a < 10*b {
		t.Errorf("the same error has the suspicion %.3f where labels are close, and %.3f where they scatter", a, b)
	}
}

func TestGrossErrorsDoNotDragTheSuggestions(t *testing.T) {
	clean := drawn(400, nil, func(x []float64, rng *rand.Rand) float64 { return x[0] + 0.05*rng.NormFloat64() })
	y := clean.Labels()
	for i := 0; i < len(y); i += 10 {
		y[i] += 8
	}
	r := must(audit.Run(t.Context(), must(clean.WithLabels(y)), audit.Options{}))
	var miss float64
	for i := 0; i < len(y); i += 10 {
		miss += math.Abs(r.Rows[i].Suggested-clean.Label(i)) / 40
	}
	if miss > 0.15 {
		t.Errorf("the suggestions miss by %.2f, where the noise is 0.05", miss)
	}
}

// Holding out either group of a class must leave ten of its rows.
func TestAClassOfTwoSmallGroupsIsRare(t *testing.T) {
	for size, rare := range map[int]bool{9: true, 10: false} {
		d := drawn(100, []string{"a", "b"}, func([]float64, *rand.Rand) float64 { return 0 })
		y, groups := d.Labels(), ints.UpTo(100)
		for i := range 2 * size {
			y[i], groups[i] = 1, i%2
		}
		r := must(audit.Run(t.Context(), must(must(d.WithLabels(y)).WithGroups(groups)), audit.Options{}))
		if got := r.Rows[0].Verdict; (got == audit.Rare) != rare {
			t.Errorf("with groups of %d, the verdict is %v", size, got)
		}
	}
}

// The trees learn the suggested labels, so a flip that is found changes no other row's bias.
func TestAFlipDoesNotMakeItsNeighboursLookHard(t *testing.T) {
	d := drawn(300, []string{"a", "b"}, func(x []float64, _ *rand.Rand) float64 { return max(0, math.Copysign(1, x[0])) })
	y := d.Labels()
	flipped := slices.IndexFunc(d.Column(0), func(v float64) bool { return v > 1.5 })
	y[flipped] = 0
	r := must(audit.Run(t.Context(), must(d.WithLabels(y)), audit.Options{}))
	for i, row := range r.Rows {
		if i != flipped && d.Row(i)[0] > 0.5 && row.Bias+row.Variance > 1e-12 {
			t.Fatalf("far from the border, a row has %+v", row)
		}
	}
}

// Numbers are noisy at one end, which keeps the best trees shallow, and at the other follow
// a steep rule exactly, which needs deep ones.
func TestSoundRowsThatNeedDeeperTreesAreMedium(t *testing.T) {
	d := drawn(600, nil, func(x []float64, rng *rand.Rand) float64 {
		if x[0] > 0 {
			return 3 * rng.NormFloat64()
		}
		return 2 * x[1]
	})
	levels := map[biasvar.Level]int{}
	for _, row := range must(audit.Run(t.Context(), d, audit.Options{})).With(audit.Sound) {
		levels[row.Difficulty]++
	}
	if levels[biasvar.Medium] == 0 || levels[biasvar.Easy] == 0 || levels[biasvar.Hard] > 0 {
		t.Errorf("the sound rows have the levels %v", levels)
	}
}

// Two levels of a category are one-hot, and so lie √2 apart.
func TestDistancesAreEuclidean(t *testing.T) {
	schema := rml.Schema{Features: []rml.Feature{{Name: "colour", Levels: []string{"red", "green", "blue"}}}}
	d := must(rml.New(schema, mat.NewDense(6, 1, []float64{0, 0, 1, 1, 2, 2}), []float64{1, 2, 3, 4, 5, 6}))
	got := must(must(audit.Run(t.Context(), d, audit.Options{})).Nearest(0, 2))
	if want := []audit.Neighbour{{ID: 1, Label: 2}, {ID: 2, Label: 3, Distance: math.Sqrt2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
