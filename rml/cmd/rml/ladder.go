package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// A ladderKind is a model, and one setting of it that can vary.
type ladderKind struct {
	model, setting string
	usual          string // the default steps
	domain
	needsClasses bool
	make         maker
}

// A maker returns a ladder with these rising values.
type maker func(values []float64, seed uint64) rml.Ladder

const (
	anyTask     = false
	classesOnly = true
)

// ladders lists a model's usual setting first.
var ladders = []ladderKind{
	{"tree", "depth", "1:12", depths, anyTask, ranged(tree.Depths)},
	{"forest", "trees", "1:128:log8", counts, anyTask, sizes(false)},
	{"extra-trees", "trees", "1:128:log8", counts, anyTask, sizes(true)},
	{"knn", "k", "1:128:log8", counts, anyTask, counted(knn.Ks)},
	{"ridge", "penalty", "0.01:10000:log13", penalties, anyTask, listed(linear.Ridge{}.Penalties)},
	{"ridge", "degree", "0:2", depths, anyTask, ranged(linear.Ridge{Penalty: 1}.Degrees)},
	{"logistic", "penalty", "0.01:10000:log13", positive, classesOnly, listed(linear.Logistic{}.Penalties)},
	{"logistic", "degree", "0:2", depths, classesOnly, ranged(linear.Logistic{}.Degrees)},
	{"svm", "cost", "0.01:100:log9", positive, classesOnly, listed(svm.Learner{}.Costs)},
	{"svm", "lambda", "1:100000:log11", positive, classesOnly, listed(svm.Learner{}.Lambdas)},
	{"nu-svm", "nu", "0.1:0.9:0.1", shares, classesOnly, listed(svm.Nu{Clamp: true}.Nus)},
	{"adaboost", "rounds", "1:256:log9", counts, classesOnly, counted(boost.AtRounds)},
	{"modaboost-linear", "rounds", "1:128:log8", counts, classesOnly, boosted(moda.Linear{})},
	{"modaboost-tree", "rounds", "1:64:log7", counts, classesOnly, boosted(moda.Tree{})},
	{"modaboost-alternating", "rounds", "1:64:log7", counts, classesOnly, boosted(moda.AlternatingTree{})},
	{"modaboost-program", "rounds", "1:64:log7", counts, classesOnly, boosted(moda.BranchingProgram{})},
	{"modaboost-neighbours", "rounds", "1:128:log8", counts, classesOnly, boosted(moda.Neighbours{K: 5})},
	{"network", "epochs", "1:64:log7", counts, anyTask, func(v []float64, seed uint64) rml.Ladder { return network(seed).AtEpochs(integers(v)...) }},
	{"network", "width", "1:64:log7", counts, anyTask, func(v []float64, seed uint64) rml.Ladder { return network(seed).Widths(integers(v)...) }},
	{"network", "penalty", "0.01:100:log5", penalties, anyTask, func(v []float64, seed uint64) rml.Ladder { return network(seed).Penalties(v...) }},
}

func network(seed uint64) train.Learner { return train.Learner{Hidden: []int{32}, Seed: seed} }

func sizes(extra bool) maker {
	return func(v []float64, seed uint64) rml.Ladder {
		return forest.Learner{Extra: extra, Seed: seed, Workers: 1}.Sizes(integers(v)...) // the sweep already uses every core
	}
}

func boosted(o moda.Oracle) maker { return counted(moda.Learner{Oracle: o}.AtRounds) }

func listed(ladder func(...float64) rml.Ladder) maker {
	return func(v []float64, _ uint64) rml.Ladder { return ladder(v...) }
}

func counted(ladder func(...int) rml.Ladder) maker {
	return func(v []float64, _ uint64) rml.Ladder { return ladder(integers(v)...) }
}

// ranged suits a ladder that takes every whole number between two.
func ranged(ladder func(first, last int) rml.Ladder) maker {
	return func(v []float64, _ uint64) rml.Ladder {
		full := ladder(int(v[0]), int(v[len(v)-1]))
		if len(full.Axis().Values) == len(v) {
			return full
		}
		return someSteps{full, v}
	}
}

func integers(values []float64) []int {
	n := make([]int, len(values))
	for i, v := range values {
		n[i] = int(v)
	}
	return n
}

// someSteps is a ladder of consecutive whole numbers, with only some of them.
type someSteps struct {
	full   rml.Ladder
	values []float64
}

func (l someSteps) Axis() rml.Axis {
	return rml.Axis{Name: l.full.Axis().Name, Values: slices.Clone(l.values)}
}

func (l someSteps) Fit(ctx context.Context, d *rml.Dataset) (rml.Staged, error) {
	staged, err := l.full.Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	models := make(rml.Stages, len(l.values))
	for step, v := range l.values {
		models[step] = staged.Model(int(v - l.values[0]))
	}
	return models, nil
}

func findLadder(model, setting string) (ladderKind, error) {
	var models, settings []string
	for _, k := range ladders {
		models = append(models, k.model)
		if !strings.EqualFold(k.model, model) {
			continue
		}
		if setting == "" || strings.EqualFold(k.setting, setting) {
			return k, nil
		}
		settings = append(settings, k.setting)
	}
	if settings != nil {
		return ladderKind{}, fmt.Errorf("--model %s cannot vary %q; use --vary %s", model, setting, strings.Join(settings, " or "))
	}
	return ladderKind{}, fmt.Errorf("there is no model %q; use one of %s", model, strings.Join(slices.Compact(models), ", "))
}

func ladderList() string {
	var rows [][]string
	for _, k := range ladders {
		row := []string{k.model, k.setting, k.usual}
		if k.needsClasses {
			row = append(row, "classes only")
		}
		rows = append(rows, row)
	}
	return columns(rows)
}
