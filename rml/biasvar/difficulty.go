package biasvar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A Level is a row's class in the split of Definition 6.
type Level int

// The levels, by where a balance point lies against the table's. Easy means content
// with a simple model, and not always well predicted: a row with a wrong label is often
// easy, since better models contradict it more firmly.
const (
	Easy Level = iota
	Medium
	Hard
)

// String returns "easy", "medium" or "hard".
func (l Level) String() string {
	switch l {
	case Easy:
		return "easy"
	case Medium:
		return "medium"
	case Hard:
		return "hard"
	}
	return fmt.Sprintf("Level(%d)", int(l))
}

// DifficultyOptions set the constants that the definitions leave open. The zero value
// works. In Tolerance, Margin and Slack, a negative number means none at all.
type DifficultyOptions struct {
	// Meaning is the meaning of a balance point. The default is Minimum.
	Meaning Meaning
	// Tolerance steadies the Minimum, which on a flat curve jumps with the seed. A set's
	// balance point is taken to be where its error, drawn as straight lines between
	// steps, first comes this close to its least. The same goes for the whole table. It
	// is a share, by default 0.03, of the rows' mean error at the simplest step, with the
	// highest 5% cut down to the rest.
	Tolerance float64
	// Margin is the Δ of Definition 6, in steps: how far from the table's balance point
	// a medium row's may lie. The default is an eighth of the ladder.
	Margin float64
	// Slack is the Δ of Definition 4, as a share of the table's least error. The default
	// is 0.1.
	Slack float64
	// Threshold is the τ of Eq 27. By default it comes from Eq 26, as the median error
	// at the last acceptable step of the 5% of rows whose bias is nearest, in
	// proportion, to their variance there.
	Threshold float64
}

// A Rating is the difficulty of a row or a set of rows.
type Rating struct {
	// Position is the balance point, in steps. A missing crossing is +Inf.
	Position float64
	// Metric is the DM of Definition 5: Position less the table's. Positive is hard; the
	// paper says easy there, against its own Definition 6.
	Metric float64
	Level  Level
	// QuiteHard says that the balance point is past the acceptable region (Definition 8).
	QuiteHard bool

	// How far the answers would hold with another seed, estimated from the jackknife:
	// the standard error of Position, counting a missing crossing as one step past the
	// ladder, and the chances of the same Level and the same QuiteHard.
	PositionSE, LevelStability, QuiteHardStability float64

	// LeastError is the least error at any step, and OverThreshold says that it is above
	// the threshold (Eq 27).
	LeastError    float64
	OverThreshold bool
	// LossMean and LossVariance describe the loss over repeated fits, at the step where
	// the table's error is least. For a set they are means over its rows.
	LossMean, LossVariance float64
}

// Difficulty applies Definitions 4 to 8 to a finished sweep. Complexity is counted in
// steps of the ladder, so every answer is relative to that ladder and its spacing.
type Difficulty struct {
	// Position is the table's balance point c*, in steps, found by the same rule as a row's.
	// The tolerance moves them all towards simpler models, so this lies before Best, and
	// may lie before the acceptable region.
	Position float64
	// Best is where the table's error is least.
	Best Point
	// Margin and Threshold are as in the options, with the defaults worked out.
	Margin, Threshold float64
	// Acceptable lists the steps of the acceptable region.
	Acceptable []int
	// Rows rates each row of the result.
	Rows []Rating

	result *Result
	rater  rater
}

// Difficulty rates every row, with no refit.
func (r *Result) Difficulty(o DifficultyOptions) (*Difficulty, error) {
	r = cmp.Or(r, new(Result))
	steps := len(r.axis.Values)
	if steps < 2 {
		return nil, errors.New("biasvar: difficulty compares steps, and the ladder has only one; sweep a longer ladder")
	}
	if sum := o.Tolerance + o.Margin + o.Slack + o.Threshold; math.IsNaN(sum) || math.IsInf(sum, 0) || o.Meaning != Minimum && o.Meaning != Crossing {
		return nil, fmt.Errorf("biasvar: cannot rate with %+v; use finite numbers, and Minimum or Crossing", o)
	}
	table := r.mean(ints.UpTo(r.data.Len()))
	curve := r.curve(table)
	best := curve.Point(Minimum)
	acceptable, err := curve.Acceptable(max(0, cmp.Or(o.Slack, 0.1)) * math.Abs(best.Error))
	if err != nil {
		return nil, err
	}
	rt := rater{
		meaning: o.Meaning, best: best.Step, lastAcceptable: acceptable[len(acceptable)-1], threshold: o.Threshold,
		tolerance: max(0, cmp.Or(o.Tolerance, 0.03)) * r.typicalError(),
		margin:    max(0, cmp.Or(o.Margin, float64(steps-1)/8)),
		signs:     newSigns(r.groups),
	}
	scratch := make([]float64, steps*len(rt.signs))
	rt.table = rt.positions(table, scratch)
	if math.IsInf(rt.table[0], 1) {
		return nil, errors.New("biasvar: the table's bias never falls to its variance, so it has no crossing to rate rows against; use the Minimum")
	}
	if rt.threshold == 0 {
		rt.threshold = r.threshold(rt.lastAcceptable)
	}

	d := &Difficulty{rt.table[0], best, rt.margin, rt.threshold, acceptable, make([]Rating, r.data.Len()), r, rt}
	for row := range d.Rows {
		d.Rows[row] = rt.rate(r.profile(row), scratch)
	}
	return d, nil
}

