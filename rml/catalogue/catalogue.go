// Package catalogue lists the library's methods, ready for package compare. It is what
// the command rml compare runs.
//
// Each method has three settings to tune among, or one, so that none is favoured. The
// robust methods of Wu et al. are each one change to the same small network, which is
// listed too, so their gain over it can be read off.
package catalogue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// Methods returns every method that suits the task and the columns of a table. The first
// is "constant", which ignores the features: a method that cannot beat it learned nothing.
func Methods(s rml.Schema) []compare.Method {
	methods := slices.Concat(standard(s.Task()), networks(s))
	if s.Task() == rml.Classification {
		methods = slices.Concat(methods, machines(), boosters())
	}
	return methods
}

// Named returns the methods of [Methods] that have these names, in any case, each once.
func Named(s rml.Schema, names ...string) ([]compare.Method, error) {
	all := Methods(s)
	var chosen []compare.Method
	for _, name := range names {
		i := slices.IndexFunc(all, func(m compare.Method) bool { return strings.EqualFold(m.Name, strings.TrimSpace(name)) })
		if i < 0 {
			known := make([]string, len(all))
			for i, m := range all {
				known[i] = m.Name
			}
			return nil, fmt.Errorf("catalogue: no method called %q suits this %v; use any of %s", name, s.Task(), strings.Join(known, ", "))
		}
		if !slices.ContainsFunc(chosen, func(m compare.Method) bool { return m.Name == all[i].Name }) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}

func standard(task rml.Task) []compare.Method {
	woods := func(name string, extra bool) compare.Method {
		return compare.Tuned(name, "least leaf", []float64{10, 3, 1}, func(leaf float64) rml.Learner {
			return forest.Learner{MinLeaf: leaf, Extra: extra, Workers: 1} // the comparison already uses every core
		})
	}
	methods := []compare.Method{
		compare.Fixed("constant", constant{}),
		compare.Tuned("ridge", "penalty", []float64{100, 10, 0.1}, func(p float64) rml.Learner { return linear.Ridge{Penalty: p} }),
		compare.Tuned("knn", "k", []int{25, 9, 3}, func(k int) rml.Learner { return knn.Learner{K: k} }),
		compare.Tuned("tree", "depth", []int{3, 6, 12}, func(depth int) rml.Learner { return tree.Learner{MaxDepth: depth, MinLeaf: 2} }),
		woods("forest", false),
		woods("extra-trees", true),
	}
	if task == rml.Classification {
		methods = append(methods, compare.Tuned("logistic", "penalty", []float64{100, 10, 1}, func(p float64) rml.Learner { return linear.Logistic{Penalty: p} }))
	}
	return methods
}

// machines are those of Wu et al., Section 5.1.
func machines() []compare.Method {
	return []compare.Method{
		compare.Tuned("svm", "C", []float64{0.2, 1, 10}, func(c float64) rml.Learner { return svm.Learner{C: c} }),
		compare.Tuned("nu-svm", "ν", []float64{0.8, 0.5, 0.2}, func(nu float64) rml.Learner { return svm.Nu{Nu: nu, Clamp: true} }),
	}
}

// boosters are those of Wu et al., Section 5.5, and the five architectures of Mansour et al.
func boosters() []compare.Method {
	weak := tree.Learner{MaxDepth: 3}
	byRounds := func(name string, l moda.Learner, rounds ...int) compare.Method {
		return compare.Tuned("modaboost-"+name, "rounds", rounds, func(n int) rml.Learner {
			l.Rounds = n
			return l
		})
	}
	return []compare.Method{
		compare.Tuned("adaboost", "rounds", []int{5, 15, 50}, func(rounds int) rml.Learner {
			return boost.AdaBoost{Weak: weak, Rounds: rounds}
		}),
		compare.Tuned("capped-adaboost", "cap", []float64{1.5, 3, 10}, func(most float64) rml.Learner {
			return boost.AdaBoost{Weak: weak, Rounds: 30, Cap: most}
		}),
		compare.Tuned("soft-adaboost", "softness", []float64{1, 0.2, 0.04}, func(c float64) rml.Learner {
			return boost.AdaBoost{Weak: weak, Rounds: 30, Softness: c, Cumulative: true}
		}),
		byRounds("linear", moda.Learner{Oracle: moda.Linear{}}, 5, 15, 50),
		byRounds("tree", moda.Learner{Oracle: moda.Tree{}, MinLeaf: 5}, 4, 10, 25),
		byRounds("alternating", moda.Learner{Shrinkage: 0.3, MinLeaf: 5}, 5, 15, 30),
		byRounds("program", moda.Learner{Oracle: moda.BranchingProgram{}, MinLeaf: 5}, 4, 10, 25),
		compare.Fixed("modaboost-neighbours", moda.Learner{Oracle: moda.Neighbours{K: 20}, Rounds: 50}),
	}
}
