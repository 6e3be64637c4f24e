package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

// Confidence is the level of every interval.
const Confidence = 0.95

// A Summary has an estimate for each method, on each table at each rate of each noise.
type Summary struct {
	Metric string
	// Higher says that a higher score is better.
	Higher bool
	// Baseline names the method whose scores were subtracted, if any.
	Baseline  string
	Estimates []Estimate
	// Min and Max are the range that the estimates can take, at which intervals are cut off. They
	// are equal if it is not known.
	Min, Max float64
}

// An Estimate is a mean over seeds, of scores or of paired differences.
//
// Splits of one table share most of their rows, so their scores are not independent,
// and the usual interval shrinks to nothing as seeds are added. This one is the
// corrected resampled t of Nadeau and Bengio (2003). With J seeds whose values have
// variance s², the variance of the mean is taken to be
//
//	(1/J + test rows/training rows)·s²
//
// Under [TimeOrder] the values are those of J periods, and the test rows are one period's. The
// interval is for the mean score in periods like these, and cannot foresee a change.
//
// Under [FixedTest] the seeds are independent, but share the luck of the test rows. The variance
// is s²/J plus that luck, which a jackknife over 20 parts of the test rows measures. The interval
// is for the score on new rows like them, after training on this table and no other.
//
// These are approximations, whose measured coverage is in docs/compare.md.
type Estimate struct {
	Table, Noise string
	Rate         float64
	Method       string

	// Runs counts the seeds that have a value, and Lost those that a failure left without.
	Runs, Lost int
	// Mean is NaN with no runs. Its standard error and interval are NaN with fewer than two,
	// or if all have one value other than 0: a few equal scores do not show that there is no spread.
	Mean, SE, Low, High float64
	// P is the two-sided p-value of a difference. Holm is P adjusted for all the
	// differences in the summary, so that there is at most that chance of any false finding.
	// Both are NaN for a mean of scores, and where there is no interval.
	P, Holm float64
	// SD is the sample standard deviation over the seeds. It is NaN with fewer than two, and in
	// [Summary.Overall].
	SD float64
}

// key keeps what tells an estimate from the others of its summary.
func (e Estimate) key() Estimate {
	return Estimate{Table: e.Table, Noise: e.Noise, Rate: e.Rate, Method: e.Method}
}

// contest keeps what an estimate shares with those of the methods that it competes with.
func (e Estimate) contest() Estimate { return Estimate{Table: e.Table, Noise: e.Noise, Rate: e.Rate} }

// setting names the noise and its rate.
func (e Estimate) setting() string {
	if e.Noise == noNoise {
		return noNoise
	}
	return fmt.Sprint(e.Noise, " ", e.Rate)
}

// Means summarises the test scores by one metric. Its intervals overlap even where
// one method always beats another, so use [Result.Differences] to compare.
func (r *Result) Means(metric string) (Summary, error) {
	return cmp.Or(r, new(Result)).summarise(metric, "")
}

// Differences summarises each other method's score less the baseline's on the same split.
func (r *Result) Differences(metric, baseline string) (Summary, error) {
	r = cmp.Or(r, new(Result))
	var methods []string
	for _, o := range r.record.Runs {
		if !slices.Contains(methods, o.Method) {
			methods = append(methods, o.Method)
		}
	}
	if !slices.Contains(methods, baseline) || len(methods) < 2 {
		return Summary{}, fmt.Errorf("compare: cannot compare with %q; "+
			"the baseline must be one of two or more methods, and these are %q", baseline, methods)
	}
	return r.summarise(metric, baseline)
}

func (r *Result) summarise(metric, baseline string) (Summary, error) {
	names := r.Metrics()
	m := slices.Index(names, metric)
	if m < 0 {
		return Summary{}, fmt.Errorf("compare: there is no metric %q; use one of %q", metric, names)
	}
	type split struct {
		table, noise string
		rate         float64
		seed         uint64
	}
	base := map[split]entry{}
	for _, o := range r.record.Runs {
		if o.Method == baseline {
			base[split{o.Table, o.Noise, o.Rate, o.Seed}] = o
		}
	}
	h := r.record.Metrics[m]
	s := Summary{Metric: metric, Higher: h.Higher, Baseline: baseline, Min: h.Min, Max: h.Max}
	if baseline != "" {
		s.Min, s.Max = h.Min-h.Max, h.Max-h.Min
	}
	estimateOf := func(o entry) Estimate {
		return Estimate{Table: o.Table, Noise: o.Noise, Rate: o.Rate, Method: o.Method}
	}
	for _, runs := range groupby.Key(r.record.Runs, estimateOf) {
		if runs[0].Method == baseline {
			continue
		}
		var samples []sample
		for _, o := range runs {
			value := o.sample(m)
			if baseline != "" {
				value = value.less(base[split{o.Table, o.Noise, o.Rate, o.Seed}].sample(m))
			}
			samples = append(samples, value)
		}
		e := estimateOf(runs[0])
		r.record.estimate(&e, runs[0].Protocol, samples)
		s.Estimates = append(s.Estimates, e)
	}
	s.finish()
	return s, nil
}

