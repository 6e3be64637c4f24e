package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
)

type sweepCommand struct {
	input
	Model         string  `default:"tree" help:"The model, from the list above."`
	Vary          string  `placeholder:"NAME" help:"The setting that the ladder varies. The default is the model's first."`
	Ladder        string  `placeholder:"STEPS" help:"Its values: 1,2,4, or 1:12, or 10:100:10 in steps of ten, or 0.01:100:log9 for nine in equal ratios."`
	Rows          string  `placeholder:"STEPS" help:"Vary the number of training rows instead, for a learning curve, as in 20:200:log6. Then --ladder takes one value."`
	TrainingError bool    `help:"Also score each model on its own training rows, which takes longer. It comes with --rows."`
	Replicates    int     `default:"200" help:"The number of training sets."`
	Fraction      float64 `default:"0.5" help:"The share of the rows in each. With --rows, the default rises as far as they need."`
	Loss          string  `enum:"squared,log,0-1" default:"squared" help:"The loss to decompose: squared or, for classes, log or 0-1."`
	Seed          uint64  `placeholder:"N" help:"Chooses the training sets."`
	Workers       uint16  `placeholder:"N" help:"The number of fits run at once. The default is one for each core."`
	outside
	sharded
}

func (*sweepCommand) Help() string {
	return `Fits a ladder of models to many random parts of the table, and scores each row with the models
that did not see it. Prints CSV with a line for each step, simplest first: complexity (the step's value),
error, bias, variance, and their standard errors.

Examples:

  rml sweep patients.csv --label outcome --model tree --ladder 1:12
  rml sweep houses.xlsx --label price --model ridge --ladder 0.01:1000:log11 --out curve.csv
  rml sweep patients.csv --label outcome --model tree --ladder 4 --rows 20:400:log6
  rml sweep houses.xlsx --label price --python xgboost.XGBRegressor --vary max_depth --ladder 1:6
  rml sweep patients.csv --label outcome --shard 0/4 --out 0-of-4.shard

Models, what they can vary, and the default ladders:

` + ladderList()
}

var losses = map[string]biasvar.Loss{"squared": biasvar.Squared, "log": biasvar.Log, "0-1": biasvar.ZeroOne}

// A sweep is the work of a sweepCommand, ready to start.
type sweep struct {
	data    *rml.Dataset
	ladder  rml.Ladder
	options biasvar.Options
}

func (c *sweepCommand) prepare(ctx context.Context, a *app) (s sweep, err error) {
	s.options = biasvar.Options{
		Loss: losses[c.Loss], Replicates: c.Replicates, Fraction: c.Fraction, Seed: c.Seed, Workers: int(c.Workers),
		TrainingError: c.TrainingError,
	}
	switch {
	case c.Replicates < 4:
		return s, fmt.Errorf("--replicates is %d, and a variance needs each row scored twice; use at least 4",
			c.Replicates)
	case !(c.Fraction > 0 && c.Fraction < 1):
		return s, fmt.Errorf("--fraction is %g; use a number between 0 and 1", c.Fraction)
	}
	makeLadder, err := c.ladder(a)
	if err != nil {
		return s, err
	}
	counts, err := c.rowCounts()
	if err != nil {
		return s, err
	}
	s.data, err = c.labelled(ctx, a)
	if err != nil {
		return s, err
	}
	s.ladder, err = makeLadder(s.data)
	if err != nil {
		return s, err
	}
	if schema := s.data.Schema(); schema.Task() == rml.Regression && s.options.Loss != biasvar.Squared {
		return s, needsClasses("--loss "+c.Loss, schema, "use squared loss")
	}
	if counts != nil {
		return s.overRows(counts)
	}
	return s, nil
}

func needsClasses(flag string, s rml.Schema, remedy string) error {
	return fmt.Errorf("%s needs classes, and the label %q is a number; %s, or pass --task classification",
		flag, s.Label, remedy)
}

// A ladderMaker is a ladder that waits for its table. So its flags are checked before any is read.
type ladderMaker func(*rml.Dataset) (rml.Ladder, error)

func (c *sweepCommand) ladder(a *app) (ladderMaker, error) {
	models, err := c.models(c.Seed)
	switch {
	case err != nil:
		return nil, err
	case c.Vary == "rows":
		return nil, errors.New("to vary the number of rows, give the numbers to --rows, as in --rows 20:200:log6")
	case models == nil:
		return c.builtinLadder(a)
	case len(models) > 1 || c.Model != "tree":
		return nil, errors.New("a sweep has one model; give one of --model, --python and --program, once")
	}
	values, err := outsideSteps(c.Vary, c.Ladder)
	ladder := models[0].Ladder(c.Vary, values...)
	if values == nil {
		ladder = rml.LadderOf("step", []float64{1}, func(float64) rml.Learner { return models[0].Learner })
	}
	return func(*rml.Dataset) (rml.Ladder, error) { return ladder, nil }, err
}

