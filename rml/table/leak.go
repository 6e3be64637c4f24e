package table

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// leaks warns of features that give the label away. A model would lean on such a
// column, and agree with a wrong label wherever the column does.
func leaks(d *rml.Dataset) []Notice {
	const fewest, most = 20, 2000 // rows to judge by
	if d.Len() < fewest {
		return nil
	}
	rows := make([]int, min(d.Len(), most))
	draw := rand.New(rand.NewPCG(0, 0))
	for at := range rows { // one from each stretch, so that no period in the rows can hide a class
		first, next := at*d.Len()/len(rows), (at+1)*d.Len()/len(rows)
		rows[at] = first + draw.IntN(next-first)
	}
	distinct := sync.OnceValue(func() []int { return withoutDuplicates(d, rows) })
	s := d.Schema()
	find := func(j int, rows []int) string {
		if s.Features[j].Text != "" { // text that tells the classes apart is doing its job
			return ""
		}
		pairs := make([]pair, 0, len(rows))
		for _, i := range rows {
			if x := d.Row(i)[j]; !math.IsNaN(x) {
				pairs = append(pairs, pair{x, d.Label(i)})
			} else if s.Classes != nil { // a date of death gives away who lived
				pairs = append(pairs, pair{missing, d.Label(i)})
			}
		}
		if len(pairs) < max(fewest, len(rows)/2) {
			return ""
		}
		slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y)) })
		return leak(pairs, s.Features[j], s.Classes)
	}
	findings := make([]string, len(s.Features))
	grid.Each(len(s.Features), func(j int) {
		if finding := find(j, rows); finding != "" && (len(distinct()) < fewest || find(j, distinct()) != "") {
			findings[j] = finding
		}
	})
	var notices []Notice
	for j, finding := range findings {
		if name := s.Features[j].Name; finding != "" {
			notices = append(notices, Notice{Column: name, Warning: true,
				Text: finding + ", so it may give the label away", Fixes: []Fix{{"ignore", name, "leaves it out"}}})
		}
	}
	return notices
}

// withoutDuplicates keeps the first of rows that repeat each other. They share every value and
// their label, so any feature would seem to give it away.
func withoutDuplicates(d *rml.Dataset, rows []int) (kept []int) {
	sample, _ := d.Subset(rows)        // they are its own rows
	sample, _ = sample.WithGroups(nil) // which always suits
	groups := sample.GroupDuplicates().Groups()
	if groups == nil {
		return rows
	}
	for _, alike := range groupby.Key(ints.UpTo(len(rows)), func(at int) int { return groups[at] }) {
		kept = append(kept, rows[alike[0]])
	}
	return kept
}

// A pair is a feature's value and the label in one row.
type pair struct{ x, y float64 }

// missing stands for a missing value, and sorts before any other.
const missing = -2 * limit.Magnitude

// leak says how a feature gives the label away, or returns "". The pairs are sorted.
func leak(pairs []pair, f rml.Feature, classes []string) string {
	const (
		unexplained = 0.002 // less of the label than honest measurements leave
		copied      = 0.6   // more rows than a category would share with the label by chance
		fewest      = 5     // errors of always guessing the commonest class; fewer are too few to judge by
		gain        = 25    // times fewer errors than that
	)
	switch {
	case classes == nil && !f.Categorical():
		if math.Abs(rankCorrelation(pairs)) > 1-unexplained {
			return "it puts the rows in almost the same order as the label, or the reverse"
		}
	case classes == nil:
		if spreadWithinLevels(pairs) < unexplained {
			return "its levels all but fix the label"
		}
	default:
		if share := sameNames(pairs, f.Levels, classes); share > copied {
			return fmt.Sprintf("it repeats the label in %.0f%% of rows", 100*share)
		}
		if wrong, baseline := mistakes(pairs, len(classes)); baseline >= fewest && gain*wrong <= baseline {
			return "it alone tells the classes apart"
		}
	}
	return ""
}

// ties calls visit with each run of pairs that share a value of the feature.
func ties(pairs []pair, visit func(run []pair)) {
	for len(pairs) > 0 {
		n := 1
		for n < len(pairs) && pairs[n].x == pairs[0].x {
			n++
		}
		visit(pairs[:n])
		pairs = pairs[n:]
	}
}

// mistakes counts the errors in guessing each row's class from the rows that share its
// value, or for a lone value from the one before. It forgives one such error at the
// start of each class. It also counts the errors of always guessing the commonest.
func mistakes(pairs []pair, classes int) (wrong, baseline int) {
	totals := make([]int, classes)
	changes := 0
	before := -1.0
	ties(pairs, func(run []pair) {
		var most, streak int
		var commonest float64
		for i, p := range run {
			totals[int(p.y)]++
			if i > 0 && p.y != run[i-1].y {
				streak = 0
			}
			streak++
			if streak > most {
				most = streak
				commonest = p.y
			}
		}
		wrong += len(run) - most
		if most == 1 && commonest != before {
			changes++
		}
		before = commonest
	})
	return wrong + max(0, changes-classes), len(pairs) - slices.Max(totals)
}

// sameNames returns the share of rows in which a category is spelled as the label
// is. Answers such as yes and no do not count, since many questions share them.
func sameNames(pairs []pair, levels, classes []string) float64 {
	fold := func(names []string) (keys []string) {
		for _, name := range names {
			keys = append(keys, column.Fold(name))
		}
		return keys
	}
	if levels == nil {
		return 0
	}
	levels, classes = fold(levels), fold(classes)
	if column.HasWord(classes, "yes", "y", "true", "t", "1", "high", "positive", "present") {
		return 0
	}
	same := 0
	for _, p := range pairs {
		if p.x != missing && levels[int(p.x)] == classes[int(p.y)] {
			same++
		}
	}
	return float64(same) / float64(len(pairs))
}

// spreadWithinLevels returns the label's variance within levels, as a share of all.
func spreadWithinLevels(pairs []pair) float64 {
	var labels []float64
	squares := 0.0
	freedom := 0
	ties(pairs, func(run []pair) {
		for _, p := range run {
			labels = append(labels, p.y)
		}
		if n := len(run) - 1; n > 0 {
			squares += float64(n) * stat.Variance(labels[len(labels)-len(run):], nil)
			freedom += n
		}
	})
	return squares / float64(freedom) / stat.Variance(labels, nil)
}

// rankCorrelation returns Spearman's ρ. It overwrites the pairs.
func rankCorrelation(pairs []pair) float64 {
	for range 2 { // rank x, then swap the sides and do so again
		below := 0
		ties(pairs, func(run []pair) {
			for i, p := range run {
				run[i] = pair{p.y, float64(below) + float64(len(run))/2}
			}
			below += len(run)
		})
		slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.x, b.x) })
	}
	x, y := make([]float64, len(pairs)), make([]float64, len(pairs))
	for i, p := range pairs {
		x[i], y[i] = p.x, p.y
	}
	return stat.Correlation(x, y, nil)
}
