package audit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/audit/internal/crowd"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A Consensus is what [Reconcile] makes of the votes.
type Consensus struct {
	Classes    []string
	Rows       []Decision  // in the order of the votes
	Annotators []Annotator // in the order of their columns
	// Range is for the share of [ReconcileOptions.Labelled] that is wrong, or else of all the votes.
	// It assumes that annotators err independently.
	Range   Range
	Notices []string
}

// A Decision is the consensus on one row.
type Decision struct {
	ID         int
	Class      string
	Confidence float64 // the chance that Class is the true one, if annotators err independently
	Votes      int
	// Review is the row's place in the order of checking, from 1 for the most in doubt: by its
	// suspicion if it has a label, and otherwise by its confidence. It is 0 for a verified row.
	Review int
	// Label is that of [ReconcileOptions.Labelled], and Suspicion is the chance that it is wrong.
	// They are "" and NaN if the row has none.
	Label     string
	Suspicion float64
}

// doubt is the chance that the row's label is wrong, or its consensus if it has no label.
func (d Decision) doubt() float64 {
	if d.Label == "" {
		return 1 - d.Confidence
	}
	return d.Suspicion
}

// An Annotator is one who gave labels.
type Annotator struct {
	Name   string
	Labels int
	// Quality is the estimated share of their labels that are right, or NaN if they gave none.
	// Low and High are the ends of its 95% credible interval.
	Quality, Low, High float64
}

func (c *Consensus) notef(format string, args ...any) {
	c.Notices = append(c.Notices, fmt.Sprintf(format, args...))
}

func (c *Consensus) decide(ids []int, poll crowd.Poll, fit *crowd.Fit, labels map[int]int) {
	for i, id := range ids {
		chances := fit.Posterior.RawRowView(i)
		class := floats.MaxIdx(chances)
		d := Decision{
			ID: id, Class: c.Classes[class], Confidence: chances[class], Votes: len(poll.Votes[i]),
			Suspicion: math.NaN(),
		}
		if label, given := labels[i]; given {
			d.Label = c.Classes[label]
			d.Suspicion = 1 - chances[label]
		}
		c.Rows = append(c.Rows, d)
	}
	order := slices.DeleteFunc(ints.UpTo(len(ids)), func(i int) bool {
		_, verified := poll.Known[i]
		return verified
	})
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(c.Rows[j].doubt(), c.Rows[i].doubt()) })
	for place, i := range order {
		c.Rows[i].Review = place + 1
	}
}

// telling is the fewest rows that show a habit, or who tends to be right in a dispute.
const telling = 10

// A record is what the rows show of one annotator.
type record struct {
	labels   []int
	right    []float64 // the chance that each label is
	seconded float64   // labels that another annotator also gave
}

func (r record) neverVaries() bool {
	return len(r.labels) >= telling && slices.Min(r.labels) == slices.Max(r.labels)
}

func records(poll crowd.Poll, fit *crowd.Fit) []record {
	all := make([]record, poll.Annotators)
	tally := make([]int, poll.Classes)
	for i, votes := range poll.Votes {
		clear(tally)
		for _, v := range votes {
			tally[v.Class]++
		}
		for _, v := range votes {
			r := &all[v.Annotator]
			r.labels = append(r.labels, v.Class)
			r.right = append(r.right, fit.Posterior.At(i, v.Class))
			if tally[v.Class] > 1 {
				r.seconded++
			}
		}
	}
	return all
}

// arbitrated counts the rows that are verified, or have a third vote by one who is not idle.
func arbitrated(poll crowd.Poll, idle []bool) (rows int) {
	for i, votes := range poll.Votes {
		useful := slices.DeleteFunc(slices.Clone(votes), func(v crowd.Vote) bool { return idle[v.Annotator] })
		if _, verified := poll.Known[i]; verified || len(useful) > 2 {
			rows++
		}
	}
	return rows
}

