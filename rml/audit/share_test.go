package audit_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func TestTheRangeHoldsTheTruthAndSaysWhy(t *testing.T) {
	ab := []string{"a", "b"}
	apart := must(synth.Gaussians{Radius: 4, Rows: 400}.Sample(1))
	flipped, _ := corrupt(apart, synth.Symmetric{Rate: 0.1}, 1)
	line := func(noise float64) *rml.Dataset {
		return drawn(400, nil, func(x []float64, rng *rand.Rand) float64 { return x[0] + noise*rng.NormFloat64() })
	}
	swapped := func(d *rml.Dataset) *rml.Dataset {
		y := d.Labels()
		slices.Reverse(y[:40])
		return must(d.WithLabels(y))
	}
	rare := func(shift, missed float64) *rml.Dataset {
		return drawn(1000, ab, func(x []float64, rng *rand.Rand) float64 {
			positive, recorded := x[0]+shift*rng.NormFloat64() > 2-shift/2, rng.Float64() >= missed
			if positive && recorded {
				return 1
			}
			return 0
		})
	}
	useless := drawn(400, nil, func(_ []float64, rng *rand.Rand) float64 { return rng.NormFloat64() })
	for name, c := range map[string]struct {
		clean, noisy    *rml.Dataset
		least, greatest float64 // width
		reason          string
	}{
		"flips":            {apart, flipped, 0, 0.08, "well apart"},
		"overlap":          {clean: must(synth.Gaussians{Radius: 0.6, Rows: 400}.Sample(1)), least: 0.2, greatest: 0.7, reason: "overlap"},
		"a rare class":     {rare(0, 0), rare(0, 0.25), 0.005, 0.05, `"b" is rare`},
		"a missed class":   {rare(1, 0), rare(1, 0.7), 0.1, 0.5, "hard to recognise"},
		"close numbers":    {line(0.02), swapped(line(0.02)), 0, 0.1, "closely"},
		"scattered":        {line(1), swapped(line(1)), 0.1, 0.7, "scatter"},
		"useless features": {clean: useless, least: 1, greatest: 1, reason: "guessing"},
	} {
		if c.noisy == nil {
			c.noisy = c.clean
		}
		wrong := make([]bool, c.clean.Len())
		for i := range wrong {
			wrong[i] = c.clean.Label(i) != c.noisy.Label(i)
		}
		r := must(audit.Run(t.Context(), c.noisy, audit.Options{}))
		width := r.Range.High - r.Range.Low
		if !holds(r.Range, share(wrong)) || width < c.least || width > c.greatest || !strings.Contains(r.String(), c.reason) ||
			len(r.ToReview()) != len(wrong) {
			t.Errorf("%s: %.3f are wrong; %v", name, share(wrong), r)
		}
	}
}

func TestRepeatingUselessRowsIsNoEvidence(t *testing.T) {
	for _, classes := range []string{"ab", "abcdefghij"} {
		once := drawn(100, strings.Split(classes, ""), func(_ []float64, rng *rand.Rand) float64 {
			return float64(rng.IntN(len(classes)))
		})
		x := slices.Repeat(once.Matrix().RawMatrix().Data, 3)
		r := must(audit.Run(t.Context(), table(once.Schema().Classes, slices.Repeat(once.Labels(), 3), x...), audit.Options{}))
		if len(r.With(audit.Wrong)) > 0 || r.Range.High < 1 {
			t.Error(r)
		}
	}
}

func TestNearCopiesCannotVouchForEachOther(t *testing.T) {
	const subjects, visits = 120, 4
	rng := rand.New(rand.NewPCG(1, 2))
	var x, y []float64
	var wrong []bool
	for subject := range subjects {
		class, flipped := subject%2, subject < subjects/10
		centre := []float64{5*float64(class) + rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		if flipped {
			class = 1 - class
		}
		for range visits {
			for _, v := range centre {
				x = append(x, v+0.06*rng.NormFloat64())
			}
			y, wrong = append(y, float64(class)), append(wrong, flipped)
		}
	}
	r := must(audit.Run(t.Context(), table([]string{"a", "b"}, y, x...), audit.Options{}))
	if precision(r, wrong) < 0.9 || !holds(r.Range, 0.1) || !strings.Contains(r.Notices[0], "nearly repeat") {
		t.Errorf("precision %.2f; %v %q", precision(r, wrong), r, r.Notices)
	}
}

func TestOwnProbabilitiesMayAssumeBalancedClasses(t *testing.T) {
	const n = 2000
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, n), make([]float64, n)
	own := &rml.Predictions{Classes: []string{"ok", "fraud"}, Values: mat.NewDense(n, 2, nil)}
	for i := range n {
		x[i] = rng.NormFloat64()
		if i < 70 {
			x[i] += 4
			y[i] = float64(min(1, i/15)) // the first 15 are missed
		}
		p := 1 / (1 + math.Exp(8-4*x[i]))
		own.Values.SetRow(i, []float64{1 - p, p})
	}
	flagged := ids(must(audit.Run(t.Context(), table(own.Classes, y, x...), audit.Options{Predictions: own})).With(audit.Wrong))
	if found := len(slices.DeleteFunc(slices.Clone(flagged), func(id int) bool { return id >= 15 })); found < 10 || len(flagged) > 25 {
		t.Errorf("rows %v are flagged", flagged)
	}
}

func TestScatterThatVariesThirtyfoldIsNoError(t *testing.T) {
	d := drawn(800, nil, func(x []float64, rng *rand.Rand) float64 {
		return 3*x[1] + rng.NormFloat64()*(1.55+math.Copysign(1.45, x[0]-0.8))
	})
	if r := must(audit.Run(t.Context(), d, audit.Options{})); len(r.With(audit.Wrong)) > 8 || r.Range.Low > 0 {
		t.Error(r)
	}
}
