package audit_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

func corrupt(d *rml.Dataset, n synth.Noise, seed uint64) (*rml.Dataset, []bool) {
	noisy, flipped, err := synth.Corrupt(d, n, seed)
	return must(noisy, err), flipped
}

func suspicions(r *audit.Report) []float64 { return r.Frame().Col("rml_suspicion").Float() }

func precision(r *audit.Report, wrong []bool) float64 {
	return must(rml.PrecisionRecall(suspicions(r), wrong)).Average
}

func share(wrong []bool) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(wrong), func(w bool) bool { return !w }))) / float64(len(wrong))
}

func TestCleanTablesHaveFewFlags(t *testing.T) {
	for label, df := range map[string]dataframe.DataFrame{
		"label": data.Wine(), "species": data.Penguins(), "target": data.Diabetes(),
	} {
		d := must(rml.FromFrame(df, label))
		for seed := range uint64(3) {
			if r := must(audit.Run(t.Context(), d, audit.Options{Seed: seed})); 50*len(r.With(audit.Wrong)) > d.Len() {
				t.Errorf("%v, seed %d: %v", d, seed, r)
			}
		}
	}
}

// On a generator, the chance that a label is wrong follows from Bayes' rule.
func TestSuspicionIsNearTheTrueChance(t *testing.T) {
	const rate = 0.15
	for _, n := range []int{800, 3000} { // both sets of base models
		g := synth.Gaussians{Classes: 3, Features: 5, Radius: 2, Rows: n}
		clean := must(g.Sample(1))
		noisy, flipped := corrupt(clean, synth.Symmetric{Rate: rate}, 1)
		r := must(audit.Run(t.Context(), noisy, audit.Options{}))
		truth := must(g.Truth(clean)).Mean
		chances := make([]float64, n)
		gap := 0.0
		for i, row := range r.Rows {
			q := truth.At(i, int(noisy.Label(i)))
			chances[i] = (1 - q) * rate / 2 / ((1-q)*rate/2 + q*(1-rate))
			gap += math.Abs(row.Suspicion-chances[i]) / float64(n)
			if row.Verdict == audit.Wrong && q > 0.5 || row.Verdict == audit.Sound && q < 0.2 {
				t.Errorf("%d rows: a label whose true chance is %.2f is %v", n, q, row.Verdict)
			}
		}
		best := must(rml.PrecisionRecall(chances, flipped)).Average
		if got := precision(r, flipped); got < best-0.02 || gap > 0.05 || math.Abs(r.WrongShare-share(flipped)) > 0.05 {
			t.Errorf("%d rows: precision %.3f against the best, %.3f; mean gap %.3f; share %.3f against %.3f",
				n, got, best, gap, r.WrongShare, share(flipped))
		}
		if cheaper := strings.Contains(strings.Join(r.Notices, " "), "cheaper"); cheaper != (n == 3000) {
			t.Errorf("%d rows: notices %q", n, r.Notices)
		}
	}
}

func TestOverlapIsAmbiguousAndNotWrong(t *testing.T) {
	d := must(synth.Gaussians{Radius: 1, Rows: 1000}.Sample(2)) // the best rule errs on 16% of rows
	r := must(audit.Run(t.Context(), d, audit.Options{}))
	ambiguous := r.With(audit.Ambiguous)
	if len(r.With(audit.Wrong)) > 30 || len(ambiguous) < 150 || ambiguous[0].Difficulty != biasvar.Hard {
		t.Error(r)
	}
}

// A grade that is a noisy score cut into five is often one step out, and is not wrong.
func TestOverlappingGradesDoNotHideFlips(t *testing.T) {
	const n, grades = 3000, 5
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(n, 2, nil)
	y := make([]float64, n)
	for i := range n {
		x.SetRow(i, []float64{float64(rng.IntN(grades)) + rng.Float64()/10, rng.Float64()})
		y[i] = max(0, min(grades-1, math.Round(x.At(i, 0)+0.7*rng.NormFloat64())))
	}
	noisy, flipped := corrupt(must(rml.New(rml.Schema{Classes: strings.Split("abcde", "")}, x, y)),
		synth.Symmetric{Rate: 0.1}, 1)
	steps := make([]float64, n)
	for i := range steps {
		steps[i] = math.Abs(noisy.Label(i) - math.Floor(x.At(i, 0)))
	}
	r := must(audit.Run(t.Context(), noisy, audit.Options{}))
	if got, best := precision(r, flipped), must(rml.PrecisionRecall(steps, flipped)).Average; got < best-0.05 {
		t.Errorf("precision %.3f, and %.3f by the distance from the usual grade; %v", got, best, r)
	}
}

