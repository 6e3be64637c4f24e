package moda

import (
	"fmt"
	"iter"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// peers is what testdata/peers.py wrote.
type peers struct {
	Reductions []struct {
		Name string
		Rows []int
		Want []float64
	}
	Accuracies []struct {
		Table              string
		Classic, Histogram []float64
	}
}

func TestReductionsAgreeWithScikitLearn(t *testing.T) {
	cart := func(l loss.Proper, c Criterion) Learner {
		return Learner{Loss: l, Oracle: Tree{c}, Rounds: 7, MinLeaf: 5, Bins: Exact}
	}
	learners := map[string][]Learner{
		"gini":          {cart(loss.Square, Impurity), cart(loss.Matusita, Squares)},
		"entropy":       {cart(loss.Log, Impurity)},
		"1-NN":          {{Loss: loss.Square, Oracle: Neighbours{K: 1}, Rounds: 1000}},
		"logistic":      {{Oracle: Linear{}, Rounds: 1000}, {Oracle: Linear{Newton: true}}},
		"least squares": {{Loss: loss.Square, Oracle: Linear{}, Rounds: 1000}, {Loss: loss.Square, Oracle: Linear{Newton: true}}},
		"stumps":        {{Loss: loss.Square, Oracle: Linear{}, Weak: Stumps{Squares}, Rounds: 11, Shrinkage: 0.1, Bins: Exact}},
	}
	columns := map[string][]int{"logistic": {1, 4, 8}, "least squares": {9, 11, 14}}
	for _, c := range fixture.JSON[peers](t, "testdata/sklearn.json").Reductions {
		df := data.BreastCancer()
		if chosen, ok := columns[c.Name]; ok {
			df = df.Select(append(chosen, df.Ncol()-1))
		}
		d := must(rml.FromFrame(df, "label"))
		weights := d.Weights()
		for i := 0; i < d.Len(); i += 3 {
			weights[i] = 0
		}
		if len(c.Rows) < 150 {
			t.Fatalf("%s: only %d rows to compare", c.Name, len(c.Rows))
		}
		for n, p := range c.Want { // a regression can stray beyond a probability
			c.Want[n] = min(max(p, 0), 1)
		}
		for _, l := range learners[c.Name] {
			tolerance := 1e-8
			if _, ok := l.Oracle.(Tree); ok {
				tolerance = delta // in a pure leaf
			}
			fixture.Near(t, fmt.Sprintf("%s, %+v", c.Name, l), tolerance, posteriors(l, must(d.WithWeights(weights)), must(d.Subset(c.Rows))), c.Want...)
		}
		delete(learners, c.Name)
	}
	if len(learners) > 0 {
		t.Errorf("not compared: %v", learners)
	}
}

func TestLeavesHoldClassFrequenciesUnderEveryLoss(t *testing.T) {
	d := must(synth.Moons{Rows: 300}.Sample(0))
	for _, l := range append(loss.Propers(), must(loss.Arctan.Partials().Proper())) {
		leaves := map[float64][]float64{}
		for i, z := range scores(run(Learner{Loss: l, Oracle: Tree{}, Rounds: 12}, d), d) {
			leaves[z] = append(leaves[z], d.Label(i))
		}
		for z, labels := range leaves {
			fixture.Near(t, l.String(), delta, []float64{l.InverseLink(z)}, stat.Mean(labels, nil))
		}
		if len(leaves) < 6 {
			t.Errorf("%v: only %d different scores", l, len(leaves))
		}
	}
}

func TestOneNeighbourLearnsEachPlacesFrequency(t *testing.T) {
	d := table([]float64{0, 0, 0, 1, 1, 5}, []float64{1, 1, 0, 1, 0, 0})
	for _, l := range loss.Propers() {
		got := posteriors(Learner{Loss: l, Oracle: Neighbours{K: 1}}, d, table([]float64{0.2, 2, 4}, make([]float64, 3)))
		fixture.Near(t, l.String(), delta, got, 2.0/3, 0.5, 0)
	}
}

// audited checks each choice of an oracle against a search of all that it could offer.
type audited struct {
	Oracle
	t *testing.T
}

func (a audited) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		_, merges := a.Oracle.(BranchingProgram)
		nodes, terminal := [][]int{s.all}, make([]int, len(s.x))
		for r := range a.Oracle.Regions(s) {
			rivals := nodes
			if merges {
				rivals = unions(terminal)
			}
			for _, rows := range rivals {
				if got, rival := bruteForce(s, r.rows, merges), bruteForce(s, rows, merges); got < rival*(1-1e-9) {
					a.t.Fatalf("%T, round %d: the region scores %g, and another %g", a.Oracle, s.Round()+1, got, rival)
				}
			}
			if !s.offer(yield, r) {
				return
			}
			for _, child := range s.newest() {
				nodes = append(nodes, child.rows)
				for _, i := range child.rows {
					terminal[i] = len(nodes)
				}
			}
		}
	}
}

// unions returns the rows of every subset of the terminals.
func unions(terminal []int) [][]int {
	groups, all := map[int][]int{}, [][]int{nil}
	for i, k := range terminal {
		groups[k] = append(groups[k], i)
	}
	for _, rows := range groups {
		for _, subset := range all {
			all = append(all, append(subset[:len(subset):len(subset)], rows...))
		}
	}
	return all
}

// bruteForce returns the best score of any threshold on some rows.
func bruteForce(s *State, rows []int, oneAlpha bool) (best float64) {
	for j := range s.x[0] {
		for _, at := range rows {
			var sum, n [2]float64
			for _, i := range rows {
				k := int(1+answer(s.x[i][j] <= s.x[at][j])) / 2
				sum[k], n[k] = sum[k]+s.Residual(i), n[k]+1
			}
			score := sum[0]*sum[0]/n[0] + sum[1]*sum[1]/n[1]
			if oneAlpha {
				score = (sum[1] - sum[0]) * (sum[1] - sum[0]) / (n[0] + n[1])
			}
			if n[1] > 0 {
				best = max(best, score)
			}
		}
	}
	return best
}

func TestOraclesChooseTheBestOfAllRegions(t *testing.T) {
	for seed := range uint64(3) {
		d := must(synth.Gaussians{Rows: 70, Features: 3, Radius: 0.3}.Sample(seed))
		for _, l := range []Learner{
			{Oracle: audited{AlternatingTree{}, t}, Weak: Stumps{Squares}, Rounds: 25, Shrinkage: 0.5},
			{Oracle: audited{BranchingProgram{}, t}, Rounds: 12},
		} {
			if h := run(l, d); h.Rounds() != l.Rounds {
				t.Errorf("stopped after %d rounds with %v", h.Rounds(), h.trace.Stop)
			}
		}
	}
}
