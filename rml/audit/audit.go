package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit/internal/review"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// Limits on a table. One beyond them is refused at once.
const (
	// minRows is the fewest labelled rows.
	minRows = 5
	// maxCells bounds the number of rows times the number of classes.
	maxCells = 1 << 25
)

// Options control an audit. The zero value works.
type Options struct {
	// Unlabelled has more rows of the same source, for which labels are suggested. Any
	// labels of its own are not read.
	Unlabelled *rml.Dataset
	// Predictions are those of your own model, which then takes the place of the built-in
	// base models. They must be out of sample, as from cross-validation. There is one for
	// each labelled row, and then one for each row of Unlabelled.
	Predictions *rml.Predictions
	// Verified has the rows that somebody has checked, each with its true label. They are of
	// the same source, and are matched by ID. Classes are matched by name, and may be new.
	Verified *rml.Dataset
	// Sample has all the labelled rows, in the random order of an earlier audit. It is needed only
	// if the source has since been sorted or has lost rows, so that Seed gives another order.
	Sample *rml.Dataset
	// SplitDuplicates takes rows with equal or nearly equal features as unrelated, so that
	// they may judge each other.
	SplitDuplicates bool
	// Seed fixes every random choice.
	Seed uint64
}

// Run audits the labels of d. No row is judged by a model that saw a row of its group,
// or a duplicate of it; see [rml.Dataset.GroupDuplicates]. If d has no groups, near-copies
// count as duplicates. Weights are refused, since every row is judged once. So is a table
// whose audit cannot fit in memory.
func Run(ctx context.Context, d *rml.Dataset, o Options) (*Report, error) {
	if err := check(d, o); err != nil {
		return nil, err
	}
	workers, err := reserve(d.Schema(), d.Len()+o.Unlabelled.Len())
	if err != nil {
		return nil, err
	}
	r := &Report{data: d, classes: slices.Clone(d.Schema().Classes)}
	if !o.SplitDuplicates {
		r.data = d.GroupDuplicates()
	}
	if r.data.GroupCount() == 1 {
		return nil, errors.New("audit: the rows are all duplicates or of one group, so none is left to judge them " +
			"by; add features, or group by another column")
	}
	if err := r.join(o.Unlabelled); err != nil {
		return nil, err
	}
	if o.Predictions != nil {
		if err := o.Predictions.Check(r.all); err != nil {
			return nil, fmt.Errorf("audit: the predictions given: %w", err)
		}
	}
	truths, err := r.readVerified(o.Verified)
	if err := cmp.Or(err, r.orderSample(o)); err != nil {
		return nil, err
	}
	r.noteDuplicates(d)
	if d.Groups() == nil && !o.SplitDuplicates && o.Predictions == nil {
		if err := r.groupNearCopies(ctx); err != nil {
			return nil, err
		}
	}
	r.table.Workers = workers
	if d.Schema().Task() == rml.Classification {
		err = r.auditClasses(ctx, o, truths)
	} else {
		err = r.auditNumbers(ctx, o, truths)
	}
	if err == nil {
		err = r.measureDifficulty(ctx, o.Seed)
	}
	if err != nil {
		return nil, err
	}
	r.findOddities()
	if n := r.data.GroupCount(); n < 50 {
		r.notef("There are only %d independent rows or groups, so every figure is rough.", n)
	}
	return r, nil
}

func check(d *rml.Dataset, o Options) error {
	if _, err := d.Training(); err != nil {
		return err
	}
	s := d.Schema()
	labels := d.Labels()
	rows := d.Len() + o.Unlabelled.Len()
	switch {
	case d.Len() < minRows:
		return fmt.Errorf("audit: %d labelled rows are too few to judge each other; give at least %d", d.Len(), minRows)
	case slices.ContainsFunc(d.Weights(), func(w float64) bool { return w != 1 }):
		return errors.New("audit: the rows have weights, but an audit judges each row once; leave the weights out")
	case slices.Min(labels) == slices.Max(labels):
		return fmt.Errorf("audit: label %q is the same in every row, so there is nothing to check; "+
			"choose another label", s.Label)
	case rows*s.Outputs() > maxCells:
		return fmt.Errorf("audit: %d rows times %d classes is over the limit of %d; "+
			"audit the table in parts, or merge rare classes", rows, s.Outputs(), maxCells)
	case o.Predictions == nil:
		return nil
	case !slices.Equal(o.Predictions.Classes, s.Classes):
		return fmt.Errorf("audit: the predictions are for the classes %q and the table has %q; "+
			"give a column for each class, in the table's order", o.Predictions.Classes, s.Classes)
	}
	return nil
}

