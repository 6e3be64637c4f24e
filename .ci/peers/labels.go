package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/synth"
)

type labelsCommand struct {
	Tables []string `default:"${labelled}" enum:"${labelled}" help:"Which of ${labelled}."`
	Seeds  int      `default:"3" help:"How many times each kind of error is planted."`
}

// labelled names the shipped tables whose label is a class.
const labelled = "breast-cancer,credit,digits,penguins,wine"

// noises are the kinds of planted error.
var noises = []struct {
	name string
	of   func(classes []string) synth.Noise
}{
	{"symmetric 10%", func([]string) synth.Noise { return synth.Symmetric{Rate: 0.1} }},
	{"symmetric 20%", func([]string) synth.Noise { return synth.Symmetric{Rate: 0.2} }},
	{"one-way 20%", oneWay},
}

// oneWay pairs off the classes, and gives a fifth of the first of each pair the second's label.
func oneWay(classes []string) synth.Noise {
	var noise synth.ClassConditional
	for i := 1; i < len(classes); i += 2 {
		noise = append(noise, synth.Confusion{From: classes[i-1], To: classes[i], Rate: 0.2})
	}
	return noise
}

// The finders are the audit, cleanlab with its best model, and cleanlab with all three.
const finders = 3

// A trial is one table with one planting of errors.
type trial struct {
	table, noise string
	seed         int
	// scores has each finder's average precision, and then each one's F1.
	scores [2 * finders]float64
}

// Run prints the scores by table, by kind of error and overall.
func (c labelsCommand) Run(ctx context.Context, b *bench) error {
	if c.Seeds < 2 {
		return errors.New("--seeds must be at least 2, to show a spread")
	}
	setting, err := b.describe(ctx)
	if err != nil {
		return err
	}
	tables := slices.Compact(slices.Sorted(slices.Values(c.Tables)))
	parts := make([][]trial, len(tables)*c.Seeds)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range parts {
		group.Go(func() (err error) {
			parts[i], err = b.trials(ctx, tables[i/c.Seeds], 1+i%c.Seeds)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	trials := slices.Concat(parts...)

	fmt.Printf("%s\n\nEach figure is the mean ± the standard deviation over %d seeds. AP is average precision.\n\n", setting, c.Seeds)
	fmt.Println("| | AP, audit | AP, cleanlab's best model | AP, its ensemble | F1, audit | F1, cleanlab's best model | F1, its ensemble |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, name := range tables {
		printScores(name, trials, func(t trial) bool { return t.table == name })
	}
	for _, noise := range noises {
		printScores(noise.name, trials, func(t trial) bool { return t.noise == noise.name })
	}
	printScores("**all**", trials, func(trial) bool { return true })
	return printLead(trials)
}

// trials plants each kind of error in a table, and sets every finder to look for them.
func (b *bench) trials(ctx context.Context, name string, seed int) ([]trial, error) {
	source, err := data.Find(name)
	if err != nil {
		return nil, err
	}
	clean, err := rml.FromFrame(source.Frame(), source.Label)
	if err != nil {
		return nil, err
	}
	trials, jobs, wrong := make([]trial, len(noises)), make([]job, len(noises)), make([][]bool, len(noises))
	for i, noise := range noises {
		trials[i] = trial{table: name, noise: noise.name, seed: seed}
		var d *rml.Dataset
		d, wrong[i], err = synth.Corrupt(clean, noise.of(clean.Schema().Classes), uint64(seed*len(noises)+i))
		if err != nil {
			return nil, err
		}
		report, err := audit.Run(ctx, d, audit.Options{Seed: uint64(seed)})
		if err != nil {
			return nil, err
		}
		suspicion, flags := suspects(report)
		if err := trials[i].score(0, suspicion, flags, wrong[i]); err != nil {
			return nil, err
		}
		jobs[i], err = writeMatrix(b.path(fmt.Sprint(name, seed, i)), d)
		if err != nil {
			return nil, err
		}
		jobs[i].Work = "labels"
	}
	results, err := b.peer(ctx, jobs...)
	if err != nil {
		return nil, err
	}
	for i, r := range results {
		found := slices.Collect(slices.Chunk(r.Answer, clean.Len()))
		if err := errors.Join(trials[i].score(1, found[0], found[1], wrong[i]), trials[i].score(2, found[2], found[3], wrong[i])); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(os.Stderr, "%s, seed %d: done\n", name, seed)
	return trials, nil
}

// suspects returns each row's suspicion, and 1 for each that is flagged.
func suspects(r *audit.Report) (suspicion, flags []float64) {
	for _, row := range r.Rows {
		suspicion = append(suspicion, row.Suspicion)
	}
	return suspicion, indicate(r.Rows, func(row audit.Row) bool { return row.Verdict == audit.Wrong })
}

func (t *trial) score(finder int, suspicion, flags []float64, wrong []bool) error {
	curve, err := rml.PrecisionRecall(suspicion, wrong)
	t.scores[finder], t.scores[finders+finder] = curve.Average, f1(flags, wrong)
	return err
}

// f1 is the harmonic mean of the flags' precision and recall.
func f1(flags []float64, wrong []bool) float64 {
	var caught, flagged, planted float64
	for i, flag := range flags {
		flagged += flag
		if wrong[i] {
			caught, planted = caught+flag, planted+1
		}
	}
	return 2 * caught / (flagged + planted)
}

// overSeeds averages a value within each seed, and returns the mean and spread of those.
func overSeeds(trials []trial, value func(trial) float64) (mean, sd float64) {
	var bySeed [][]float64
	for _, t := range trials {
		for len(bySeed) < t.seed {
			bySeed = append(bySeed, nil)
		}
		bySeed[t.seed-1] = append(bySeed[t.seed-1], value(t))
	}
	means := make([]float64, len(bySeed))
	for i, values := range bySeed {
		means[i] = stat.Mean(values, nil)
	}
	return stat.MeanStdDev(means, nil)
}

func printScores(name string, trials []trial, keep func(trial) bool) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !keep(t) })
	cells := []string{name}
	for column := range 2 * finders {
		mean, sd := overSeeds(trials, func(t trial) float64 { return t.scores[column] })
		cells = append(cells, fmt.Sprintf("%.3f ± %.3f", mean, sd))
	}
	fmt.Println("|", strings.Join(cells, " | "), "|")
}

// printLead prints how far the audit is ahead, trial by trial. It fails if it is behind.
func printLead(trials []trial) (err error) {
	cells := []string{"the audit's lead"}
	for column := range 2 * finders {
		ours := column - column%finders
		if column == ours {
			cells = append(cells, "")
			continue
		}
		mean, sd := overSeeds(trials, func(t trial) float64 { return t.scores[ours] - t.scores[column] })
		cells = append(cells, fmt.Sprintf("%+.3f ± %.3f", mean, sd))
		if mean < 0 {
			err = errors.New("the audit is behind cleanlab")
		}
	}
	fmt.Println("|", strings.Join(cells, " | "), "|")
	return err
}
