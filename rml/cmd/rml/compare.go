package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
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
	sources
	Noise     []float64 `placeholder:"RATE" help:"Damage this share of the training labels, such as 0.2, or 0,0.2,0.4 for each in turn. The default is none."`
	NoiseKind string    `enum:",symmetric,pair-flip,asymmetric,instance,imbalance,outliers" default:"" placeholder:"KIND" help:"For classes: symmetric (the default), pair-flip, asymmetric, instance or imbalance. For numbers: outliers."`
	Methods   []string  `placeholder:"NAME" help:"Run only these methods."`
	measure
	Splits  uint16  `placeholder:"N" help:"The number of splits into training and test rows. The default is 10, or 5 above 2,000 rows or with --time."`
	Rows    *uint32 `placeholder:"N" help:"Use a random sample of at most this many rows, or all of them for 0. The default is 5,000."`
	Seed    uint64  `placeholder:"N" help:"Chooses the splits and the noise."`
	Store   string  `placeholder:"DIR" help:"Keep each fit's scores in this folder, so that a run can resume or grow."`
	Workers uint16  `placeholder:"N" help:"The number of fits run at once. The default is one for each core."`
	outside
	Vary   string `placeholder:"NAME" help:"A parameter to tune, in the models of --python and --program."`
	Ladder string `placeholder:"STEPS" help:"Its values, written as for rml sweep."`
	sharded
	grids
}

func (*compareCommand) Help() string {
	return `Tunes every method that suits the table, and tests it on rows that it has not seen, over several
splits. Noise is added only to the rows that it learns from. Prints the methods, best first, and says
which are clearly behind the leader. Given several tables, it also ranks the methods across them.

Examples:

  rml compare patients.csv --label outcome
  rml compare patients.csv --label outcome --noise 0,0.2,0.4 --out ranking.csv
  rml compare patients.csv --label outcome --python sklearn.svm.SVC --vary C --ladder 0.1,1,10
  rml compare houses.xlsx --label price --methods ridge,forest,huber --rows 0
  rml compare sales.csv --label sold --time date
  rml compare noisy.csv --label outcome --test checked.csv --metric f1 --positive relapse
  rml compare a.csv b.csv c.csv --label class --noise 0.2 --grid results.tex

Methods for classes: ` + methodNames(rml.Schema{Classes: []string{"a", "b"}, Features: []rml.Feature{{}}}) + `.

Methods for numbers: ` + methodNames(rml.Schema{Features: []rml.Feature{{}}}) + `.

Oracles are told the noise that was planted, and run only if --methods names them: clean-oracle,
co-teaching-oracle and, for classes, forward-oracle and backward-oracle.`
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
			"auc": compare.AUC, "log-loss": compare.LogLoss, "calibration-error": compare.CalibrationError,
			"f1": compare.F1, "precision": compare.Precision, "recall": compare.Recall,
			"average-precision": compare.AveragePrecision,
		},
		rml.Regression: {
			"": compare.AbsoluteError, "absolute-error": compare.AbsoluteError,
			"squared-error": compare.SquaredError, "r2": compare.R2,
		},
	}
)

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
	w.tables, err = c.tables(ctx, a)
	if err != nil {
		return w, err
	}
	w.options, err = c.options(w.tables[0].Data.Schema())
	if err != nil {
		return w, err
	}
	w.methods, err = c.builtIn(w.tables)
	if err != nil {
		return w, err
	}
	w.methods = append(own, w.methods...) // first, so that one which cannot start is found at once
	w.options.Splits = cmp.Or(int(c.Splits), usualSplits(w.tables))
	for _, t := range w.tables {
		if s := t.Data.Schema(); c.Positive == "" && len(s.Classes) == 2 && slices.Contains(oneSided, c.Metric) {
			a.say("note: in %q the positive class is %q; for the other, pass --positive %s",
				t.Name, s.Classes[1], shellQuote(s.Classes[0]))
		}
	}
	return w, nil
}

