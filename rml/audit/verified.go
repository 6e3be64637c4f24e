package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit/internal/review"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// roundingError is the relative difference within which a verified number is the label itself,
// as a spreadsheet has rounded it.
const roundingError = 1e-9

// readVerified returns the verified label of each row, or NaN. A new class joins the report's.
func (r *Report) readVerified(verified *rml.Dataset) ([]float64, error) {
	truths := slices.Repeat([]float64{math.NaN()}, len(r.Rows))
	if verified.Len() == 0 {
		return truths, nil
	}
	if verified.Labels() == nil || verified.Schema().Task() != r.data.Schema().Task() {
		return nil, errors.New("audit: the verified rows need labels of the same kind as the table's; " +
			"give each its true class or number")
	}
	places, err := r.find(verified, "verified")
	if err != nil {
		return nil, err
	}
	names := verified.Schema().Classes
	for at, i := range places {
		truths[i] = verified.Label(at)
		if names != nil {
			name := names[int(truths[i])]
			if !slices.Contains(r.classes, name) {
				r.classes = append(r.classes, name)
			}
			truths[i] = float64(slices.Index(r.classes, name))
		}
	}
	return truths, nil
}

// find returns the places in Rows of the rows of d.
func (r *Report) find(d *rml.Dataset, kind string) ([]int, error) {
	seen := make([]bool, len(r.places))
	for _, id := range d.IDs() {
		if d.SourceLen() != len(r.places) || r.places[id] < 0 || seen[id] {
			return nil, fmt.Errorf("audit: %s row %d is given twice, or is not among those audited; "+
				"give a subset of the same table", kind, id)
		}
		seen[id] = true
	}
	return ints.Pick(r.places, d.IDs()), nil
}

// orderSample numbers the labelled rows in a random order, which depends on no label.
func (r *Report) orderSample(o Options) error {
	unlabelled := func(i int) bool { return i < 0 || i >= r.data.Len() }
	order := slices.DeleteFunc(ints.Pick(r.places, random.New(o.Seed, "sample", 0).Perm(len(r.places))), unlabelled)
	if o.Sample != nil {
		var err error
		order, err = r.find(o.Sample, "sample")
		if err != nil {
			return err
		}
		if len(order) != r.data.Len() || slices.ContainsFunc(order, unlabelled) {
			return errors.New("audit: the order of the sample must have each labelled row and no other; " +
				"give them all, or leave it out")
		}
	}
	for at, i := range order {
		r.Rows[i].Sample = at + 1
	}
	return nil
}

// orderReview numbers the unchecked rows from the most suspect. Ties go by lot.
func (r *Report) orderReview() {
	order := slices.DeleteFunc(ints.UpTo(r.data.Len()), func(i int) bool { return r.Rows[i].Verdict.verified() })
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(r.Rows[b].Suspicion, r.Rows[a].Suspicion), r.Rows[a].Sample-r.Rows[b].Sample)
	})
	for at, i := range order {
		r.Rows[i].Review = at + 1
	}
}

// outcomes says what checking each labelled row found.
func (r *Report) outcomes(truths []float64) []review.Outcome {
	outcomes := make([]review.Outcome, r.data.Len())
	for i := range outcomes {
		switch {
		case math.IsNaN(truths[i]):
		case scalar.EqualWithinRel(truths[i], r.Rows[i].Label, roundingError):
			outcomes[i] = review.Right
		default:
			outcomes[i] = review.Wrong
		}
	}
	return outcomes
}

// learn settles the verified rows, and corrects the suspicion of the rest by them.
func (r *Report) learn(ctx context.Context, cases []review.Case, truths []float64) error {
	outcomes := r.outcomes(truths)
	if slices.Max(outcomes) != review.Unchecked {
		chances, err := review.Learn(ctx, cases, r.table.Points(), outcomes)
		if err != nil {
			return err
		}
		for i, chance := range chances {
			r.Rows[i].Suspicion = chance
		}
	}
	for i, truth := range truths {
		switch row := &r.Rows[i]; {
		case math.IsNaN(truth):
		case row.Verdict == Unlabelled:
			row.Suggested = truth
		case outcomes[i] == review.Right:
			row.Verdict, row.Suspicion, row.Suggested = Confirmed, 0, row.Label
		default:
			row.Verdict, row.Suspicion, row.Suggested = Corrected, 1, truth
		}
	}
	return nil
}

// ToReview returns the labelled rows that nobody has checked, in the order in which to check them
// so as to find errors.
func (r *Report) ToReview() []Row { return r.inOrder(func(row Row) int { return row.Review }) }

// ToSample returns the labelled rows that nobody has checked, in the order in which to check them
// so as to measure the share of errors.
func (r *Report) ToSample() []Row { return r.inOrder(func(row Row) int { return row.Sample }) }

func (r *Report) inOrder(place func(Row) int) []Row {
	r = cmp.Or(r, new(Report))
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Review == 0 })
	slices.SortFunc(rows, func(a, b Row) int { return place(a) - place(b) })
	return rows
}