func TestOneWayNoiseIsNamedAndMended(t *testing.T) {
	clean := must(rml.FromFrame(data.Penguins(), "species"))
	noisy, flipped := corrupt(clean, synth.ClassConditional{{From: "Adelie", To: "Gentoo", Rate: 0.25}}, 3)
	r := must(audit.Run(t.Context(), noisy, audit.Options{}))
	if c := r.Confusions[0]; c.Truly != "Adelie" || c.Labelled != "Gentoo" || math.Abs(c.Rows-share(flipped)*344) > 3 {
		t.Errorf("the commonest confusion is %+v, and %.0f rows were flipped", c, share(flipped)*344)
	}
	missed := 0
	for i, row := range r.Rows {
		if row.Suggested != clean.Label(i) {
			missed++
		} else if flipped[i] && row.Bias < 0.5 {
			t.Errorf("the wrong label of row %d has a bias of only %.2f", i, row.Bias)
		}
	}
	if missed > 3 {
		t.Errorf("%d suggestions are not the true label", missed)
	}
	suspect := r.With(audit.Wrong)[0]
	nearest := must(r.Nearest(suspect.ID, 5))
	if len(nearest) != 5 || !slices.IsSortedFunc(nearest, func(a, b audit.Neighbour) int {
		return int(math.Copysign(1, a.Distance-b.Distance+1e-12))
	}) {
		t.Fatalf("nearest: %v", nearest)
	}
	n := nearest[0]
	if n.ID == suspect.ID || clean.Label(n.ID) != clean.Label(suspect.ID) || n.Label != noisy.Label(n.ID) {
		t.Errorf("the row nearest to %d is %+v", suspect.ID, n)
	}
}

// With random labels, only a leak could let a model predict a row.
func TestRelatedRowsDoNotLeak(t *testing.T) {
	for name, jitter := range map[string]float64{"duplicates": 0, "groups": 0.01} {
		for _, n := range []int{300, 2700} {
			rng := rand.New(rand.NewPCG(1, 2))
			x := mat.NewDense(n, 6, nil)
			y := make([]float64, n)
			groups := make([]int, n)
			for i := range n {
				groups[i] = i / 3
				own := rand.New(rand.NewPCG(uint64(i/3), 0))
				y[i] = float64(own.IntN(2))
				for j := range 6 {
					x.Set(i, j, own.NormFloat64()+jitter*rng.NormFloat64())
				}
			}
			d := must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, x, y))
			if jitter > 0 {
				if leaky := must(audit.Run(t.Context(), d, audit.Options{SplitDuplicates: true})); len(leaky.With(audit.Sound)) < n*9/10 {
					t.Errorf("without groups, nothing leaks: %v", leaky)
				}
				d = must(d.WithGroups(groups))
			}
			r := must(audit.Run(t.Context(), d, audit.Options{}))
			errs := r.Frame().Col("rml_bias").Mean() + r.Frame().Col("rml_variance").Mean()
			if len(r.With(audit.Sound)) > n/5 || errs < 0.35 {
				t.Errorf("%s, %d rows: the trees' error is %.2f; %v", name, n, errs, r)
			}
		}
	}
}

func TestUnlabelledRowsGetSuggestions(t *testing.T) {
	for _, all := range []*rml.Dataset{
		must(rml.FromFrame(data.Wine(), "label")),
		must(synth.Friedman{Rows: 3000, Noise: 0.5}.Sample(1)),
	} {
		split := must(rml.Holdout(all, 0.1, 0))
		r := must(audit.Run(t.Context(), split.Train, audit.Options{Unlabelled: must(split.Test.WithLabels(nil))}))
		frame := r.Frame()
		var suggested []float64
		for _, row := range r.With(audit.Unlabelled) {
			suggested = append(suggested, row.Suggested)
			if !frame.Col("rml_suspicion").Elem(row.ID).IsNA() && !math.IsNaN(frame.Col("rml_suspicion").Elem(row.ID).Float()) ||
				frame.Col("rml_suggested").Elem(row.ID).IsNA() {
				t.Errorf("row %d: %v", row.ID, frame.Subset(row.ID))
			}
		}
		if r2 := stat.RSquaredFrom(suggested, split.Test.Labels(), nil); r2 < 0.85 || frame.Nrow() != all.Len() {
			t.Errorf("%v: suggestions have R² %.2f, in a frame of %d rows", all, r2, frame.Nrow())
		}
	}
}

