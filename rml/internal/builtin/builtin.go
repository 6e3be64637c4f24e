// Package builtin is the one list of the library's learners. From it, package models knows
// what it can load, package catalogue what to compare, and the command what to sweep.
package builtin

import (
	"encoding"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// A Learner is a built-in learner, under the name by which a user asks for it.
type Learner struct {
	Name        string
	Model       Model // an empty one, of the type that it fits
	ClassesOnly bool

	// A comparison tunes Parameter among Values, and At gives the learner at each. With no
	// values there is one setting, which is At(0).
	Parameter string
	Values    []float64
	At        func(value float64) rml.Learner

	// Ladders has what a sweep can vary, with the usual setting first.
	Ladders []Ladder
}

// A Model can be saved and loaded.
type Model interface {
	rml.Model
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Learners returns them all, in the order in which they are listed for a user. The SVMs and
// the AdaBoosts are those of Wu et al., Sections 5.1 and 5.5, and ModaBoost has the five
// architectures of Mansour et al.
func Learners() []Learner {
	weak := tree.Learner{MaxDepth: 3}
	return []Learner{
		{
			Name: "ridge", Model: new(linear.Model), Parameter: "penalty", Values: []float64{100, 10, 0.1},
			At: func(penalty float64) rml.Learner { return linear.Ridge{Penalty: penalty} },
			Ladders: []Ladder{
				{"penalty", "0.01:10000:log13", penalties, listed(linear.Ridge{}.Penalties)},
				{"degree", "0:2", depths, ranged(linear.Ridge{Penalty: 1}.Degrees)},
			},
		},
		{
			Name: "knn", Model: new(knn.Model), Parameter: "k", Values: []float64{25, 9, 3},
			At:      func(k float64) rml.Learner { return knn.Learner{K: int(k)} },
			Ladders: []Ladder{{"k", "1:128:log8", counts, counted(knn.Ks)}},
		},
		{
			Name: "tree", Model: new(tree.Model), Parameter: "depth", Values: []float64{3, 6, 12},
			At:      func(depth float64) rml.Learner { return tree.Learner{MaxDepth: int(depth), MinLeaf: 2} },
			Ladders: []Ladder{{"depth", "1:12", depths, ranged(tree.Depths)}},
		},
		forests("forest", false),
		forests("extra-trees", true),
		boostedTrees(),
		{
			Name: "logistic", Model: new(linear.Model), ClassesOnly: true, Parameter: "penalty", Values: []float64{100, 10, 1},
			At: func(penalty float64) rml.Learner { return linear.Logistic{Penalty: penalty} },
			Ladders: []Ladder{
				{"penalty", "0.01:10000:log13", positive, listed(linear.Logistic{}.Penalties)},
				{"degree", "0:2", depths, ranged(linear.Logistic{}.Degrees)},
			},
		},
		network(),
		{
			Name: "svm", Model: new(svm.Model), ClassesOnly: true, Parameter: "C", Values: []float64{0.2, 1, 10},
			At: func(c float64) rml.Learner { return svm.Learner{C: c} },
			Ladders: []Ladder{
				{"cost", "0.01:100:log9", positive, listed(svm.Learner{}.Costs)},
				{"lambda", "1:100000:log11", positive, listed(svm.Learner{}.Lambdas)},
			},
		},
		{
			Name: "nu-svm", Model: new(svm.Model), ClassesOnly: true, Parameter: "ν", Values: []float64{0.8, 0.5, 0.2},
			At:      func(nu float64) rml.Learner { return svm.Nu{Nu: nu, Clamp: true} },
			Ladders: []Ladder{{"nu", "0.1:0.9:0.1", shares, listed(svm.Nu{Clamp: true}.Nus)}},
		},
		{
			Name: "adaboost", Model: new(boost.Model), ClassesOnly: true, Parameter: "rounds", Values: []float64{5, 15, 50},
			At:      func(rounds float64) rml.Learner { return boost.AdaBoost{Weak: weak, Rounds: int(rounds)} },
			Ladders: []Ladder{{"rounds", "1:256:log9", counts, counted(boost.AtRounds)}},
		},
		{
			Name: "capped-adaboost", Model: new(boost.Model), ClassesOnly: true,
			Parameter: "cap", Values: []float64{1.5, 3, 10},
			At: func(most float64) rml.Learner { return boost.AdaBoost{Weak: weak, Rounds: 30, Cap: most} },
		},
		{
			Name: "soft-adaboost", Model: new(boost.Model), ClassesOnly: true,
			Parameter: "softness", Values: []float64{1, 0.2, 0.04},
			At: func(c float64) rml.Learner {
				return boost.AdaBoost{Weak: weak, Rounds: 30, Softness: c, Cumulative: true}
			},
		},
		modaBoost("linear", moda.Learner{Oracle: moda.Linear{}}, "1:128:log8", 5, 15, 50),
		modaBoost("tree", moda.Learner{Oracle: moda.Tree{}, MinLeaf: 5}, "1:64:log7", 4, 10, 25),
		modaBoost("alternating", moda.Learner{Shrinkage: 0.3, MinLeaf: 5}, "1:64:log7", 5, 15, 30),
		modaBoost("program", moda.Learner{Oracle: moda.BranchingProgram{}, MinLeaf: 5}, "1:64:log7", 4, 10, 25),
		{
			Name: "modaboost-neighbours", Model: new(moda.Model), ClassesOnly: true,
			At:      func(float64) rml.Learner { return moda.Learner{Oracle: moda.Neighbours{K: 20}, Rounds: 50} },
			Ladders: []Ladder{{"rounds", "1:128:log8", counts, counted(moda.Learner{Oracle: moda.Neighbours{K: 5}}.AtRounds)}},
		},
	}
}

// forests have one worker, since a comparison or a sweep already uses every core.
func forests(name string, extra bool) Learner {
	return Learner{
		Name: name, Model: new(forest.Model), Parameter: "least leaf", Values: []float64{10, 3, 1},
		At: func(leaf float64) rml.Learner { return forest.Learner{MinLeaf: leaf, Extra: extra, Workers: 1} },
		Ladders: []Ladder{{"trees", "1:128:log8", counts, func(v []float64, seed uint64) rml.Ladder {
			return forest.Learner{Extra: extra, Seed: seed, Workers: 1}.Sizes(integers(v)...)
		}}},
	}
}

// boostedTrees have one worker too.
func boostedTrees() Learner {
	l := gbdt.Learner{Workers: 1}
	return Learner{
		Name: "boosted-trees", Model: new(gbdt.Model), Parameter: "leaves", Values: []float64{3, 8, 31},
		At: func(leaves float64) rml.Learner { return gbdt.Learner{Leaves: int(leaves), Workers: 1} },
		Ladders: []Ladder{
			{"rounds", "1:256:log9", counts, counted(l.AtRounds)},
			{"leaves", "2:64:log6", leafCounts, counted(l.AtLeaves)},
		},
	}
}

// Network returns the small network of a comparison.
func Network() train.Learner {
	return train.Learner{Hidden: []int{16}, Epochs: 30, Rate: 0.02, Warmup: 2}
}

func network() Learner {
	swept := func(seed uint64) train.Learner { return train.Learner{Hidden: []int{32}, Seed: seed} }
	epochs := func(v []float64, seed uint64) rml.Ladder { return swept(seed).AtEpochs(integers(v)...) }
	widths := func(v []float64, seed uint64) rml.Ladder { return swept(seed).Widths(integers(v)...) }
	decay := func(v []float64, seed uint64) rml.Ladder { return swept(seed).Penalties(v...) }
	return Learner{
		Name: "network", Model: new(train.Model), At: func(float64) rml.Learner { return Network() },
		Ladders: []Ladder{
			{"epochs", "1:64:log7", counts, epochs},
			{"width", "1:64:log7", counts, widths},
			{"penalty", "0.01:100:log5", penalties, decay},
		},
	}
}

// modaBoost is compared as l, and swept with l's oracle and no other option.
func modaBoost(name string, l moda.Learner, steps string, rounds ...float64) Learner {
	return Learner{
		Name: "modaboost-" + name, Model: new(moda.Model), ClassesOnly: true, Parameter: "rounds", Values: rounds,
		At: func(rounds float64) rml.Learner {
			tuned := l
			tuned.Rounds = int(rounds)
			return tuned
		},
		Ladders: []Ladder{{"rounds", steps, counts, counted(moda.Learner{Oracle: l.Oracle}.AtRounds)}},
	}
}
