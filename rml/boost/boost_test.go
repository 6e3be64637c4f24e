package boost_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func fit(l boost.AdaBoost, d *rml.Dataset) *boost.Model {
	return fixture.Must(l.Fit(context.Background(), d)).(*boost.Model)
}

func predict(m rml.Model, d *rml.Dataset) *rml.Predictions {
	return fixture.Must(m.Predict(context.Background(), d))
}

// line returns rows at x = 0, 1, … with the classes a and b.
func line(y ...float64) *rml.Dataset {
	x := floats.Span(make([]float64, len(y)), 0, float64(len(y)-1))
	return fixture.Must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewVecDense(len(x), x), y))
}

func moons() *rml.Dataset { return fixture.Must(synth.Moons{Rows: 100}.Sample(1)) }

// A script is a weak learner for the rows of line. It gives out its signs in turn.
type script [][]int

func (s *script) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	signs := (*s)[0]
	*s = (*s)[1:]
	return rml.NewModel(d.Schema(), func(out, x []float64) { out[(signs[int(x[0])]+1)/2] = 1 }), nil
}

func TestConformance(t *testing.T) {
	for name, l := range map[string]boost.AdaBoost{
		"stumps":     {Rounds: 30},
		"trees":      {Rounds: 10, Weak: tree.Learner{MaxDepth: 2, MinLeaf: 4.5}},
		"capped":     {Rounds: 30, Cap: 5},
		"printed":    {Rounds: 30, Softness: 0.01},
		"cumulative": {Rounds: 30, Softness: 0.05, Cumulative: true, Power: 2},
	} {
		at := func(rounds float64) rml.Learner { l := l; l.Rounds = int(rounds); return l }
		t.Run(name, learnertest.Suite{Learner: l, ClassesOnly: true, Ladders: []learnertest.Ladder{{Ladder: l.AtRounds(1, 20, 5), At: at}}}.Run)
	}
}

func TestStoredModels(t *testing.T) {
	learnertest.Stored(t, "testdata/stumps.v1", boost.AdaBoost{Rounds: 10}, new(boost.Model))
	learnertest.Stored(t, "testdata/trees.v1", boost.AdaBoost{Rounds: 2, Weak: tree.Learner{MaxDepth: 2}}, new(boost.Model))
}

func TestWeightsAgainstExactValues(t *testing.T) {
	type round struct {
		Predictions []int
		Alpha       float64
		Error       float64   `json:"weighted_error"`
		After       []float64 `json:"weights_after"`
	}
	exact := fixture.JSON[struct {
		C                                        float64
		Plain, Printed, Cumulative1, Cumulative2 []round
	}](t, "testdata/weights.json")
	for l, rounds := range map[boost.AdaBoost][]round{
		{}:                      exact.Plain,
		{Softness: exact.C / 5}: exact.Printed,
		{Softness: exact.C / 5, Cumulative: true}:            exact.Cumulative1,
		{Softness: exact.C / 25, Cumulative: true, Power: 2}: exact.Cumulative2,
	} {
		l.Rounds, l.Weak = 4, &script{rounds[0].Predictions, rounds[1].Predictions, rounds[2].Predictions, {1, 1, -1, -1, 1}}
		h := fixture.Must(l.Record(t.Context(), line(1, 1, 0, 0, 1)))
		for at, want := range rounds {
			got := h.Model.Rounds()[at]
			fixture.Near(t, "error and vote", 1e-12, []float64{got.Error, got.Alpha}, want.Error, want.Alpha)
			fixture.Near(t, "weights", 1e-12, floats.ScaleTo(make([]float64, 5), 0.2, h.Weights[at+1]), want.After...)
		}
	}
}

func TestStumpsAreTreesOfDepthOne(t *testing.T) {
	// Between them these have categories, missing values, ties, and two classes and three.
	credit, penguins := fixture.Must(rml.FromFrame(data.Credit(), "Status")), fixture.Must(rml.FromFrame(data.Penguins(), "island"))
	for _, d := range []*rml.Dataset{credit, penguins} {
		split := fixture.Must(rml.Holdout(d, 0.7, 1))
		quick, plain := fit(boost.AdaBoost{}, split.Train), fit(boost.AdaBoost{Weak: tree.Learner{MaxDepth: 1}}, split.Train)
		fixture.Near(t, "probabilities", 1e-9, predict(quick, d).Values.RawMatrix().Data, predict(plain, d).Values.RawMatrix().Data...)
	}
}

func TestNeutralSettings(t *testing.T) {
	d := moons()
	want := predict(fit(boost.AdaBoost{}, d), d).Values.RawMatrix().Data
	for _, l := range []boost.AdaBoost{{Cap: 100}, {Cumulative: true, Power: 2}, {Softness: 1e-14}} {
		fixture.Near(t, "probabilities", 1e-9, predict(fit(l, d), d).Values.RawMatrix().Data, want...)
	}
	weak := tree.Learner{MaxDepth: 3, MinLeaf: 10}
	fixture.Near(t, "one round", 0, predict(fit(boost.AdaBoost{Weak: weak, Rounds: 1}, d), d).Labels(), predict(fixture.Must(weak.Fit(t.Context(), d)), d).Labels()...)
}