func (c *sweepCommand) builtinLadder(a *app) (ladderMaker, error) {
	kind, err := findLadder(c.Model, c.Vary)
	if err != nil {
		return nil, err
	}
	values, err := kind.steps(c.Ladder)
	return func(d *rml.Dataset) (rml.Ladder, error) {
		if kind.needsClasses && d.Schema().Task() == rml.Regression {
			return nil, needsClasses("--model "+c.Model, d.Schema(), "use another model")
		}
		if kind.model == "knn" && c.Ladder == "" {
			// The default ladder stops well short of the size of a training set.
			values = slices.DeleteFunc(values, func(k float64) bool {
				return k > max(1, c.Fraction*floats.Sum(d.Weights())/2)
			})
		}
		if c.Rows != "" && c.Ladder == "" {
			values = values[(len(values)-1)/2:][:1]
			a.say("note: the %s has %s = %g; to choose another, pass --ladder", kind.model, kind.Setting, values[0])
		}
		return kind.Make(values, c.Seed), nil
	}, err
}

// largeSweep is the rows × steps × outputs whose moments take 20 to 50 MB.
const largeSweep = 200_000

func (c *sweepCommand) Run(ctx context.Context, a *app) error {
	if err := c.check(a, c.files()...); err != nil {
		return err
	}
	s, err := c.prepare(ctx, a)
	if err != nil {
		return err
	}
	if s.data.Len()*len(s.ladder.Axis().Values)*s.data.Schema().Outputs() >= largeSweep {
		defer collectOften()()
	}
	if !c.whole() {
		part, err := biasvar.SweepShard(ctx, s.data, s.ladder, s.options, c.Shard)
		if err != nil {
			return err
		}
		return c.writePart(a, part)
	}
	r, err := biasvar.Sweep(ctx, s.data, s.ladder, s.options)
	if err != nil {
		return err
	}
	return c.reportSweep(ctx, a, r)
}

func (d *destination) reportSweep(ctx context.Context, a *app, r *biasvar.Result) error {
	c := r.Curve()
	column := func(name string, values []float64) series.Series { return series.New(values, series.Float, name) }
	df := dataframe.New(
		column("complexity", c.Axis.Values),
		column("error", c.Error), column("bias", c.Bias), column("variance", c.Variance),
		column("error_se", c.ErrorSE), column("bias_se", c.BiasSE), column("variance_se", c.VarianceSE))
	if c.TrainingError != nil {
		df = df.Mutate(column("training_error", c.TrainingError)).Mutate(column("training_error_se", c.TrainingErrorSE))
	}
	err := d.write(ctx, a, df, r)
	a.say("\n%s", describeSweep(r, c)) // even if the disk is full, so that the work is not lost
	if rare := r.RareClasses(); len(rare) > 0 {
		a.warn("these classes have too few rows to judge: %.40q (%d in all)", rare[:min(len(rare), 10)], len(rare))
	}
	return err
}

func describeSweep(r *biasvar.Result, c biasvar.Curve) string {
	balance := c.Balance()
	places := decimals(c.Error...)
	number := func(v float64) string { return fmt.Sprintf("%.*f", places, v) }
	rows := [][]string{{c.Axis.Name, "error", "±", "bias", "variance"}}
	if c.TrainingError != nil {
		rows[0] = append(rows[0], "training error")
	}
	for step, v := range c.Axis.Values {
		rows = append(rows, []string{
			fmt.Sprintf("%.4g", v), number(c.Error[step]), number(c.ErrorSE[step]),
			number(c.Bias[step]), number(c.Variance[step]),
		})
		if c.TrainingError != nil {
			rows[step+1] = append(rows[step+1], number(c.TrainingError[step]))
		}
		if step == balance.Minimum.Step {
			rows[step+1] = append(rows[step+1], "← least error")
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%v; %d replicates, %v.\n\n%s\n\n", r.Data(), r.Replicates(), c.Loss, columns(rows))
	fmt.Fprintf(&b, "Error is least at %s = %.4g.", c.Axis.Name, balance.Minimum.Value)
	if len(c.Error) > 1 && balance.Minimum.Status != biasvar.Interior {
		b.WriteString(" That is the end of the ladder, so a longer one may do better.")
	}
	if x := balance.Crossing; x.Status == biasvar.Interior {
		fmt.Fprintf(&b, "\nBias falls to the variance at %s = %.4g.", c.Axis.Name, x.Value)
	}
	b.WriteString("\nAny noise in the labels counts as bias.")
	return b.String()
}
