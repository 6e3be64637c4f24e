package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/table"
)

type realCommand struct {
	Folder string `arg:"" type:"existingdir" help:"Holds NAME.csv with a column label, and truth/NAME.csv with a column truth."`
	Seed   uint64 `help:"Seeds the audit, and so chooses its random sample."`
}

// The person whom the benchmark plays checks a sample, or else some batches of suspects.
const (
	sampleRows = 100
	batches    = 3
	batchShare = 0.05 // of the rows
)

// A pair is the audit's figure and cleanlab's.
type pair struct{ ours, theirs float64 }

func (p pair) String() string { return fmt.Sprintf("%.3f (%.3f)", p.ours, p.theirs) }

// A realTrial is one table with real errors.
type realTrial struct {
	share          float64 // of the labels that are wrong
	blind, sampled audit.Range
	// scores are the average precision, F1, F1 on the rows left after the sample, and the share of
	// the reviewed rows that are wrong.
	scores [4]pair
}

// Run prints the scores on each table, and their means.
func (c realCommand) Run(ctx context.Context, b *bench) error {
	files, err := os.ReadDir(c.Folder)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(f os.DirEntry) bool { return filepath.Ext(f.Name()) != ".csv" })
	if len(files) == 0 {
		return fmt.Errorf("%q has no NAME.csv; see docs/performance.md for its layout", c.Folder)
	}
	setting, err := b.describe(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("%s\n\nIn brackets is the better of cleanlab's best model and its ensemble.\n\n", setting)
	fmt.Printf("| | Wrong | Range | After %d checks | AP | F1 | F1 after the checks | Wrong among %.0f%% reviewed |\n",
		sampleRows, 100*batches*batchShare)
	fmt.Println("|---|---|---|---|---|---|---|---|")
	var trials []realTrial
	var consensuses []string
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".csv")
		t, err := readWithTruth(ctx, c.Folder, file.Name())
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if !slices.Contains(t.Names(), "label") {
			line, err := b.consensus(ctx, t, c.Seed)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			consensuses = append(consensuses, "\n"+name+": "+line+"\n")
			continue
		}
		trial, err := b.realTrial(ctx, t, c.Seed)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Printf("| %s | %.1f%% | %v | %v | %s |\n",
			name, 100*trial.share, trial.blind, trial.sampled, joined(trial.scores))
		trials = append(trials, trial)
	}
	err = printMeans(trials)
	fmt.Print(strings.Join(consensuses, ""))
	return err
}

func joined(scores [4]pair) string {
	return fmt.Sprintf("%v | %v | %v | %v", scores[0], scores[1], scores[2], scores[3])
}

// printMeans fails if the audit's ranking is behind.
func printMeans(trials []realTrial) error {
	if trials == nil {
		return nil
	}
	var means [4]pair
	var blind, sampled int
	n := float64(len(trials))
	for _, t := range trials {
		for k, score := range t.scores {
			means[k].ours += score.ours / n
			means[k].theirs += score.theirs / n
		}
		if t.blind.Low <= t.share && t.share <= t.blind.High {
			blind++
		}
		if t.sampled.Low <= t.share && t.share <= t.sampled.High {
			sampled++
		}
	}
	fmt.Printf("| **all %d** | | holds in %d | holds in %d | %s |\n", len(trials), blind, sampled, joined(means))
	if means[0].ours < means[0].theirs {
		return errors.New("the audit is behind cleanlab")
	}
	return nil
}

// readWithTruth returns a table with the true label of every row as its verified one.
func readWithTruth(ctx context.Context, folder, name string) (*table.Table, error) {
	t, errTable := table.Read(ctx, filepath.Join(folder, name), table.Options{AllRows: true})
	truth, errTruth := table.Read(ctx, filepath.Join(folder, "truth", name), table.Options{Header: 1, AllRows: true})
	if err := cmp.Or(errTable, errTruth); err != nil {
		return nil, err
	}
	labels, err := truth.Text("truth")
	if err != nil {
		return nil, err
	}
	if len(labels) != t.Len() {
		return nil, fmt.Errorf("it has %d rows and %d true labels; give one for each, in order", t.Len(), len(labels))
	}
	return t.With(dataframe.New(series.New(labels, series.String, table.VerifiedColumn)))
}