func TestOwnPredictionsTakeThePlaceOfTheBaseModels(t *testing.T) {
	g := synth.Gaussians{Classes: 3, Radius: 3, Rows: 400}
	clean := must(g.Sample(1))
	noisy, flipped := corrupt(clean, synth.Symmetric{Rate: 0.1}, 1)
	useless := must(rml.New(rml.Schema{Classes: clean.Schema().Classes}, must(synth.Friedman{Rows: 400}.Sample(1)).
		Matrix(), noisy.Labels()))
	own := &rml.Predictions{Classes: clean.Schema().Classes, Values: must(g.Truth(clean)).Mean}
	if r := must(audit.Run(t.Context(), useless, audit.Options{Predictions: own})); precision(r, flipped) < 0.95 ||
		len(r.Families) != 1 {
		t.Errorf("precision %.2f from %v", precision(r, flipped), r.Families)
	}

	f := synth.Friedman{Rows: 400, Noise: 1}
	numbers, moved, err := synth.Outliers{Rate: 0.05, Size: 2}.Corrupt(must(f.Sample(1)), 1)
	own = &rml.Predictions{Values: must(f.Truth(must(numbers, err))).Mean}
	if r := must(audit.Run(t.Context(), numbers, audit.Options{Predictions: own})); precision(r, moved) < 0.95 {
		t.Errorf("precision %.2f on a regression", precision(r, moved))
	}
}

// slipped returns n diamonds, with 1% of prices ten times too high or low.
func slipped(n int, seed uint64) (clean, noisy *rml.Dataset, wrong []bool) {
	all := must(rml.FromFrame(data.Diamonds(), "price"))
	clean = must(rml.FromFrame(must(all.Subset(ints.Spread(ints.UpTo(all.Len()), n))).Frame(), "price"))
	y := clean.Labels()
	wrong = make([]bool, clean.Len())
	for at, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(y))[:len(y)/100] {
		y[i] *= []float64{10, 0.1}[at%2]
		wrong[i] = true
	}
	return clean, must(clean.WithLabels(y)), wrong
}

func TestSlippedDecimalPointsAreFound(t *testing.T) {
	clean, noisy, wrong := slipped(4000, 1)
	r := must(audit.Run(t.Context(), noisy, audit.Options{}))
	if flags := len(r.With(audit.Wrong)); precision(r, wrong) < 0.9 || flags < 36 || flags > 48 {
		t.Errorf("precision %.3f; %v", precision(r, wrong), r)
	}
	for _, row := range r.With(audit.Wrong) {
		if ratio := row.Suggested / clean.Label(row.ID); wrong[row.ID] && (ratio < 0.5 || ratio > 2) {
			t.Errorf("row %d: %.0f is suggested for %.0f", row.ID, row.Suggested, clean.Label(row.ID))
		}
	}
}

func TestOneSeedGivesOneResultOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d := must(synth.Moons{Rows: 2600}.Sample(1))
	run := func(cores int, seed uint64) []audit.Row {
		runtime.GOMAXPROCS(cores)
		return must(audit.Run(t.Context(), d, audit.Options{Seed: seed})).Rows
	}
	one := run(1, 7)
	if diff := cmp.Diff(one, run(5, 7), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
	if slices.Equal(one, run(2, 8)) {
		t.Error("the seed changes nothing")
	}
}

func table(classes []string, y []float64, x ...float64) *rml.Dataset {
	return must(rml.New(rml.Schema{Classes: classes}, mat.NewDense(len(y), len(x)/len(y), x), y))
}