// rate gives each annotator a quality, and the votes their range.
func (c *Consensus) rate(poll crowd.Poll, fit *crowd.Fit, usedFeatures bool) {
	all := records(poll, fit)
	idle := make([]bool, len(all))
	for j, r := range all {
		idle[j] = r.neverVaries()
		if idle[j] {
			c.notef("%.40q always says %.40q, so those votes tell next to nothing.",
				c.Annotators[j].Name, c.Classes[r.labels[0]])
		}
	}
	blind := !usedFeatures && arbitrated(poll, idle) < telling
	if blind {
		c.notef("Few rows have a third vote, and no features help, so there is little to tell who is right " +
			"when two annotators differ. The confidences are rough.")
	}
	if !usedFeatures && slices.ContainsFunc(c.Rows, func(d Decision) bool { return d.Votes == 0 && d.Review > 0 }) {
		c.notef("Rows with no vote get the commonest class, which is only a guess.")
	}

	var votes, fewest, most float64
	for j, r := range all {
		a := &c.Annotators[j]
		a.Labels = len(r.labels)
		if a.Labels == 0 {
			a.Quality = math.NaN()
			a.High = 1
			continue
		}
		a.Quality, a.Low, a.High = crowd.Accuracy(r.right)
		n := float64(a.Labels)
		if blind && !idle[j] { // they may be right in every dispute, or in none
			a.Low = min(a.Low, r.seconded/n)
			a.High = 1
		}
		votes += n
		fewest += n * (1 - a.High)
		most += n * (1 - a.Low)
	}
	c.Range = Range{
		Low: fewest / votes, High: most / votes,
		Reason: "It is of all the votes, and assumes that annotators err independently.",
	}
}

// rateLabels makes the range that of a column of labels. The column may have been made from the
// votes, so any row on which the consensus errs may hide one more wrong label, or one fewer.
func (c *Consensus) rateLabels(name string) {
	var rows, disputed, doubtful float64
	for _, d := range c.Rows {
		if d.Label == "" {
			continue
		}
		rows++
		doubtful += 1 - d.Confidence
		if d.Label != d.Class {
			disputed++
		}
	}
	doubtful += 2*math.Sqrt(doubtful) + unseenErrors // two deviations of a Poisson count
	c.Range = Range{
		Low: max(0, (disputed-doubtful)/rows), High: min(1, (disputed+doubtful)/rows),
		Reason: fmt.Sprintf("It is of the column %.40q, and assumes that annotators err independently.", name),
	}
}

// Frame returns a line for each row, with the columns rml_suggested (the consensus), rml_confidence,
// rml_votes and rml_review. If labels were given to check, it also has rml_suspicion, and rml_flag
// for those that differ from the consensus.
func (c *Consensus) Frame() dataframe.DataFrame {
	if c == nil || len(c.Rows) == 0 {
		return dataframe.DataFrame{Err: errNoConsensus}
	}
	columns := []series.Series{
		groupby.Series("rml_suggested", series.String, c.Rows, func(d Decision) string { return d.Class }),
		groupby.Series("rml_confidence", series.Float, c.Rows, func(d Decision) float64 { return d.Confidence }),
		groupby.Series("rml_votes", series.Int, c.Rows, func(d Decision) int { return d.Votes }),
		groupby.Series("rml_review", series.Int, c.Rows, func(d Decision) string { return ordinal(d.Review) }),
	}
	if slices.ContainsFunc(c.Rows, func(d Decision) bool { return d.Label != "" }) {
		columns = append(columns,
			groupby.Series("rml_suspicion", series.Float, c.Rows, func(d Decision) float64 { return d.Suspicion }),
			groupby.Series("rml_flag", series.Bool, c.Rows, func(d Decision) bool {
				return d.Label != "" && d.Label != d.Class
			}))
	}
	return dataframe.New(columns...)
}

var errNoConsensus = errors.New("audit: the consensus is empty; get one from Reconcile")

// AnnotatorFrame returns a line for each annotator, with the columns annotator, labels, quality,
// low and high.
func (c *Consensus) AnnotatorFrame() dataframe.DataFrame {
	if c == nil || len(c.Annotators) == 0 {
		return dataframe.DataFrame{Err: errNoConsensus}
	}
	return dataframe.New(
		groupby.Series("annotator", series.String, c.Annotators, func(a Annotator) string { return a.Name }),
		groupby.Series("labels", series.Int, c.Annotators, func(a Annotator) int { return a.Labels }),
		groupby.Series("quality", series.Float, c.Annotators, func(a Annotator) float64 { return a.Quality }),
		groupby.Series("low", series.Float, c.Annotators, func(a Annotator) float64 { return a.Low }),
		groupby.Series("high", series.Float, c.Annotators, func(a Annotator) float64 { return a.High }),
	)
}

// String sums the consensus up.
func (c *Consensus) String() string {
	if c == nil || len(c.Rows) == 0 {
		return "no consensus"
	}
	var votes int
	var confidence float64
	for _, d := range c.Rows {
		votes += d.Votes
		confidence += d.Confidence / float64(len(c.Rows))
	}
	return fmt.Sprintf("%d annotators gave %d votes on %d rows. The consensus has a mean confidence of %.0f%%.\n"+
		"The share of wrong labels is %v. %s", len(c.Annotators), votes, len(c.Rows), math.Floor(100*confidence),
		c.Range, c.Range.Reason)
}