// A checker is a person who can verify any row of a table.
type checker struct {
	*table.Data
	seed uint64
}

// audit returns the report once some rows have been checked.
func (c checker) audit(ctx context.Context, checked []int) (*audit.Report, error) {
	o := audit.Options{Seed: c.seed}
	if len(checked) > 0 {
		o.Verified, _ = c.Verified.Subset(checked) // it has every row
	}
	return audit.Run(ctx, c.Labelled, o)
}

// review returns the rows that are checked, if the audit is run again after each batch.
func (c checker) review(ctx context.Context, r *audit.Report) (checked []int, err error) {
	size := max(1, int(math.Round(batchShare*float64(c.Labelled.Len()))))
	for range batches - 1 {
		checked = append(checked, firstIDs(r.ToReview(), size)...)
		r, err = c.audit(ctx, checked)
		if err != nil {
			return nil, err
		}
	}
	return append(checked, firstIDs(r.ToReview(), size)...), nil
}

func firstIDs(rows []audit.Row, n int) (ids []int) {
	for _, row := range rows[:min(n, len(rows))] {
		ids = append(ids, row.ID)
	}
	return ids
}

func pick[T any](values []T, rows []int) (some []T) {
	for _, i := range rows {
		some = append(some, values[i])
	}
	return some
}

func (b *bench) realTrial(ctx context.Context, t *table.Table, seed uint64) (trial realTrial, err error) {
	d, err := t.Dataset("label", table.Roles{Task: rml.Classification})
	if err != nil {
		return trial, err
	}
	n := t.Len()
	if d.Labelled.Len() < n || d.Verified.Len() < n || n <= sampleRows {
		return trial, fmt.Errorf("it needs over %d rows, each with a label and a true label", sampleRows)
	}
	wrong := make([]bool, n)
	for i := range wrong {
		wrong[i] = d.Labelled.Label(i) != d.Verified.Label(i)
	}
	shareWrong := func(rows []int) float64 {
		return stat.Mean(indicate(rows, func(i int) bool { return wrong[i] }), nil)
	}

	person := checker{d, seed}
	blind, err := person.audit(ctx, nil)
	if err != nil {
		return trial, err
	}
	sample := firstIDs(blind.ToSample(), sampleRows)
	sampled, errSample := person.audit(ctx, sample)
	reviewed, errReview := person.review(ctx, blind)
	found, errPeer := b.cleanlab(ctx, d.Labelled)
	if err := cmp.Or(errSample, errReview, errPeer); err != nil {
		return trial, err
	}
	all := firstIDs(blind.Rows, n)
	trial = realTrial{share: shareWrong(all), blind: blind.Range, sampled: sampled.Range}
	rest := firstIDs(sampled.ToSample(), n)
	score := func(suspicion, flags, later []float64, checked []int) ([4]float64, error) {
		curve, err := rml.PrecisionRecall(suspicion, wrong)
		laterF1 := f1(pick(later, rest), pick(wrong, rest))
		return [4]float64{curve.Average, f1(flags, wrong), laterF1, shareWrong(checked)}, err
	}
	suspicion, flags := suspects(blind)
	_, later := suspects(sampled)
	ours, err := score(suspicion, flags, later, reviewed)
	for setUp := range slices.Chunk(found, 2) {
		order := slices.Clone(all)
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(setUp[0][j], setUp[0][i]) })
		theirs, failure := score(setUp[0], setUp[1], setUp[1], order[:len(reviewed)])
		err = cmp.Or(err, failure)
		for k := range trial.scores {
			trial.scores[k] = pair{ours[k], max(trial.scores[k].theirs, theirs[k])}
		}
	}
	return trial, err
}

// cleanlab returns the suspicions and flags of its best model, and then those of its ensemble.
func (b *bench) cleanlab(ctx context.Context, d *rml.Dataset) ([][]float64, error) {
	j, err := writeMatrix(b.path("real"), d)
	if err != nil {
		return nil, err
	}
	j.Work = "labels"
	results, err := b.peer(ctx, j)
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(results[0].Answer, d.Len())), nil
}