// join makes one data set of the labelled rows and, after them and with weight zero,
// the unlabelled ones.
func (r *Report) join(unlabelled *rml.Dataset) (err error) {
	d := r.data
	s := r.data.Schema()
	n := d.Len() + unlabelled.Len()
	x := mat.NewDense(n, len(s.Features), nil)
	ids := d.IDs()
	if unlabelled.Len() > 0 {
		unlabelled, err = s.Align(unlabelled)
		if err != nil {
			return err
		}
		ids = append(ids, unlabelled.IDs()...)
	}
	for i, id := range ids {
		r.Rows = append(r.Rows, unlabelledRow(id))
		if i < d.Len() {
			r.Rows[i].Label = d.Label(i)
			x.SetRow(i, d.Row(i))
		} else {
			x.SetRow(i, unlabelled.Row(i-d.Len()))
		}
	}
	if err := r.index(d.SourceLen()); err != nil {
		return err
	}
	padding := make([]float64, n-d.Len())
	r.all, err = basemodel.NewDataset(s, x, append(d.Labels(), padding...), append(d.Weights(), padding...), nil)
	if err != nil {
		return err
	}
	return r.prepare()
}

// prepare gives the joined rows the groups of the labelled ones, and makes the base models' table of them.
func (r *Report) prepare() (err error) {
	if groups := r.data.Groups(); groups != nil {
		r.all, err = r.all.WithGroups(append(groups, ints.UpTo(r.all.Len())[len(groups):]...))
		if err != nil {
			return err
		}
	}
	r.table, err = basemodel.NewTable(r.all)
	if err != nil {
		return fmt.Errorf("audit: %w", err)
	}
	return nil
}

// outOfFold returns predictions for every row: the user's own, or those of the base models.
func (r *Report) outOfFold(ctx context.Context, o Options) ([]*mat.Dense, error) {
	models := basemodel.ForAudit(r.table)
	r.setFamilies(models, o)
	if o.Predictions != nil {
		return []*mat.Dense{o.Predictions.Values}, nil
	}
	return basemodel.OutOfFold(ctx, r.table, models, o.Seed)
}

// setFamilies names what is stacked: the base models, unless the user's predictions take their place.
func (r *Report) setFamilies(models []basemodel.Model, o Options) {
	if o.Predictions != nil {
		r.Families = []Family{{Name: "your predictions"}}
		return
	}
	for _, f := range models {
		r.Families = append(r.Families, Family{Name: f.Name})
	}
	if r.all.Len() > basemodel.Large {
		r.notef("The table has over %d rows, so the base models are cheaper ones: "+
			"smaller forests, and kernels on nearby rows only.", basemodel.Large)
	}
}

// conclude takes the judgement of the table alone through the verified labels, to the flags, the
// order of review and the range.
func (r *Report) conclude(ctx context.Context, j judgement, truths []float64) error {
	if err := r.learn(ctx, j.cases, truths); err != nil {
		return err
	}
	r.orderReview()
	switch {
	case r.data.Len()-len(r.ToReview()) >= review.MinSample:
		r.flag(leastLearnedSuspicion)
	case !j.guessing:
		r.flag(leastSuspicion)
	}
	r.measure(j, r.outcomes(truths))
	r.lookAhead()
	return nil
}

// The least suspicion at which a row may be flagged, so that a clean table need have no flags.
// It is lower once verified labels have calibrated it.
const leastSuspicion, leastLearnedSuspicion = 0.3, 0.2

// flag marks as wrong the most suspect of the unchecked rows, as many as make the expected F1 of the
// flags greatest.
func (r *Report) flag(least float64) {
	var suspicions []float64
	var expected, corrected, verified float64
	for _, row := range r.Rows {
		switch row.Verdict {
		case Unlabelled, Rare:
		case Confirmed, Corrected:
			corrected += row.Suspicion
			verified++
		default:
			suspicions = append(suspicions, row.Suspicion)
			expected += row.Suspicion
		}
	}
	r.WrongShare = (expected + corrected) / max(1, float64(len(suspicions))+verified)
	slices.Sort(suspicions)
	slices.Reverse(suspicions)
	var found, best float64
	threshold := 1.0
	for i, s := range suspicions {
		found += s
		if f1 := 2 * found / (float64(i+1) + expected); f1 > best {
			best, threshold = f1, s
		}
	}
	for i := range r.data.Len() {
		if row := &r.Rows[i]; row.Verdict <= Ambiguous && row.Suspicion >= max(threshold, least) {
			row.Verdict = Wrong
		}
	}
}

func (r *Report) noteDuplicates(given *rml.Dataset) {
	if joined := given.GroupCount() - r.data.GroupCount(); joined > 0 && given.Groups() == nil {
		r.notef("Rows that repeat the features of another were held out together with it (%d of them).", joined)
	}
}

func (r *Report) notef(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}
