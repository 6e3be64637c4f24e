package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

// An Outcome is one run: one method, tuned and tested on one split.
type Outcome struct {
	Table, Noise string
	Rate         float64
	Seed         uint64
	Method       string

	// Setting names the setting that was chosen, and Validation is its score by the
	// first metric on the validation rows, if there were any.
	Setting    string
	Validation float64
	// Scores has its test score by each metric. It is nil if every setting failed.
	Scores []float64

	// Tried counts the settings tried, and Failed those of them that failed. Error
	// says why the first did.
	Tried, Failed int
	Error         string `json:",omitempty"`

	Protocol Protocol `json:",omitempty"`
}

// An entry is a run as a result keeps it.
type entry struct {
	Outcome
	// Jackknife has, under FixedTest, the Scores with each part of the test rows left out in turn.
	Jackknife [][]float64 `json:",omitempty"`
}

// A Result is a finished comparison. It never changes.
type Result struct {
	record   record
	fitted   int
	unstored map[string]error // by method
}

type record struct {
	Metrics          []heading
	Test, Validation float64 // the shares, as in Options
	Runs             []entry
}

type heading struct {
	Name     string
	Higher   bool
	Min, Max float64 `json:",omitempty"` // finite, for JSON
}

// Runs returns every run, by table, noise, rate, seed and method.
func (r *Result) Runs() []Outcome {
	r = cmp.Or(r, new(Result))
	var runs []Outcome
	for _, e := range r.record.Runs {
		e.Scores = slices.Clone(e.Scores)
		runs = append(runs, e.Outcome)
	}
	return runs
}

// Metrics returns the names of the metrics. The first is the one that tuned.
func (r *Result) Metrics() []string {
	r = cmp.Or(r, new(Result))
	names := make([]string, len(r.record.Metrics))
	for i, m := range r.record.Metrics {
		names[i] = m.Name
	}
	return names
}

// Fitted returns the number of fits that were made, and not found in the store.
// It is 0 for a result that was decoded.
func (r *Result) Fitted() int { return cmp.Or(r, new(Result)).fitted }

// runColumns are the columns of Frame that are not metrics.
var runColumns = []string{
	"table", "noise", "rate", "seed", "method", "setting", "validation", "tried", "failed", "failure",
}

// Frame returns a line for each run, with the fields of [Outcome] and a column for
// each metric. A run that failed has missing scores, and its cause under "failure".
func (r *Result) Frame() dataframe.DataFrame {
	r = cmp.Or(r, new(Result))
	runs := r.Runs()
	seeds := groupby.Series("seed", series.Int, runs, func(o Outcome) string { return strconv.FormatUint(o.Seed, 10) })
	if seeds.HasNaN() { // too large for an int
		seeds = groupby.Series("seed", series.String, runs, func(o Outcome) string { return strconv.FormatUint(o.Seed, 10) })
	}
	columns := []series.Series{
		groupby.Series("table", series.String, runs, func(o Outcome) string { return o.Table }),
		groupby.Series("noise", series.String, runs, func(o Outcome) string { return o.Noise }),
		groupby.Series("rate", series.Float, runs, func(o Outcome) float64 { return o.Rate }),
		seeds,
		groupby.Series("method", series.String, runs, func(o Outcome) string { return o.Method }),
		groupby.Series("setting", series.String, runs, func(o Outcome) string { return o.Setting }),
	}
	for i, m := range r.record.Metrics {
		columns = append(columns, groupby.Series(m.Name, series.Float, runs, func(o Outcome) float64 { return o.score(i) }))
	}
	return dataframe.New(append(columns,
		groupby.Series("validation", series.Float, runs, func(o Outcome) float64 {
			if o.Scores == nil || r.record.Validation == 0 {
				return math.NaN()
			}
			return o.Validation
		}),
		groupby.Series("tried", series.Int, runs, func(o Outcome) int { return o.Tried }),
		groupby.Series("failed", series.Int, runs, func(o Outcome) int { return o.Failed }),
		groupby.Series("failure", series.String, runs, func(o Outcome) string { return o.Error }),
	)...)
}

func (o Outcome) score(metric int) float64 {
	if o.Scores == nil {
		return math.NaN()
	}
	return o.Scores[metric]
}

// String counts the runs, and gives a line to each method that had failures, or whose
// fits could not be kept in [Options.Store].
func (r *Result) String() string {
	r = cmp.Or(r, new(Result))
	type tally struct {
		Outcome
		runs, lost int
	}
	var methods []tally
	fits := 0
	for _, o := range r.record.Runs {
		i := slices.IndexFunc(methods, func(t tally) bool { return t.Method == o.Method })
		if i < 0 {
			i, methods = len(methods), append(methods, tally{Outcome: Outcome{Method: o.Method}})
		}
		t := &methods[i]
		if t.Failed == 0 {
			t.Table, t.Error = o.Table, o.Error
		}
		if o.Scores == nil {
			t.lost++
		}
		t.runs, t.Tried, t.Failed, fits = t.runs+1, t.Tried+o.Tried, t.Failed+o.Failed, fits+o.Tried
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Methods: %d. Runs: %d. Fits: %d.", len(methods), len(r.record.Runs), fits)
	for _, t := range methods {
		if t.Failed > 0 {
			fmt.Fprintf(&b, "\n%s: %d of %d fits failed, which left %d of %d runs without a score. The first, on %s: %s",
				t.Method, t.Failed, t.Tried, t.lost, t.runs, t.Table, t.Error)
		}
	}
	for _, method := range slices.Sorted(maps.Keys(r.unstored)) {
		fmt.Fprintf(&b, "\n%s: its fits are not stored, because %v", method, r.unstored[method])
	}
	return b.String()
}

func (r *Result) noteUnstored(method string, why error) {
	if r.unstored == nil {
		r.unstored = map[string]error{}
	}
	r.unstored[method] = why
}

var resultFormat = codec.Format{Name: "compare.Result", Version: 2}

// Load reads a result from a file that holds what [Result.MarshalBinary] gave, such as
// one that the rml command wrote with --save.
func Load(path string) (*Result, error) { return codec.Load[Result](path) }

// MarshalBinary encodes the result in a versioned format.
func (r *Result) MarshalBinary() ([]byte, error) {
	return codec.Marshal(resultFormat, cmp.Or(r, new(Result)).record)
}

// UnmarshalBinary decodes what [Result.MarshalBinary] wrote.
func (r *Result) UnmarshalBinary(data []byte) error {
	s, err := codec.Unmarshal[record](resultFormat, data)
	if err != nil {
		return err
	}
	misfit := func(e entry) bool {
		wrong := func(scores []float64) bool { return len(scores) != len(s.Metrics) }
		return e.Scores != nil && wrong(e.Scores) || slices.ContainsFunc(e.Jackknife, wrong)
	}
	if len(s.Metrics) == 0 || !(s.Test > 0 && s.Test < 1 && s.Validation >= 0 && s.Validation < 1) ||
		slices.ContainsFunc(s.Runs, misfit) {
		return resultFormat.Damaged()
	}
	*r = Result{record: s}
	return nil
}
