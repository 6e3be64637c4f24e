package audit_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

func ids(rows []audit.Row) (ids []int) {
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return ids
}

func holds(r audit.Range, share float64) bool { return r.Low <= share && share <= r.High }

func side(x []float64, _ *rand.Rand) float64 { return max(0, math.Copysign(1, x[0])) }

// The models learn an error that follows a rule, so only checking can show it.
func TestASampleRevealsErrorsThatFollowARule(t *testing.T) {
	for name, clean := range map[string]*rml.Dataset{
		"classes": drawn(500, []string{"a", "b"}, side),
		"numbers": drawn(500, nil, func(x []float64, rng *rand.Rand) float64 { return x[0] + 0.1*rng.NormFloat64() }),
	} {
		y, wrong := clean.Labels(), make([]bool, clean.Len())
		for i := range y {
			if x := clean.Row(i); x[0] < 0 && x[1] > 0.5 {
				y[i]++
				wrong[i] = true
			}
		}
		noisy := must(clean.WithLabels(y))
		blind := must(audit.Run(t.Context(), noisy, audit.Options{}))
		sample := ids(blind.ToSample()[:100])
		r := must(audit.Run(t.Context(), noisy, audit.Options{Verified: must(clean.Subset(sample))}))
		rest := ids(r.ToReview())
		after := must(rml.PrecisionRecall(ints.Pick(suspicions(r), rest), ints.Pick(wrong, rest))).Average
		if after < 0.85 || after < precision(blind, wrong)+0.2 || len(rest) != 400 {
			t.Errorf("%s: precision %.2f, and %.2f after the sample", name, precision(blind, wrong), after)
		}
		if !holds(r.Range, share(wrong)) || r.Range.High-r.Range.Low > 0.16 || r.Range.Sampled != 100 {
			t.Errorf("%s: %.3f are wrong; %v", name, share(wrong), r)
		}
		if found := 100 * share(ints.Pick(wrong, rest[:100])); math.Abs(r.Outlook.Errors-found) > 25 ||
			r.Outlook.Width >= r.Range.High-r.Range.Low {
			t.Errorf("%s: the next rows hold %.0f errors; %+v", name, found, r.Outlook)
		}
		var misses []float64
		for _, row := range r.With(audit.Wrong) {
			misses = append(misses, math.Abs(row.Suggested-clean.Label(row.ID)))
		}
		if miss := stat.Mean(misses, nil); !(miss < 0.3) {
			t.Errorf("%s: the suggestions miss by %.2f, and the errors are of 1", name, miss)
		}
		for i, row := range r.Rows {
			checked := slices.Contains(sample, i)
			if row.Sample != blind.Rows[i].Sample || checked != (row.Review == 0) ||
				checked && (row.Suggested != clean.Label(i) || (row.Verdict == audit.Corrected) != wrong[i]) {
				t.Fatalf("%s: %+v was %+v", name, row, blind.Rows[i])
			}
		}
	}
}

func TestChosenRowsAreNoSample(t *testing.T) {
	clean := drawn(300, []string{"a", "b"}, side)
	y := clean.Labels()
	for i := range 30 {
		y[i] = 1 - y[i]
	}
	r := must(audit.Run(t.Context(), must(clean.WithLabels(y)), audit.Options{Verified: must(clean.Subset(ints.UpTo(30)))}))
	if r.Range.Low != 0.1 || r.Range.High > 0.35 || r.Range.Sampled != 0 || !strings.Contains(r.Range.Reason, "do not measure") {
		t.Error(r)
	}
}

func TestAVerifiedClassMayBeNew(t *testing.T) {
	x := []float64{1, 2, 3, 7, 8, 9, 8.5}
	all := table([]string{"a", "b"}, []float64{0, 0, 0, 1, 1, 1, 0}, x...)
	truth := table([]string{"c", "b", "a"}, []float64{0, 2, 2, 1, 1, 1, 2}, x...)
	r := must(audit.Run(t.Context(), must(all.Subset(ints.UpTo(6))),
		audit.Options{Unlabelled: must(all.Subset([]int{6})), Verified: must(truth.Subset([]int{0, 1, 6}))}))
	var stored audit.Report
	fixture.Stored(t, "testdata/report.v2", r, &stored)
	for _, r := range []*audit.Report{r, &stored} {
		got := r.Frame().Col("rml_suggested").Records()
		if got[0] != "c" || got[6] != "a" || r.Rows[1].Verdict != audit.Confirmed || r.Range.Low != 1.0/6 || len(r.ToReview()) != 4 {
			t.Errorf("%q are suggested; %v", got, r)
		}
	}
}
