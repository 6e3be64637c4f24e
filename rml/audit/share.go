package audit

import (
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml/audit/internal/review"
)

// A Range is what is known of the share of labels that are wrong. A verified row counts by the
// label that it was given.
//
// With a random sample, it is a 95% confidence interval. Without one, it spans the readings that the
// table allows, and has no stated confidence: it cannot see errors that follow a rule.
type Range struct {
	Low, High float64
	// Reason says in a sentence or two what the range rests on, and why it is no narrower.
	Reason string
	// Sampled is how far the random sample has been checked, or 0 if that is under 20 rows.
	// Skipped of those rows have no verified label.
	Sampled, Skipped int
}

// String returns the range as percentages, rounded outwards.
func (r Range) String() string {
	const slack = 1e-9 // so that 7% is not rounded up from 7.000000000000001
	steps := 100.0
	if r.High-r.Low < 0.05 {
		steps = 1000
	}
	return fmt.Sprintf("%.4g%% to %.4g%%",
		100*math.Floor(r.Low*steps+slack)/steps, 100*max(0, math.Ceil(r.High*steps-slack))/steps)
}

// An Outlook says what checking more rows would buy.
type Outlook struct {
	// Rows is the size of the next batch: 100, or as many as are unchecked.
	Rows int
	// Errors is how many wrong labels to expect, if the batch is from [Report.ToReview].
	// Until some rows are verified it leaves out errors that follow the features.
	Errors float64
	// Width is about how wide the range would be, if the batch is from [Report.ToSample].
	Width float64
}

// A judgement is what the table alone says, before any verified label is read.
type judgement struct {
	cases []review.Case // of the labelled rows
	share Range
	// guessing is set if the features predict classes no better than chance.
	guessing bool
}

// unseenErrors is the rule of three: so many errors may lie in rows that show none.
const unseenErrors = 3

// Reasons for a range.
const (
	noBetterThanGuessing = "The other columns predict the label no better than guessing, " +
		"so they cannot tell which labels are wrong."
	blindToRules = "Errors that follow a rule would not show."
)

// measure finds the range, from the random sample if there is one.
func (r *Report) measure(j judgement, outcomes []review.Outcome) {
	n := len(outcomes)
	shuffled, suspicions := make([]review.Outcome, n), make([]float64, n)
	var shift float64
	for i, row := range r.Rows[:n] {
		shuffled[row.Sample-1], suspicions[row.Sample-1] = outcomes[i], j.cases[i].Suspicion
		shift += (row.Suspicion - j.cases[i].Suspicion) / float64(n)
	}
	s, found := review.Measure(shuffled, suspicions)
	if found {
		r.Range = Range{s.Low, s.High, sampleReason(s, n), s.Rows, s.Skipped}
		return
	}
	// Rows that were chosen may widen the range, but cannot narrow it beyond what they prove.
	r.Range = j.share
	r.Range.Low, r.Range.High = review.Bound(outcomes, j.share.Low+min(0, shift), j.share.High+max(0, shift))
	if len(r.ToReview()) < n {
		r.Range.Reason += fmt.Sprintf(" The verified rows do not measure the share, "+
			"as they do not include the first %d of the random sample.", min(n, review.MinSample))
	}
}

func sampleReason(s review.Sample, rows int) string {
	if s.Rows == rows && s.Skipped == 0 {
		return "Every label has been verified."
	}
	reason := fmt.Sprintf("That is a %.0f%% confidence interval, from a random sample of %d rows.",
		100*review.Confidence, s.Rows)
	if s.Skipped > 0 {
		reason += fmt.Sprintf(" It is wider for those that were skipped (%d), which may be right or wrong.", s.Skipped)
	}
	return reason
}

func (r *Report) lookAhead() {
	const batch = 100
	next := r.ToReview()
	r.Outlook.Rows = min(batch, len(next))
	if len(next) == 0 {
		return
	}
	for _, row := range next[:r.Outlook.Rows] {
		r.Outlook.Errors += row.Suspicion
	}
	sampled := float64(r.ToSample()[r.Outlook.Rows-1].Sample)
	low, high := review.Interval((r.Range.Low+r.Range.High)/2, sampled, sampled/float64(r.data.Len()))
	r.Outlook.Width = min(high-low, float64(len(next)-r.Outlook.Rows)/float64(r.data.Len()))
}

// advice words the outlook.
func (r *Report) advice(verified int) string {
	o := r.Outlook
	if o.Rows == 0 {
		return ""
	}
	advice := fmt.Sprintf(" Checking the next %d rows of the random sample would measure the share "+
		"to about ±%.1f percentage points.", o.Rows, 100*o.Width/2)
	if o.Width == 0 {
		advice = fmt.Sprintf(" Checking the other %d rows would settle the share.", o.Rows)
	}
	if verified >= review.MinSample {
		advice += fmt.Sprintf(" Of the %d most suspect, expect about %.0f to be wrong.", o.Rows, o.Errors)
	}
	return advice
}
