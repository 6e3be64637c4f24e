package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/catalogue"
	"github.com/rml-notebooks/robustml/rml/compare"
)

// usualRows is the most rows on which to compare every method, unless there is time to
// spare. The cost of the SVMs and of neighbours grows as the square of the rows.
const usualRows = 5000

type compareCommand struct {
	input
	Noise     []float64 `placeholder:"RATE" help:"Damage this share of the training labels, such as 0.2, or 0,0.2,0.4 for each in turn. The default is none."`
	NoiseKind string    `enum:",symmetric,pair-flip,asymmetric,instance,imbalance,outliers" default:"" placeholder:"KIND" help:"For classes: symmetric (the default), pair-flip, asymmetric, instance or imbalance. For numbers: outliers."`
	Methods   []string  `placeholder:"NAME" help:"Run only these methods."`
	Metric    string    `enum:",accuracy,balanced-accuracy,auc,log-loss,absolute-error,squared-error,r2" default:"" placeholder:"NAME" help:"For classes: accuracy (the default), balanced-accuracy, auc or log-loss. For numbers: absolute-error (the default), squared-error or r2."`
	Splits    uint16    `placeholder:"N" help:"The number of splits into training and test rows. The default is 10, or 5 above 2,000 rows."`
	Rows      *uint32   `placeholder:"N" help:"Use a random sample of at most this many rows, or all of them for 0. The default is 5,000."`
	Seed      uint64    `placeholder:"N" help:"Chooses the splits and the noise."`
	Store     string    `placeholder:"DIR" help:"Keep each fit's scores in this folder, so that a run can resume or grow."`
	Workers   uint16    `placeholder:"N" help:"The number of fits run at once. The default is one for each core."`
	outside
	Vary   string `placeholder:"NAME" help:"A parameter to tune, in the models of --python and --program."`
	Ladder string `placeholder:"STEPS" help:"Its values, written as for rml sweep."`
	sharded
}

func (*compareCommand) Help() string {
	return `Tunes every method that suits the table, and tests it on rows that it has not seen, over several
splits. Noise is added only to the rows that it learns from. Prints the methods, best first, and says
which are clearly behind the leader.

Examples:

  rml compare patients.csv --label outcome
  rml compare patients.csv --label outcome --noise 0,0.2,0.4 --out ranking.csv
  rml compare patients.csv --label outcome --python sklearn.svm.SVC --vary C --ladder 0.1,1,10
  rml compare houses.xlsx --label price --methods ridge,forest,huber --rows 0

Methods for classes: ` + methodNames(rml.Schema{Classes: []string{"a", "b"}, Features: []rml.Feature{{}}}) + `.

Methods for numbers: ` + methodNames(rml.Schema{Features: []rml.Feature{{}}}) + `.`
}

func methodNames(s rml.Schema) string {
	var names []string
	for _, m := range catalogue.Methods(s) {
		names = append(names, m.Name)
	}
	return strings.Join(names, ", ")
}

// These are by task, and then by the value of the flag. The default is under "".
var (
	noises = map[rml.Task]map[string]func(rates ...float64) compare.Noise{
		rml.Classification: {
			"": compare.Symmetric, "symmetric": compare.Symmetric, "asymmetric": compare.Asymmetric,
			"pair-flip": compare.PairFlip, "instance": compare.InstanceDependent, "imbalance": compare.Imbalance,
		},
		rml.Regression: {"": compare.Outliers, "outliers": compare.Outliers},
	}
	measures = map[rml.Task]map[string]compare.Metric{
		rml.Classification: {
			"": compare.Accuracy, "accuracy": compare.Accuracy, "balanced-accuracy": compare.BalancedAccuracy,
			"auc": compare.AUC, "log-loss": compare.LogLoss,
		},
		rml.Regression: {
			"": compare.AbsoluteError, "absolute-error": compare.AbsoluteError,
			"squared-error": compare.SquaredError, "r2": compare.R2,
		},
	}
)

// leastGroups leaves one to test on, one to tune on, and two to learn from.
const leastGroups = 4