// A sample is what one seed gave: a value, which is NaN if it was lost, and any jackknife of it.
type sample struct {
	value     float64
	jackknife []float64
}

func (e entry) sample(metric int) sample {
	s := sample{value: e.score(metric)}
	for _, scores := range e.Jackknife {
		s.jackknife = append(s.jackknife, scores[metric])
	}
	return s
}

func (s sample) less(other sample) sample {
	gap := sample{value: s.value - other.value}
	if len(s.jackknife) == len(other.jackknife) {
		gap.jackknife = floats.SubTo(s.jackknife, s.jackknife, other.jackknife)
	}
	return gap
}

// estimate fills e in, with the variance that suits the protocol.
func (r record) estimate(e *Estimate, protocol Protocol, samples []sample) {
	var values []float64
	for _, s := range samples {
		values = append(values, s.value)
	}
	switch protocol {
	case FixedTest:
		e.fill(values, 0)
		e.addTestRows(slices.DeleteFunc(samples, func(s sample) bool { return math.IsNaN(s.value) }))
	case TimeOrder:
		period, past := r.Test/float64(len(samples)), 1-r.Test/2
		e.fill(values, period/past/(1-r.Validation))
	default:
		e.fill(values, r.Test/(1-r.Test)/(1-r.Validation))
	}
}

// addTestRows sets the interval from both the seeds and the jackknife of their mean, with the
// degrees of freedom of Welch and Satterthwaite. If any seed lacks a jackknife, there is none.
func (e *Estimate) addTestRows(samples []sample) {
	e.unbound()
	if len(samples) < 2 {
		return
	}
	means := make([]float64, len(samples[0].jackknife))
	seeds, parts := float64(len(samples)), float64(len(means))
	for _, s := range samples {
		if len(s.jackknife) != len(means) || parts < 2 {
			return
		}
		floats.AddScaled(means, 1/seeds, s.jackknife)
	}
	ofSeeds, ofRows := e.SD*e.SD/seeds, (parts-1)*stat.PopVariance(means, nil)
	variance := ofSeeds + ofRows
	e.bound(math.Sqrt(variance), variance*variance/(ofSeeds*ofSeeds/(seeds-1)+ofRows*ofRows/(parts-1)))
}

// fill computes the estimate from a value for each seed, of which the lost are NaN.
func (e *Estimate) fill(all []float64, overlap float64) {
	values := slices.DeleteFunc(slices.Clone(all), math.IsNaN)
	e.Runs, e.Lost = len(values), len(all)-len(values)
	e.Mean = stat.Mean(values, nil)
	e.SD = math.NaN()
	e.unbound()
	if n := float64(len(values)); n >= 2 {
		e.SD = stat.StdDev(values, nil)
		e.bound(math.Sqrt((1/n+overlap)*stat.Variance(values, nil)), n-1)
	}
}

// bound sets the interval from a standard error with nu degrees of freedom.
func (e *Estimate) bound(se, nu float64) {
	switch {
	case se == 0 && e.Mean == 0:
		e.SE, e.Low, e.High, e.P = 0, 0, 0, 1
	case se > 1e-12*math.Abs(e.Mean):
		// Student's |T| exceeds t with chance I(ν/(ν + t²); ν/2, ½).
		t, half := e.Mean/se, se*math.Sqrt(nu/mathext.InvRegIncBeta(nu/2, 0.5, 1-Confidence)-nu)
		e.SE, e.Low, e.High, e.P = se, e.Mean-half, e.Mean+half, mathext.RegIncBeta(nu/2, 0.5, nu/(nu+t*t))
	}
}

