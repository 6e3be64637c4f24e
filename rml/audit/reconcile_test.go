package audit_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	tables "github.com/rml-notebooks/robustml/rml/table"
)

// A voter labels a share of the rows, and is right with some chance. If that is 0, they always
// give the first class.
type voter struct{ share, accuracy float64 }

// A panel is simulated votes, with a feature that tells the classes apart fairly well.
type panel struct {
	votes, features *rml.Dataset
	truth           []float64
}

func simulate(n, classes int, seed uint64, voters ...voter) panel {
	rng := random.New(seed, "panel", 0)
	levels := strings.Split("01234", "")[:classes]
	var s rml.Schema
	for j := range voters {
		s.Features = append(s.Features, rml.Feature{Name: fmt.Sprint("by", j), Levels: levels})
	}
	votes, x := mat.NewDense(n, len(voters), nil), mat.NewDense(n, 1, nil)
	truth := make([]float64, n)
	for i := range n {
		z := rng.IntN(classes)
		truth[i] = float64(z)
		x.Set(i, 0, 3*truth[i]+rng.NormFloat64())
		for j, v := range voters {
			switch {
			case rng.Float64() > v.share:
				votes.Set(i, j, math.NaN())
			case v.accuracy == 0:
			case rng.Float64() < v.accuracy:
				votes.Set(i, j, truth[i])
			default:
				votes.Set(i, j, float64((z+1+rng.IntN(classes-1))%classes))
			}
		}
	}
	return panel{must(rml.New(s, votes, nil)), must(rml.New(rml.Schema{}, x, nil)), truth}
}

// accuracy returns the share of the consensus that is right, and its mean confidence.
func (p panel) accuracy(c *audit.Consensus) (right, confidence float64) {
	for i, d := range c.Rows {
		confidence += d.Confidence / float64(len(c.Rows))
		if d.Class == fmt.Sprint(p.truth[i]) {
			right += 1 / float64(len(c.Rows))
		}
	}
	return right, confidence
}

// best returns the accuracy of Bayes' rule for one who knows the voters.
func (p panel) best(classes int, voters []voter) (right float64) {
	for i, z := range p.truth {
		scores := make([]float64, classes)
		for j, y := range p.votes.Row(i) {
			if a := voters[j].accuracy; !math.IsNaN(y) && a > 0 {
				scores[int(y)] += math.Log(a * float64(classes-1) / (1 - a))
			}
		}
		if floats.MaxIdx(scores) == int(z) {
			right += 1 / float64(len(p.truth))
		}
	}
	return right
}

func TestConsensusNearsTheBestRule(t *testing.T) {
	for name, c := range map[string]struct {
		classes int
		voters  []voter
	}{
		"an expert among guessers": {4, []voter{{1, 0.95}, {1, 0.5}, {1, 0.5}, {1, 0.45}, {1, 0.3}}},
		"a sparse crowd":           {3, slices.Repeat([]voter{{0.1, 0.9}, {0.1, 0.7}, {0.1, 0.4}}, 12)},
		"one who is contrary":      {2, []voter{{1, 0.85}, {1, 0.8}, {1, 0.75}, {1, 0.1}}},
		"two who never vary":       {3, []voter{{1, 0.8}, {1, 0.8}, {1, 0}, {1, 0}}},
		"a pair, one never varies": {2, []voter{{1, 0.85}, {1, 0}}},
		"a pair":                   {3, []voter{{1, 0.8}, {1, 0.8}}},
	} {
		for seed := range uint64(3) {
			p := simulate(600, c.classes, seed, c.voters...)
			right, confidence := p.accuracy(must(audit.Reconcile(t.Context(), p.votes, audit.ReconcileOptions{})))
			best := p.best(c.classes, c.voters)
			t.Logf("%s: right %.3f, confidence %.3f, best %.3f", name, right, confidence, best)
			if right < best-0.04 || math.Abs(confidence-right) > 0.1 {
				t.Errorf("%s: %.3f are right, with confidence %.3f; at best %.3f", name, right, confidence, best)
			}
		}
	}
}

func TestIntervalsCoverTheAnnotatorsAccuracy(t *testing.T) {
	voters := slices.Repeat([]voter{{0.6, 0.9}, {0.6, 0.6}, {0.02, 0.8}, {0.02, 0.5}}, 3)
	var covered, all float64
	for seed := range uint64(20) {
		c := must(audit.Reconcile(t.Context(), simulate(300, 3, seed, voters...).votes, audit.ReconcileOptions{}))
		for j, a := range c.Annotators {
			all++
			if a.Low <= voters[j].accuracy && voters[j].accuracy <= a.High {
				covered++
			}
			if width := a.High - a.Low; a.Labels > 100 && width > 0.2 || a.Labels < 6 && width < 0.3 {
				t.Errorf("the interval does not suit the number of labels: %+v", a)
			}
		}
	}
	t.Logf("coverage %.3f", covered/all)
	if covered < 0.9*all {
		t.Errorf("%g of %g intervals cover the truth", covered, all)
	}
}

func TestFeaturesSettleDisputesAndLabelTheRest(t *testing.T) {
	p := simulate(300, 3, 1, voter{0.6, 0.9}, voter{0.6, 0.55})
	alone := must(audit.Reconcile(t.Context(), p.votes, audit.ReconcileOptions{}))
	if len(alone.Notices) != 2 || alone.Annotators[0].High != 1 {
		t.Errorf("two annotators alone give %+v and the notices %q", alone.Annotators, alone.Notices)
	}
	c := must(audit.Reconcile(t.Context(), p.votes, audit.ReconcileOptions{Features: p.features}))
	if right, confidence := p.accuracy(c); right < 0.88 || math.Abs(right-confidence) > 0.06 {
		t.Errorf("%.3f are right, with confidence %.3f", right, confidence)
	}
	fixture.Near(t, "quality", 0.08, []float64{c.Annotators[0].Quality, c.Annotators[1].Quality}, 0.9, 0.55)
}

func TestReconcileRefuses(t *testing.T) {
	p := simulate(20, 2, 1, voter{1, 0.9}, voter{1, 0.9})
	stopped, stop := context.WithCancel(t.Context())
	stop()
	fixture.Refusals{
		"no votes":    fixture.Err(audit.Reconcile(t.Context(), nil, audit.ReconcileOptions{})),
		"are numbers": fixture.Err(audit.Reconcile(t.Context(), p.features, audit.ReconcileOptions{})),
		"canceled":    fixture.Err(audit.Reconcile(stopped, p.votes, audit.ReconcileOptions{})),
		"different rows": fixture.Err(audit.Reconcile(t.Context(), p.votes,
			audit.ReconcileOptions{Features: must(p.features.Subset([]int{0}))})),
	}.Check(t)
}

func ExampleReconcile() {
	ctx := context.Background()
	file := "ann,bob,eve\ncat,cat,dog\ndog,dog,dog\ncat,,dog\ndog,dog,\ncat,cat,dog\n"
	t := must(tables.Decode(ctx, strings.NewReader(file), tables.Options{}))
	votes := must(t.Votes([]string{"ann", "bob", "eve"}, "", tables.Roles{}))
	c := must(audit.Reconcile(ctx, votes.Annotators, audit.ReconcileOptions{Features: votes.Features}))
	fmt.Println(c.Frame().Col("rml_suggested"))
	// Output: [cat dog cat dog cat]
}
