package compare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// rounding is the share of a score that may be rounding error. Two means of the same counts of
// right answers differ by less, when they were added up in another order.
const rounding = 1e-12

// A rounded value is known to within its slack.
type rounded struct{ value, slack float64 }

// midranks ranks values from the least, and gives those that tie the mean of their places. It also
// returns Σ(t³ − t) over the groups of t that tie.
func midranks(values []rounded) (ranks []float64, ties float64) {
	order := ints.UpTo(len(values))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a].value, values[b].value) })
	ranks = make([]float64, len(values))
	for first := 0; first < len(order); {
		least, end := values[order[first]], first+1
		for end < len(order) && values[order[end]].value-least.value <= least.slack+values[order[end]].slack {
			end++
		}
		for _, i := range order[first:end] {
			ranks[i] = float64(first+1+end) / 2
		}
		t := float64(end - first)
		ties += t*t*t - t
		first = end
	}
	return ranks, ties
}

// friedman returns the mean rank Rⱼ of each of k methods on n tables, and Friedman's test:
//
//	χ² = 12n Σ(Rⱼ − (k + 1)/2)² / (k(k + 1) − Σ(t³ − t)/(n(k − 1)))
func friedman(merits [][]float64) (means []float64, statistic, p float64) {
	n, k := float64(len(merits)), float64(len(merits[0]))
	means = make([]float64, len(merits[0]))
	ties := 0.0
	for _, table := range merits {
		var values []rounded
		for _, merit := range table {
			values = append(values, rounded{-merit, rounding * math.Abs(merit)})
		}
		ranks, tied := midranks(values)
		floats.Add(means, ranks)
		ties += tied
	}
	spread := 0.0
	for j := range means {
		means[j] /= n
		gap := means[j] - (k+1)/2
		spread += gap * gap
	}
	if spread == 0 { // if everything ties, the formula is 0/0
		return means, 0, 1
	}
	statistic = 12 * n * spread / (k*(k+1) - ties/(n*(k-1)))
	return means, statistic, distuv.ChiSquared{K: k - 1}.Survival(statistic)
}

// nemenyi returns the critical difference q·√(k(k + 1)/12n), where the range of k standard normal
// variables is under q with the chance [Confidence].
func nemenyi(methods, tables int) float64 {
	const (
		reach = 10  // standard deviations, past which the normal density is lost in rounding
		nodes = 200 // of the quadrature, which then agrees with SciPy to ten digits
	)
	k, normal := float64(methods), distuv.UnitNormal
	low, high := 0.0, 2.0*reach
	for high-low > rounding {
		q := (low + high) / 2
		leastAt := func(z float64) float64 { return k * normal.Prob(z) * math.Pow(normal.CDF(z+q)-normal.CDF(z), k-1) }
		if quad.Fixed(leastAt, -reach, reach, nodes, quad.Legendre{}, 0) < Confidence {
			low = q
		} else {
			high = q
		}
	}
	return low * math.Sqrt(k*(k+1)/(12*float64(tables)))
}

// The most tables for which Wilcoxon's test is exact. They are SciPy's limits, so that a p-value
// can be checked there.
const (
	mostExact         = 50
	mostExactWithTies = 13
)

// wilcoxon tests the difference between two columns of merits.
func wilcoxon(merits [][]float64, method, rival int) (pair Pair) {
	var sizes []rounded
	var won []bool
	for _, table := range merits {
		gap := table[method] - table[rival]
		size := rounded{math.Abs(gap), rounding * (math.Abs(table[method]) + math.Abs(table[rival]))}
		if size.value <= size.slack {
			pair.Ties++
			continue
		}
		sizes = append(sizes, size)
		won = append(won, gap > 0)
	}
	ranks, ties := midranks(sizes)
	wins := 0.0
	for i, rank := range ranks {
		if won[i] {
			pair.Wins++
			wins += rank
		}
	}
	pair.Losses = len(ranks) - pair.Wins
	n := float64(len(ranks))
	pair.Wilcoxon = min(wins, n*(n+1)/2-wins)
	untied := ties == 0 && pair.Ties == 0
	pair.Exact = n == 0 || len(merits) <= mostExactWithTies || untied && len(merits) <= mostExact
	if pair.Exact {
		pair.P = min(1, 2*signedRankCDF(ranks, pair.Wilcoxon))
		return pair
	}
	null := distuv.Normal{Mu: n * (n + 1) / 4, Sigma: math.Sqrt((n*(n+1)*(2*n+1) - ties/2) / 24)}
	pair.P = 2 * null.CDF(pair.Wilcoxon)
	return pair
}

// signedRankCDF returns the chance that ranks, each counted on the toss of a coin, sum to at most
// w. It counts in halves, of which a midrank is a whole number.
func signedRankCDF(ranks []float64, w float64) float64 {
	ways := make([]float64, int(2*w)+1)
	ways[0] = 1
	for _, rank := range ranks {
		halves := int(2 * rank)
		for sum := len(ways) - 1; sum >= halves; sum-- {
			ways[sum] += ways[sum-halves]
		}
	}
	return math.Ldexp(floats.Sum(ways), -len(ranks))
}

// holm adjusts p-values by Holm's step-down rule, which holds however the tests depend on each
// other. A NaN is no test, and stays as it is.
func holm(p []float64) []float64 {
	tested := slices.DeleteFunc(ints.UpTo(len(p)), func(i int) bool { return math.IsNaN(p[i]) })
	slices.SortFunc(tested, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted := slices.Clone(p)
	least := 0.0
	for rank, i := range tested {
		least = max(least, min(1, float64(len(tested)-rank)*p[i]))
		adjusted[i] = least
	}
	return adjusted
}