// A comparison is the work of a compareCommand, ready to start.
type comparison struct {
	tables  []compare.Table
	methods []compare.Method
	options compare.Options
}

func (c *compareCommand) prepare(ctx context.Context, a *app) (w comparison, err error) {
	for _, rate := range c.Noise {
		if !(rate >= 0 && rate < 1) {
			return w, fmt.Errorf("--noise is %g; use a share of 0 or more and less than 1, such as 0.2 for 20%%", rate)
		}
	}
	if c.NoiseKind != "" && len(c.Noise) == 0 {
		return w, errors.New("--noise-kind needs a rate; add one, as in --noise 0.2")
	}
	own, err := c.outsideMethods()
	if err != nil {
		return w, err
	}
	if own != nil && c.Store != "" {
		a.say("note: --store keeps no fit of --python or --program, since it cannot tell when one is stale")
	}
	d, err := c.labelled(ctx, a)
	if err != nil {
		return w, err
	}
	w.options, err = c.options(d.Schema())
	if err != nil {
		return w, err
	}
	w.methods = catalogue.Methods(d.Schema())
	if len(c.Methods) > 0 {
		w.methods, err = catalogue.Named(d.Schema(), c.Methods...)
		if err != nil {
			return w, err
		}
	}
	w.methods = append(own, w.methods...) // first, so that one which cannot start is found at once
	if n := d.GroupCount(); n < leastGroups {
		return w, fmt.Errorf("%d independent rows or groups are too few to train, tune and test on; "+
			"give at least %d, or a finer --group", n, leastGroups)
	}
	rows := usualRows
	if c.Rows != nil {
		rows = cmp.Or(int(*c.Rows), d.Len())
	}
	if all := d.Len(); rows < all {
		d, err = catalogue.Sample(d, rows, c.Seed)
		if err != nil {
			return w, err
		}
		a.say("note: to save time, the methods are compared on a random %d of the %d rows; "+
			"to use them all, pass --rows 0, and perhaps fewer --methods", d.Len(), all)
	}
	w.options.Splits = cmp.Or(int(c.Splits), catalogue.Splits(d.Len()))
	// Shards may read copies of the file under different names, so it is named for its label.
	w.tables = []compare.Table{{Name: d.Schema().Label, Data: d}}
	return w, nil
}

func (c *compareCommand) options(s rml.Schema) (compare.Options, error) {
	o := compare.Options{Seed: c.Seed, Store: c.Store, Workers: int(c.Workers)}
	unsuited := func(flag, value string) error {
		return fmt.Errorf("%s %s does not suit %v, which is the task for the label %q; choose another, or set --task",
			flag, value, s.Task(), s.Label)
	}
	noise, ok := noises[s.Task()][c.NoiseKind]
	if !ok {
		return o, unsuited("--noise-kind", c.NoiseKind)
	}
	metric, ok := measures[s.Task()][c.Metric]
	if !ok {
		return o, unsuited("--metric", c.Metric)
	}
	if c.Metric == "auc" && len(s.Classes) > 2 {
		return o, fmt.Errorf("--metric auc needs two classes, and %q has %d; use balanced-accuracy or log-loss",
			s.Label, len(s.Classes))
	}
	if c.Metric == "" && c.NoiseKind == "imbalance" {
		metric = compare.BalancedAccuracy // plain accuracy would reward ignoring the thinned classes
	}
	o.Metrics = []compare.Metric{metric}
	if len(c.Noise) > 0 {
		o.Noises = []compare.Noise{noise(c.Noise...)}
	}
	return o, nil
}

func (c *compareCommand) Run(ctx context.Context, a *app) error {
	if err := c.check(a, c.files()...); err != nil {
		return err
	}
	w, err := c.prepare(ctx, a)
	if err != nil {
		return err
	}
	if !c.whole() {
		part, err := compare.RunShard(ctx, w.tables, w.methods, w.options, c.Shard)
		if err != nil {
			return err
		}
		return c.writePart(a, part)
	}
	r, err := compare.Run(ctx, w.tables, w.methods, w.options)
	if err != nil {
		return err
	}
	return c.reportRanking(ctx, a, r)
}
