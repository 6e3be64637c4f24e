package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

// Ranks compares methods across tables by their order on each, as Demšar (2006) advises. Scores
// need not be on one scale. The tables are taken to be independent, and a sample of those that
// matter, so these tests speak of other tables as [Summary.Overall] does not.
type Ranks struct {
	Metric string
	Tables int
	// Settings counts the rates of noise over which each score was averaged.
	Settings int
	// Methods has the best first.
	Methods []MeanRank
	// Friedman is the statistic of Friedman's test that all the methods rank alike, corrected for
	// ties. P is its p-value by the χ² approximation, which is rough with under about ten tables.
	Friedman, P float64
	// CriticalDifference is the least gap between mean ranks that Nemenyi's test finds
	// significant, at the level 1 − [Confidence].
	CriticalDifference float64
	Pairs              Pairs
}

// A MeanRank is a method's mean place over the tables. The best on a table has the place 1, and
// methods that tie share their places equally.
type MeanRank struct {
	Method string
	Rank   float64
}

// Pairs has each pair of methods once, in the order of their ranks.
type Pairs []Pair

// A Pair is Wilcoxon's signed-rank test of two methods over the tables. Unlike Nemenyi's, it does
// not depend on which other methods were run, but it weighs differences on one table against those
// on another. With five tables or fewer, P cannot fall below 0.05.
type Pair struct {
	// Method has the better mean rank.
	Method, Rival string
	// Wins, Ties and Losses count the tables, for Method. The test leaves the ties out.
	Wins, Ties, Losses int
	// Wilcoxon is the smaller of the sums of the ranks of the wins and of the losses.
	Wilcoxon float64
	// P is two-sided, and Holm is P adjusted for all the pairs.
	P, Holm float64
	// Exact is false if P is from the normal approximation. As in SciPy, that is so over 50 tables,
	// or over 13 if any difference is zero or as large as another.
	Exact bool
}

// Ranks ranks the methods by their means on each table. Means that differ by rounding error tie.
//
// One table at several rates of noise is no more than one table, so its means are first averaged
// over the rates. To rank at one rate, choose it with [Summary.Where].
func (s Summary) Ranks() (Ranks, error) {
	methods := distinct(s.Estimates, func(e Estimate) string { return e.Method })
	merits, err := s.merits(methods)
	if err != nil {
		return Ranks{}, fmt.Errorf("compare: %w", err)
	}
	r := Ranks{Metric: s.Metric, Tables: len(merits), Settings: len(distinct(s.Estimates, Estimate.setting))}
	var means []float64
	means, r.Friedman, r.P = friedman(merits)
	r.CriticalDifference = nemenyi(len(methods), r.Tables)
	for j, method := range methods {
		r.Methods = append(r.Methods, MeanRank{method, means[j]})
	}
	slices.SortStableFunc(r.Methods, func(a, b MeanRank) int { return cmp.Compare(a.Rank, b.Rank) })

	var p []float64
	for i, better := range r.Methods {
		for _, worse := range r.Methods[i+1:] {
			pair := wilcoxon(merits, slices.Index(methods, better.Method), slices.Index(methods, worse.Method))
			pair.Method, pair.Rival = better.Method, worse.Method
			r.Pairs = append(r.Pairs, pair)
			p = append(p, pair.P)
		}
	}
	for i, adjusted := range holm(p) {
		r.Pairs[i].Holm = adjusted
	}
	return r, nil
}

// merits returns a row for each table and a column for each method, in which more is better.
func (s Summary) merits(methods []string) ([][]float64, error) {
	tables := groupby.Key(s.Estimates, func(e Estimate) string { return e.Table })
	switch {
	case s.Baseline != "":
		return nil, errors.New("differences leave the baseline out, so they cannot be ranked; rank the Means")
	case len(tables) < 2 || len(methods) < 2:
		return nil, fmt.Errorf("ranks need at least two tables and two methods, not %d and %d; "+
			"on one table, use Differences", len(tables), len(methods))
	}
	merits := make([][]float64, len(tables))
	for i, table := range tables {
		settings := len(groupby.Key(table, Estimate.contest))
		for _, method := range methods {
			var means []float64
			for _, e := range table {
				if e.Method == method && math.Abs(e.Mean) <= math.MaxFloat64 {
					means = append(means, e.Mean)
				}
			}
			if len(means) != settings {
				return nil, fmt.Errorf("the method %q needs one score on the table %q at each rate of noise; "+
					"leave out that method or that table with Where", method, table[0].Table)
			}
			merits[i] = append(merits[i], s.merit(stat.Mean(means, nil)))
		}
	}
	return merits, nil
}

// Groups returns the longest runs of methods that are not shown to differ, which a
// critical-difference diagram joins with bars. Unless Friedman's test finds a difference, that is
// all of them. Otherwise they are the runs of two or more within the critical difference.
func (r Ranks) Groups() (groups [][]MeanRank) {
	covered := 0
	for first, best := range r.Methods {
		end := first + 1
		for end < len(r.Methods) && (r.P >= 1-Confidence || r.Methods[end].Rank-best.Rank < r.CriticalDifference) {
			end++
		}
		if end > covered && end-first > 1 {
			groups = append(groups, slices.Clone(r.Methods[first:end]))
		}
		covered = end
	}
	return groups
}

// Frame returns the columns method and rank.
func (r Ranks) Frame() dataframe.DataFrame {
	return dataframe.New(
		groupby.Series("method", series.String, r.Methods, func(m MeanRank) string { return m.Method }),
		groupby.Series("rank", series.Float, r.Methods, func(m MeanRank) float64 { return m.Rank }),
	)
}

// Frame returns a line for each pair, with the fields of [Pair].
func (pairs Pairs) Frame() dataframe.DataFrame {
	return dataframe.New(
		groupby.Series("method", series.String, pairs, func(p Pair) string { return p.Method }),
		groupby.Series("rival", series.String, pairs, func(p Pair) string { return p.Rival }),
		groupby.Series("wins", series.Int, pairs, func(p Pair) int { return p.Wins }),
		groupby.Series("ties", series.Int, pairs, func(p Pair) int { return p.Ties }),
		groupby.Series("losses", series.Int, pairs, func(p Pair) int { return p.Losses }),
		groupby.Series("wilcoxon", series.Float, pairs, func(p Pair) float64 { return p.Wilcoxon }),
		groupby.Series("p", series.Float, pairs, func(p Pair) float64 { return p.P }),
		groupby.Series("holm", series.Float, pairs, func(p Pair) float64 { return p.Holm }),
		groupby.Series("exact", series.Bool, pairs, func(p Pair) bool { return p.Exact }),
	)
}

// String reports Friedman's test and the critical difference.
func (r Ranks) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Ranks by %s on %d tables", r.Metric, r.Tables)
	if r.Settings > 1 {
		fmt.Fprintf(&b, ", each averaged over %d rates of noise", r.Settings)
	}
	fmt.Fprintf(&b, ". Friedman's test: χ² = %.2f, p = %.2g. Nemenyi's critical difference is %.2f.",
		r.Friedman, r.P, r.CriticalDifference)
	return b.String()
}