// typicalError returns the rows' mean error at the simplest step, as it was before any
// call of Weighted. It is winsorised, so that a few wild labels cannot set it.
func (r *Result) typicalError() float64 {
	var errs []float64
	for row, omega := range r.omega {
		if omega > 0 {
			errs = append(errs, math.Abs(r.profile(row).termsAt(0)[errorTerm])/omega)
		}
	}
	slices.Sort(errs)
	mean := 0.0
	for _, e := range errs {
		mean += min(e, errs[len(errs)*19/20]) / float64(len(errs))
	}
	return mean
}

// Of rates a set of rows by its mean curve.
func (d *Difficulty) Of(rows ...int) (Rating, error) {
	d = cmp.Or(d, new(Difficulty))
	if err := d.result.checkRows(rows); err != nil {
		return Rating{}, err
	}
	p := d.result.mean(rows)
	return d.rater.rate(p, make([]float64, p.steps*len(d.rater.signs))), nil
}

// Relative returns the DM(rows | reference) of Definition 7: how many steps further up
// the ladder the first set's balance point lies.
func (d *Difficulty) Relative(rows, reference []int) (float64, error) {
	a, errA := d.Of(rows...)
	b, errB := d.Of(reference...)
	if err := cmp.Or(errA, errB); err != nil {
		return 0, err
	}
	if math.IsNaN(a.Position - b.Position) {
		return 0, errors.New("biasvar: neither set has a crossing, so they cannot be compared; use the Minimum")
	}
	return a.Position - b.Position, nil
}

// With returns the rows at a level. Together the levels are the split of Definition 6,
// less its demand that the split be ideal, which real tables do not meet.
func (d *Difficulty) With(l Level) []int {
	d = cmp.Or(d, new(Difficulty))
	return slices.DeleteFunc(ints.UpTo(len(d.Rows)), func(row int) bool { return d.Rows[row].Level != l })
}

// Frame returns a line for each row: "row" and "label" as in [Result.Rows], then the
// fields of its [Rating]. The column "balance" is the hyper-parameter at Position, and
// is missing where there is no crossing.
func (d *Difficulty) Frame() dataframe.DataFrame {
	if d == nil || d.result == nil {
		return dataframe.DataFrame{Err: errEmpty}
	}
	number := func(name string, f func(Rating) float64) series.Series {
		return series.New(collect(d.Rows, f), series.Float, name)
	}
	flag := func(name string, f func(Rating) bool) series.Series {
		return series.New(collect(d.Rows, f), series.Bool, name)
	}
	return dataframe.New(append(identity(d.result.data),
		series.New(collect(d.Rows, func(r Rating) string { return r.Level.String() }), series.String, "level"),
		number("level_stability", func(r Rating) float64 { return r.LevelStability }),
		number("difficulty", func(r Rating) float64 { return r.Metric }),
		number("balance", func(r Rating) float64 { return interpolate(d.result.axis.Values, r.Position) }),
		number("position", func(r Rating) float64 { return r.Position }),
		number("position_se", func(r Rating) float64 { return r.PositionSE }),
		flag("quite_hard", func(r Rating) bool { return r.QuiteHard }),
		number("quite_hard_stability", func(r Rating) float64 { return r.QuiteHardStability }),
		number("least_error", func(r Rating) float64 { return r.LeastError }),
		flag("over_threshold", func(r Rating) bool { return r.OverThreshold }),
		number("loss_mean", func(r Rating) float64 { return r.LossMean }),
		number("loss_variance", func(r Rating) float64 { return r.LossVariance }),
	)...)
}

// String counts the rows at each level, and says how stable the levels are.
func (d *Difficulty) String() string {
	d = cmp.Or(d, new(Difficulty))
	stable := 0.0
	for _, r := range d.Rows {
		stable += r.LevelStability / float64(len(d.Rows))
	}
	s := fmt.Sprintf("%d easy, %d medium and %d hard rows; another seed should give about %.0f%% of them the same level",
		len(d.With(Easy)), len(d.With(Medium)), len(d.With(Hard)), 100*stable)
	if d.Best.Status != Interior {
		s += "; but the least error is " + d.Best.Status.String() + ", so extend it"
	}
	return s
}

func collect[T any](ratings []Rating, field func(Rating) T) []T {
	values := make([]T, len(ratings))
	for i, r := range ratings {
		values[i] = field(r)
	}
	return values
}
