package models

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// An Estimate says how well a model predicts rows like those that it learned from, by
// cross-validation. It scores against the labels as they were given. Where some are wrong, a right
// prediction counts as a miss, and an error that the model has learned counts as a hit.
type Estimate struct {
	Method string // with any setting that tuning chose
	Rows   int
	// Scores has the accuracy and the balanced accuracy, or the absolute error and R².
	Scores []Score
	// LikeGuessing says that the model is not clearly better than ignoring the features.
	LikeGuessing bool
}

// A Score is one metric of an [Estimate].
type Score struct {
	Metric string
	// Low and High bound a 95% interval, in which each group of rows counts as one draw. It allows
	// for the luck of the rows that were scored, and not for that of the rows that were learned from.
	Value, Low, High float64
	// Guess is the score of the best prediction that ignores the features.
	Guess float64
}

const r2 = "R²"

// normalQuantile leaves 2.5% of a normal distribution above it.
const normalQuantile = 1.96

func estimate(method string, p *rml.Predictions, d *rml.Dataset) Estimate {
	e := Estimate{Method: method, Rows: d.Len()}
	if len(p.Classes) > 0 {
		e.Scores = classScores(p, d)
		e.LikeGuessing = !slices.ContainsFunc(e.Scores, func(s Score) bool { return s.Low > s.Guess })
	} else {
		e.Scores, e.LikeGuessing = numberScores(p, d)
	}
	return e
}

func classScores(p *rml.Predictions, d *rml.Dataset) []Score {
	hits, weights := make([]float64, d.Len()), d.Weights()
	sizes := make([]float64, len(p.Classes))
	for i, predicted := range p.Labels() {
		sizes[int(d.Label(i))] += weights[i]
		if predicted == d.Label(i) {
			hits[i] = 1
		}
	}
	balanced := make([]float64, d.Len())
	for i, w := range weights {
		balanced[i] = w / sizes[int(d.Label(i))]
	}
	present := floats.Count(func(size float64) bool { return size > 0 }, sizes)
	return []Score{
		shareScore("accuracy", hits, weights, d, floats.Max(sizes)/floats.Sum(sizes)),
		shareScore("balanced accuracy", hits, balanced, d, 1/float64(present)),
	}
}

// shareScore has Wilson's interval, for as many independent rows as would give the same variance.
// Unlike the normal interval, it has some width when every row is a hit.
func shareScore(metric string, hits, weights []float64, d *rml.Dataset, guess float64) Score {
	share, variance := groupedMean(hits, weights, d)
	rows := float64(d.GroupCount())
	if slices.Min(hits) < slices.Max(hits) && variance > 0 {
		rows = min(share*(1-share)/variance, float64(d.Len()))
	}
	pull := normalQuantile * normalQuantile / rows
	centre := (share + pull/2) / (1 + pull)
	reach := math.Sqrt(pull*max(0, share*(1-share))+pull*pull/4) / (1 + pull)
	return Score{metric, share, max(0, centre-reach), min(centre+reach, 1), guess}
}

func numberScores(p *rml.Predictions, d *rml.Dataset) (scores []Score, likeGuessing bool) {
	labels, weights := d.Labels(), d.Weights()
	residuals := floats.SubTo(make([]float64, d.Len()), p.Labels(), labels)
	mean := stat.Mean(labels, weights)
	sorted, sortedWeights := slices.Clone(labels), slices.Clone(weights)
	stat.SortWeighted(sorted, sortedWeights)
	median := stat.Quantile(0.5, stat.Empirical, sorted, sortedWeights)

	rows := func(value func(y, residual float64) float64) []float64 {
		values := make([]float64, len(labels))
		for i, y := range labels {
			values[i] = value(y, residuals[i])
		}
		return values
	}
	absolute, variance := groupedMean(rows(func(_, r float64) float64 { return math.Abs(r) }), weights, d)
	reach := normalQuantile * math.Sqrt(variance)
	guess := stat.Mean(rows(func(y, _ float64) float64 { return math.Abs(y - median) }), weights)
	scores = []Score{{"absolute error", absolute, max(0, absolute-reach), absolute + reach, guess}}

	// Row by row, a gross error in a label costs the model and the guess alike, and cancels.
	gains := rows(func(y, r float64) float64 { return math.Abs(y-median) - math.Abs(r) })
	gain, variance := groupedMean(gains, weights, d)
	likeGuessing = gain <= normalQuantile*math.Sqrt(variance)

	// 1 − R² is a ratio of two means, and its variance is by the delta method.
	spread := max(stat.MomentAbout(2, labels, mean, weights), math.SmallestNonzeroFloat64)
	ratio := stat.MomentAbout(2, residuals, 0, weights) / spread
	influence := rows(func(y, r float64) float64 { return (r*r - ratio*(y-mean)*(y-mean)) / spread })
	_, variance = groupedMean(influence, weights, d)
	reach = normalQuantile * math.Sqrt(variance)
	scores = append(scores, Score{r2, 1 - ratio, 1 - ratio - reach, min(1-ratio+reach, 1), 0})
	return scores, likeGuessing && scores[1].Low <= 0
}

// groupedMean returns a weighted mean, and its variance if each of d's groups is one independent draw.
func groupedMean(values, weights []float64, d *rml.Dataset) (mean, variance float64) {
	groups := d.Groups()
	if groups == nil {
		groups = ints.UpTo(d.Len())
	}
	mean = stat.Mean(values, weights)
	total := floats.Sum(weights)
	sums := make([]float64, d.GroupCount())
	for i, g := range groups {
		sums[g] += weights[i] / total * (values[i] - mean)
	}
	n := float64(len(sums))
	return mean, floats.Dot(sums, sums) * n / max(1, n-1)
}

// Frame returns a line for each score, with the columns metric, estimate, low, high and guess.
func (e Estimate) Frame() dataframe.DataFrame {
	var metrics []string
	var values, lows, highs, guesses []float64
	for _, s := range e.Scores {
		metrics = append(metrics, s.Metric)
		values = append(values, s.Value)
		lows = append(lows, s.Low)
		highs = append(highs, s.High)
		guesses = append(guesses, s.Guess)
	}
	return dataframe.New(
		series.New(metrics, series.String, "metric"), series.New(values, series.Float, "estimate"),
		series.New(lows, series.Float, "low"), series.New(highs, series.Float, "high"),
		series.New(guesses, series.Float, "guess"))
}

// String gives the scores in words, with their caveat.
func (e Estimate) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Fitted %s to %d rows. By cross-validation:\n", e.Method, e.Rows)
	for _, s := range e.Scores {
		places := 3
		if size := max(s.Value, s.Guess); size > 0 && s.Metric != r2 { // three digits of the larger
			places = max(0, 2-int(math.Floor(math.Log10(size))))
		}
		fmt.Fprintf(&b, "  %-17s  %.*f  (95%% interval %.*f to %.*f; guessing gives %.*f)\n",
			s.Metric, places, s.Value, places, s.Low, places, s.High, places, s.Guess)
	}
	if e.LikeGuessing {
		b.WriteString("That is not clearly better than guessing.\n")
	}
	b.WriteString("These scores are against the labels as given, which may be wrong. Random errors make the model\n" +
		"look worse than it is, and errors that follow the features can make it look better.")
	return b.String()
}