func TestAwkwardTablesGiveFiniteAnswers(t *testing.T) {
	abc := []string{"a", "b", "c"}
	nan := math.NaN()
	rare := table(abc, []float64{0, 0, 0, 1, 1, 1, 2}, 1, 2, 3, 4, 5, 6, 7)
	for name, d := range map[string]*rml.Dataset{
		"a class of one":   rare,
		"an absent class":  table(abc, []float64{0, 0, 0, 2, 2, 2}, 1, 2, 3, 4, 5, 6),
		"two groups":       must(rare.WithGroups([]int{0, 1, 0, 1, 0, 1, 1})),
		"a constant":       table(abc, []float64{0, 1, 2, 0, 1, 2}, 1, 1, 1, 1, 1, 1),
		"gaps":             table(abc, []float64{0, 1, 0, 1, 0}, nan, nan, nan, 1, nan, 2, nan, 3, nan, 4),
		"huge numbers":     table(nil, []float64{1e50, -1e50, 0, 1e-300, 3}, 1e50, -1e50, 1, 2, 3),
		"tiny numbers":     table(nil, []float64{1e-300, 2e-300, 3e-300, 0, 0}, 1e-300, 2e-300, 0, 3e-300, 4e-300),
		"nearly all zeros": table(nil, []float64{0, 0, 0, 0, 0, 9}, 1, 2, 3, 4, 5, 6),
		"an exact line":    table(nil, []float64{-2, -1, 0, 1, 2, 3}, 1, 2, 3, 4, 5, 6),
	} {
		r, err := audit.Run(t.Context(), d, audit.Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		for _, row := range r.Rows {
			sum := row.Suggested + row.Bias + row.Variance + r.WrongShare
			if !(row.Suspicion >= 0 && row.Suspicion <= 1) || math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("%s: %+v", name, row)
			}
		}
	}
	if r := must(audit.Run(t.Context(), rare, audit.Options{})); r.Rows[6].Verdict != audit.Rare ||
		!strings.Contains(r.Notices[0], `"c"`) {
		t.Errorf("the class of one row is %v, with notices %q", r.Rows[6].Verdict, r.Notices)
	}
}

func TestRefusals(t *testing.T) {
	ab := []string{"a", "b"}
	d := table(ab, []float64{0, 0, 0, 1, 1, 1}, 1, 2, 3, 4, 5, 6)
	for want, c := range map[string]struct {
		d *rml.Dataset
		o audit.Options
	}{
		"no rows":           {},
		"no labels":         {d: must(d.WithLabels(nil))},
		"too few":           {d: must(d.Subset([]int{0, 5}))},
		"weights":           {d: must(d.WithWeights([]float64{1, 1, 1, 1, 1, 2}))},
		"same in every row": {d: must(d.WithLabels(make([]float64, 6)))},
		"of one group":      {d: must(d.WithGroups(make([]int, 6)))},
		"given twice":       {d, audit.Options{Unlabelled: d}},
		"for the classes":   {d, audit.Options{Predictions: &rml.Predictions{Classes: []string{"b", "a"}}}},
		"sum to 1":          {d, audit.Options{Predictions: &rml.Predictions{Classes: ab, Values: mat.NewDense(6, 2, nil)}}},
	} {
		if _, err := audit.Run(t.Context(), c.d, c.o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestStoredReportsOpenWhole(t *testing.T) {
	all := table([]string{"a", "b"}, []float64{0, 0, 0, 1, 1, 1, 0}, 1, 2, 3, 7, 8, 9, 8.5)
	r := must(audit.Run(t.Context(), must(all.Subset(ints.UpTo(6))),
		audit.Options{Unlabelled: must(all.Subset([]int{6}))}))
	var again, old audit.Report
	if err := again.UnmarshalBinary(must(r.MarshalBinary())); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(r, &again, cmpopts.EquateNaNs(), cmpopts.IgnoreUnexported(audit.Report{})); diff != "" {
		t.Error(diff)
	}
	fixture.Stored(t, "testdata/report.v1", r, &old)
	nearest := must(old.Nearest(6, 1))
	if old.Frame().Col("rml_suggested").Elem(6).String() != "b" || old.Name(nearest[0].Label) != "b" {
		t.Errorf("the stored report is %v, and its last row is nearest to %v", old.Frame(), nearest)
	}
}

func TestProgressAndCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = rml.WithProgress(ctx, func(rml.Progress) { cancel() })
	if _, err := audit.Run(ctx, must(rml.FromFrame(data.Wine(), "label")),
		audit.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