// Overall averages each method's estimates over the tables, which must be independent
// and scored on one scale. Standard errors combine as in Welch's test. The intervals
// are for the mean over these tables, and say nothing of other tables. A method that
// lacks a mean or an interval on one table lacks it overall.
func (s Summary) Overall() Summary {
	groups, tables := map[Estimate][]Estimate{}, s.Estimates
	s.Estimates = nil
	for _, e := range tables {
		key := Estimate{Table: "all tables", Noise: e.Noise, Rate: e.Rate, Method: e.Method}
		if groups[key] == nil {
			s.Estimates = append(s.Estimates, key)
		}
		groups[key] = append(groups[key], e)
	}
	for i := range s.Estimates {
		all := &s.Estimates[i]
		group := groups[*all]
		var variance, doubt float64
		for _, e := range group {
			v := math.Pow(e.SE/float64(len(group)), 2)
			variance, doubt = variance+v, doubt+v*v/float64(e.Runs-1)
			all.Mean, all.Runs, all.Lost = all.Mean+e.Mean/float64(len(group)), all.Runs+e.Runs, all.Lost+e.Lost
		}
		all.SD = math.NaN()
		all.unbound()
		all.bound(math.Sqrt(variance), variance*variance/doubt)
	}
	s.finish()
	return s
}

func (e *Estimate) unbound() {
	nan := math.NaN()
	e.SE, e.Low, e.High, e.P, e.Holm = nan, nan, nan, nan, nan
}

// finish cuts the intervals off at the metric's range, which loses no value that could be true. It
// keeps the p-values only of differences, and adjusts them for each other.
func (s Summary) finish() {
	p := make([]float64, len(s.Estimates))
	for i := range s.Estimates {
		e := &s.Estimates[i]
		if s.Min < s.Max && s.Min <= e.Mean && e.Mean <= s.Max {
			e.Low, e.High = max(e.Low, s.Min), min(e.High, s.Max)
		}
		if s.Baseline == "" {
			e.P = math.NaN()
		}
		p[i] = e.P
	}
	for i, adjusted := range holm(p) {
		s.Estimates[i].Holm = adjusted
	}
}

// Where returns the summary with only the estimates that keep accepts. Holm stays
// adjusted for them all.
func (s Summary) Where(keep func(Estimate) bool) Summary {
	s.Estimates = slices.DeleteFunc(slices.Clone(s.Estimates), func(e Estimate) bool { return !keep(e) })
	return s
}

// Ranked returns the summary with the best method first, on each table at each rate of
// each noise. Methods without a mean come last.
func (s Summary) Ranked() Summary {
	first := map[Estimate]int{}
	for i, e := range slices.Backward(s.Estimates) {
		first[e.contest()] = i
	}
	s.Estimates = slices.Clone(s.Estimates)
	slices.SortStableFunc(s.Estimates, func(a, b Estimate) int {
		byContest := cmp.Compare(first[a.contest()], first[b.contest()])
		return cmp.Or(byContest, cmp.Compare(s.merit(b.Mean), s.merit(a.Mean)))
	})
	return s
}

// merit turns a score so that more is better.
func (s Summary) merit(score float64) float64 {
	if s.Higher {
		return score
	}
	return -score
}

// Frame returns a line for each estimate. The mean is under "difference" if there is a
// baseline, with "p" and "holm", and "lost" is left out if no run was.
func (s Summary) Frame() dataframe.DataFrame {
	rows, mean := s.Estimates, "mean"
	if s.Baseline != "" {
		mean = "difference"
	}
	columns := append(keyColumns(rows),
		groupby.Series(mean, series.Float, rows, func(e Estimate) float64 { return e.Mean }),
		groupby.Series("low", series.Float, rows, func(e Estimate) float64 { return e.Low }),
		groupby.Series("high", series.Float, rows, func(e Estimate) float64 { return e.High }),
	)
	if s.Baseline != "" {
		columns = append(columns,
			groupby.Series("p", series.Float, rows, func(e Estimate) float64 { return e.P }),
			groupby.Series("holm", series.Float, rows, func(e Estimate) float64 { return e.Holm }))
	}
	columns = append(columns, groupby.Series("runs", series.Int, rows, func(e Estimate) int { return e.Runs }))
	if slices.ContainsFunc(rows, func(e Estimate) bool { return e.Lost > 0 }) {
		columns = append(columns, groupby.Series("lost", series.Int, rows, func(e Estimate) int { return e.Lost }))
	}
	return dataframe.New(columns...)
}

func keyColumns(rows []Estimate) []series.Series {
	return []series.Series{
		groupby.Series("table", series.String, rows, func(e Estimate) string { return e.Table }),
		groupby.Series("noise", series.String, rows, func(e Estimate) string { return e.Noise }),
		groupby.Series("rate", series.Float, rows, func(e Estimate) float64 { return e.Rate }),
		groupby.Series("method", series.String, rows, func(e Estimate) string { return e.Method }),
	}
}
