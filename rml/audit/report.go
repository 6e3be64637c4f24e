package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
)

// A Verdict says what the audit makes of a row's label.
type Verdict int

// The verdicts.
const (
	// Sound labels agree with their features.
	Sound Verdict = iota
	// Ambiguous labels are not what the features predict, but the features do not settle
	// the matter: classes overlap there, or labels scatter. The row is merely hard.
	Ambiguous
	// Wrong labels are the flagged ones, which are worth checking by hand.
	Wrong
	// Rare labels are of a class with too few rows to judge. They are never flagged.
	Rare
	// Unlabelled rows have only a suggestion.
	Unlabelled
	// Confirmed labels have been checked, and are right.
	Confirmed
	// Corrected labels have been checked, and are wrong. They are not flagged, as they need
	// no more checking.
	Corrected
)

func (v Verdict) verified() bool { return v == Confirmed || v == Corrected }

// String returns the verdict's name in lower case.
func (v Verdict) String() string {
	names := []string{"sound", "ambiguous", "wrong", "rare", "unlabelled", "confirmed", "corrected"}
	if v >= 0 && int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprintf("Verdict(%d)", int(v))
}

// A Row is what the audit found for one row. Without a label, its Label, Suspicion, Bias
// and Variance are NaN and its Difficulty means nothing.
type Row struct {
	// ID is the row's place in its source, as in [rml.Dataset.IDs].
	ID      int
	Verdict Verdict
	// Label and Suggested are numbers, or indices of classes; see [Report.Name]. The
	// suggestion is the row's own label, unless that is Wrong or missing, or else its verified one.
	Label, Suggested float64
	// Suspicion is the estimated chance that the label is wrong. It is 0 or 1 once verified.
	Suspicion float64
	// Bias and Variance split the squared error of trees on this row, at the depth that is
	// best for the table. The trees learn the suggested labels, and Bias is measured from
	// the given one.
	Bias, Variance float64
	// Difficulty is Hard if no model predicts the label, or it has been Corrected. It is
	// Medium if the row needs deeper trees than the table as a whole does (Wu et al.,
	// Definition 6), and otherwise Easy.
	Difficulty biasvar.Level
	// Review and Sample are the row's places, from 1, in two orders of checking. The first finds
	// errors, and is 0 once the row is verified. The second is random and measures their share,
	// and stays as it is. Both are 0 without a label.
	Review, Sample int
}

func unlabelledRow(id int) Row {
	nan := math.NaN()
	return Row{ID: id, Verdict: Unlabelled, Label: nan, Suggested: nan, Suspicion: nan, Bias: nan, Variance: nan}
}

// A Confusion is a way in which class labels go wrong.
type Confusion struct {
	Truly, Labelled string
	Rows            float64 // the expected number
}

// A Family is one of the base models that were stacked.
type Family struct {
	Name  string
	Share float64 // of the weight in the stack
}

// A Report is a finished audit.
type Report struct {
	// Rows has the labelled rows in their order, and then the unlabelled ones.
	Rows []Row
	// Range is what is known of the share of wrong labels.
	Range Range
	// Outlook is what more checking would buy.
	Outlook Outlook
	// WrongShare is the mean suspicion, or 0 if the features do not predict the labels at all. It
	// can be far from the share of wrong labels, so report Range.
	WrongShare float64
	// Confusions lists, commonest first, those expected in half a row or more.
	Confusions []Confusion
	// Oddities lists the implausible values of features. They play no part in suspicion.
	Oddities []Oddity
	Families []Family
	// Notices are sentences on how the table was treated.
	Notices []string

	data    *rml.Dataset // the labelled rows, with duplicates grouped; only while it runs
	classes []string
	all     *rml.Dataset // every row, in the order of Rows
	table   *basemodel.Table
	places  []int // by ID, the place in Rows, or -1
}

// With returns the rows that have a verdict, the most suspect first.
func (r *Report) With(v Verdict) []Row {
	r = cmp.Or(r, new(Report))
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Verdict != v })
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Suspicion, a.Suspicion) })
	return rows
}

// String sums up the audit in a few sentences.
func (r *Report) String() string {
	r = cmp.Or(r, new(Report))
	counts := map[Verdict]int{}
	for _, row := range r.Rows {
		counts[row.Verdict]++
	}
	var s strings.Builder
	if n := len(r.Rows) - counts[Unlabelled]; r.Range.Low == 0 && r.Range.High == 1 || n == 0 {
		fmt.Fprintf(&s, "The share of the %d labels that are wrong is unknown.", n)
	} else {
		fmt.Fprintf(&s, "Wrong labels: %v of %d.", r.Range, n)
	}
	if r.Range.Reason != "" {
		s.WriteString(" " + r.Range.Reason)
	}
	verified := counts[Confirmed] + counts[Corrected]
	if verified > 0 {
		fmt.Fprintf(&s, " Verified: %d, with %d wrong.", verified, counts[Corrected])
	}
	fmt.Fprintf(&s, " Flagged to recheck: %d. Ambiguous, and so merely hard: %d.", counts[Wrong], counts[Ambiguous])
	if n := counts[Rare]; n > 0 {
		fmt.Fprintf(&s, " Of classes too rare to judge: %d.", n)
	}
	if n := counts[Unlabelled]; n > 0 {
		fmt.Fprintf(&s, " Without a label, and given a suggestion: %d.", n)
	}
	if n := len(r.Oddities); n > 0 {
		fmt.Fprintf(&s, " Implausible values in other columns: %d.", n)
	}
	return s.String() + r.advice(verified)
}

// Name returns a label as text: the name of the class that it indexes, or the number to
// six digits. It is empty for NaN.
func (r *Report) Name(label float64) string {
	r = cmp.Or(r, new(Report))
	switch classes := r.classes; {
	case math.IsNaN(label):
		return ""
	case label >= 0 && label < float64(len(classes)):
		return classes[int(label)]
	case math.Abs(label) >= 1e6 && math.Abs(label) < 1e15:
		return strconv.FormatFloat(label, 'f', 0, 64)
	}
	return strconv.FormatFloat(label, 'g', 6, 64)
}

// index finds each row by its ID in a source of this length.
func (r *Report) index(source int) error {
	r.places = slices.Repeat([]int{-1}, source)
	for i, row := range r.Rows {
		if row.ID < 0 || row.ID >= source || r.places[row.ID] >= 0 {
			return fmt.Errorf("audit: row %d is given twice, or is from another source; "+
				"give each row once, and take the unlabelled ones from the same table", row.ID)
		}
		r.places[row.ID] = i
	}
	return nil
}
