package basemodel

import (
	"context"
	"encoding"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// ForBlend returns the base models of a blend. They are those of [For], with two smooth ones that
// wrong labels disturb less. On a long table they learn from more rows, since a blend is judged by
// its accuracy and an audit only has to rank.
func ForBlend(t *Table) []Model {
	const (
		linearRows  = 30_000
		boosterRows = 200_000
	)
	models := slices.DeleteFunc(For(t), func(m Model) bool { return m.Name == boosterName })
	for i, m := range models {
		if c, ok := m.family.(crossValidated); ok {
			c.rows = linearRows
			models[i].family = c
		}
	}
	s := t.data.Schema()
	short := t.data.Len() <= Large
	if s.Outputs() <= 2 || t.width()*s.Outputs() <= boostedWidth {
		trees := crossValidated{longBooster(t), given, 3, boosterRows}
		if short {
			trees = crossValidated{booster(s.Task(), 50), given, 5, boosterRows}
		}
		models = append(models, Model{boosterName, trees})
	}
	if short {
		models = append(models,
			Forest("smooth extra trees", forest.Learner{Trees: 100, MinLeaf: 4, Extra: true}),
			Model{"smooth kernel", kernel{gamma: 0.5, penalty: 4, cell: 1250}})
	}
	return models
}

// longBooster is the booster for a long table, where it is often the best of the base models.
func longBooster(t *Table) gbdt.Learner {
	const (
		mostRounds, leastRounds = 400, 50
		trees                   = 1000 // over all the classes, so that predicting stays quick
		travel                  = 20.0 // the least product of rounds and rate
		leastGroups             = 100  // for a tenth of them to tell when to stop
	)
	rounds := max(leastRounds, min(trees/t.data.Schema().Outputs(), mostRounds))
	l := gbdt.Learner{
		Rounds: rounds, Rate: max(0.1, travel/float64(rounds)), Penalty: 10, FeatureFraction: 0.7, Workers: t.Workers,
	}
	if t.data.GroupCount() >= leastGroups {
		l.Validation = 0.1
	}
	return l
}

// Soften returns the table with a chance of each class in place of each row's label. Only [Fit]
// heeds them all.
func (t *Table) Soften(chances *mat.Dense) *Table {
	softened := *t
	softened.soft = chances
	return &softened
}

func (t *Table) labelledRows() []int {
	return slices.DeleteFunc(ints.UpTo(t.data.Len()), func(row int) bool { return !t.labelled(row) })
}

// training returns at most so many labelled rows, in a form. A row with a soft label becomes a
// group of copies, one for each likely class and weighted by its chance.
func (t *Table) training(f form, most int) (*rml.Dataset, error) {
	const likely = 0.08 // less likely classes would add many rows, and little weight
	d, err := t.in(f)
	if err != nil {
		return nil, err
	}
	rows := ints.Spread(t.labelledRows(), most)
	if t.soft == nil {
		return d.Subset(rows)
	}
	var copies []int
	var labels, weights []float64
	for _, row := range rows {
		chances := t.soft.RawRowView(row)
		least := min(likely, floats.Max(chances))
		for class, chance := range chances {
			if chance >= least {
				copies = append(copies, row)
				labels = append(labels, float64(class))
				weights = append(weights, chance)
			}
		}
	}
	if d.Groups() == nil {
		d, err = d.WithGroups(ints.UpTo(d.Len()))
	}
	if err == nil {
		d, err = d.Subset(copies)
	}
	if err == nil {
		d, err = d.WithLabels(labels)
	}
	if err != nil {
		return nil, err
	}
	return d.WithWeights(weights)
}

// A storable is a model that can be saved.
type storable interface {
	rml.Model
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// A learned is a learner's model of one form of the table.
type learned struct {
	storable
	form form
}

func learn(ctx context.Context, l rml.Learner, t *Table, f form, rows int) (member, error) {
	d, err := t.training(f, rows)
	if err != nil {
		return nil, err
	}
	m, err := l.Fit(ctx, d)
	if err != nil {
		return nil, err
	}
	return learned{m.(storable), f}, nil
}

func (m learned) reads() form { return m.form }

func (m learned) predict(ctx context.Context, t *Table) (*mat.Dense, error) {
	d, err := t.in(m.form)
	if err != nil {
		return nil, err
	}
	p, err := m.Predict(ctx, d)
	if err != nil {
		return nil, err
	}
	return p.Values, nil
}

func (f crossValidated) refit(ctx context.Context, t *Table, _ uint64) (member, error) {
	return learn(ctx, f.learner, t, f.form, f.rows)
}

// refit grows a third of the trees, which is about as many as predicted each row out of bag.
func (b bagged) refit(ctx context.Context, t *Table, seed uint64) (member, error) {
	const leastTrees = 15
	l := b.on(t, seed)
	l.Trees = max(l.Trees/3, leastTrees)
	if l.Extra && t.data.Len() <= treeRows {
		l.Fraction = 1
	}
	return learn(ctx, l, t, given, t.data.Len())
}