func TestCap(t *testing.T) {
	// Uncapped, the one mistake would weigh 2.5 and the other rows 0.625.
	h := fixture.Must(boost.AdaBoost{Cap: 2, Rounds: 2, Weak: &script{{1, 1, -1, -1, -1}, {1, 1, -1, -1, 1}}}.Record(t.Context(), line(1, 1, 0, 0, 1)))
	fixture.Near(t, "weights", 1e-12, h.Weights[1], 0.75, 0.75, 0.75, 0.75, 2)
	for _, weights := range fixture.Must(boost.AdaBoost{Cap: 1.5}.Record(t.Context(), moons())).Weights[1:] {
		fixture.Near(t, "largest and mean weight", 1e-12, []float64{floats.Max(weights), stat.Mean(weights, nil)}, 1.5, 1)
	}
}

// Freund and Schapire: the mean of exp(−y·F) is the product of 2√(ε(1 − ε)), and each
// weight is a row's part of it.
func TestMarginsGiveTheExponentialLoss(t *testing.T) {
	d := moons()
	h := fixture.Must(boost.AdaBoost{Rounds: 30}.Record(t.Context(), d))
	votes, product, losses := 0.0, 1.0, make([]float64, d.Len())
	for at, round := range h.Model.Rounds()[:29] {
		votes, product = votes+round.Alpha, product*2*math.Sqrt(round.Error*(1-round.Error))
		for i, margin := range h.Margins[at] {
			losses[i] = math.Exp(-votes*margin) / product
		}
		fixture.Near(t, "weights", 1e-9, h.Weights[at+1], losses...)
	}
	frame := h.Frame().Subset(2*100 + 7)
	fixture.Near(t, "a line of the frame", 0, []float64{frame.Elem(0, 0).Float(), frame.Elem(0, 1).Float(), frame.Elem(0, 2).Float(), frame.Elem(0, 3).Float()},
		3, 7, h.Weights[2][7], h.Margins[2][7])
}

func TestLongRunsStayFiniteAndSayWhyTheyStopped(t *testing.T) {
	tangled, twins := line(1, 1, 0, 1, 0, 0), fixture.Must(fixture.Must(line(0, 1).Subset([]int{0, 0})).WithLabels([]float64{0, 1}))
	for _, c := range []struct {
		learner boost.AdaBoost
		data    *rml.Dataset
		stop    boost.Stop
		rounds  int
		labels  []float64
	}{
		{boost.AdaBoost{Rounds: 5000}, tangled, boost.RoundLimit, 5000, tangled.Labels()},
		{boost.AdaBoost{Rounds: 5000}, line(0, 0, 1, 1), boost.Perfect, 1, []float64{0, 0, 1, 1}},
		{boost.AdaBoost{Weak: &script{{-1, -1, -1, 1}, {-1, -1, 1, 1}}}, line(0, 0, 1, 1), boost.Perfect, 2, []float64{0, 0, 1, 1}},
		{boost.AdaBoost{}, twins, boost.Chance, 0, []float64{0, 0}},
		{boost.AdaBoost{Softness: 1e6, Power: 4}, tangled, boost.Collapsed, 2, nil},
	} {
		m := fit(c.learner, c.data)
		p := predict(m, c.data)
		if err := p.Check(c.data); err != nil || m.Stop() != c.stop || len(m.Rounds()) != c.rounds || c.labels != nil && !slices.Equal(p.Labels(), c.labels) {
			t.Errorf("got %q after %d rounds, the labels %v and the error %v; want %q after %d, and %v", m.Stop(), len(m.Rounds()), p.Labels(), err, c.stop, c.rounds, c.labels)
		}
	}
}

func TestBadOptions(t *testing.T) {
	d := moons()
	private := fit(boost.AdaBoost{Weak: &script{{-1, 1}}}, line(0, 1))
	fixture.Refusals{
		"cannot run -1 rounds": fixture.Err(boost.AdaBoost{Rounds: -1}.Fit(t.Context(), d)),
		"Cap is 0.5":           fixture.Err(boost.AdaBoost{Cap: 0.5}.Fit(t.Context(), d)),
		"Softness is NaN":      fixture.Err(boost.AdaBoost{Softness: math.NaN()}.Fit(t.Context(), d)),
		"Power is 9":           fixture.Err(boost.AdaBoost{Power: 9}.Fit(t.Context(), d)),
		"round 1: tree:":       fixture.Err(boost.AdaBoost{Weak: tree.Learner{MaxDepth: -1}}.Fit(t.Context(), d)),
		"at 0 rounds":          fixture.Err(boost.AtRounds(0, 1).Fit(t.Context(), d)),
		"no steps":             fixture.Err(boost.AtRounds().Fit(t.Context(), d)),
		"over the limit":       fixture.Err(boost.AdaBoost{Rounds: 1e6}.Record(t.Context(), d)),
		"is empty; fit":        fixture.Err(new(boost.Model).Predict(t.Context(), d)),
		"the model is empty":   fixture.Err(new(boost.Model).MarshalBinary()),
		"gob.Register":         fixture.Err(private.MarshalBinary()),
	}.Check(t)
}