// usualSplits returns the fewest splits that suit any of the tables.
func usualSplits(tables []compare.Table) int {
	const (
		periods      = 5 // as in package compare
		timesToLearn = 2 // one to train on and one to tune on
	)
	splits := math.MaxInt
	for _, t := range tables {
		splits = min(splits, catalogue.Splits(t.Data.Len()))
		if times := slices.Compact(slices.Sorted(slices.Values(t.Data.Times()))); len(times) > 0 {
			splits = min(splits, periods, max(1, len(times)-timesToLearn))
		}
	}
	return splits
}

// oneSided has the metrics whose value depends on which of two classes is positive.
var oneSided = []string{"f1", "precision", "recall", "average-precision"}

// builtIn returns the methods that --methods names, or else those that suit every table.
func (c *compareCommand) builtIn(tables []compare.Table) (methods []compare.Method, err error) {
	methods = catalogue.Methods(tables[0].Data.Schema())
	for _, t := range tables {
		if len(c.Methods) > 0 {
			methods, err = catalogue.Named(t.Data.Schema(), c.Methods...)
			if err != nil {
				return nil, err
			}
			continue
		}
		suited := catalogue.Methods(t.Data.Schema())
		methods = slices.DeleteFunc(methods, func(m compare.Method) bool {
			return !slices.ContainsFunc(suited, func(other compare.Method) bool { return other.Name == m.Name })
		})
	}
	return methods, nil
}

// measure holds the flags that choose a metric.
type measure struct {
	Metric   string `enum:",accuracy,balanced-accuracy,f1,precision,recall,auc,average-precision,log-loss,calibration-error,absolute-error,squared-error,r2" default:"" placeholder:"NAME" help:"For classes: accuracy (the default), balanced-accuracy, f1, precision, recall, auc, average-precision, log-loss or calibration-error. For numbers: absolute-error (the default), squared-error or r2."`
	Positive string `placeholder:"CLASS" help:"Give the metric of this class against the rest. The default is the second of two classes, or the mean over more."`
}

func (m measure) metric(s rml.Schema) (compare.Metric, error) {
	metric, ok := measures[s.Task()][m.Metric]
	if !ok {
		return metric, unsuited(s, "--metric", m.Metric)
	}
	if m.Positive != "" {
		metric = metric.Of(m.Positive)
	}
	return metric, nil
}

func unsuited(s rml.Schema, flag, value string) error {
	return fmt.Errorf("%s %s does not suit %v, which is the task for the label %q; choose another, or set --task",
		flag, value, s.Task(), s.Label)
}

func (c *compareCommand) options(s rml.Schema) (compare.Options, error) {
	o := compare.Options{Seed: c.Seed, Store: c.Store, Workers: int(c.Workers)}
	noise, ok := noises[s.Task()][c.NoiseKind]
	if !ok {
		return o, unsuited(s, "--noise-kind", c.NoiseKind)
	}
	chosen := c.measure
	if c.Metric == "" && c.NoiseKind == "imbalance" {
		chosen.Metric = "balanced-accuracy" // plain accuracy would reward ignoring the thinned classes
	}
	metric, err := chosen.metric(s)
	if err != nil {
		return o, err
	}
	o.Metrics = []compare.Metric{metric}
	if len(c.Noise) > 0 {
		o.Noises = []compare.Noise{noise(c.Noise...)}
	}
	return o, nil
}

func (c *compareCommand) Run(ctx context.Context, a *app) error {
	if !c.whole() && c.Grid != nil {
		return errors.New("a shard is not a whole result; give --grid to rml merge")
	}
	if err := cmp.Or(c.check(a, c.inputs()...), c.checkGrids(&c.destination, c.inputs())); err != nil {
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
	return errors.Join(c.reportRanking(ctx, a, r), c.writeGrids(r))
}
