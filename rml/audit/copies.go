package audit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// groupNearCopies holds out together the rows that nearly repeat each other, as one subject's visits
// do. They would otherwise vouch for a wrong label that they share.
func (r *Report) groupNearCopies(ctx context.Context) error {
	const (
		mostRows       = 60_000 // every pair of rows is compared
		groupsPerClass = 5      // with fewer, the tight clusters are the classes themselves
	)
	n := r.data.Len()
	points := r.table.Points().Rows(0, n)
	reach, found := copyReach(measurements(points))
	if !found {
		return nil
	}
	if n > mostRows {
		r.notef("Many rows nearly repeat others, and may vouch for their wrong labels. " +
			"Group them by a column, if one says which.")
		return nil
	}
	groups, err := link(ctx, points, reach)
	if err != nil {
		return err
	}
	grouped, err := r.data.WithGroups(groups)
	if err != nil || grouped.GroupCount() < groupsPerClass*max(2, r.data.Schema().Outputs()) {
		return err
	}
	r.notef("Many rows nearly repeat others, as one subject's visits do, so the %d rows were held out in %d groups. "+
		"If a column says which rows belong together, group by that.", n, grouped.GroupCount())
	r.data = grouped
	return r.prepare()
}

// copyReach returns the squared distance within which rows are copies, if many have one. A row has
// copies if there is a gap after its first few neighbours that chance does not explain. Among rows
// scattered in d dimensions, neighbour k+1 is over t times as far as neighbour k with probability t^(−kd).
func copyReach(points simd.Matrix) (reach float64, found bool) {
	const (
		probes     = 200
		mostCopies = 15   // of one row; as many neighbours again show the dimension
		leastGap   = 1.5  // as a ratio of distances
		surprise   = 6    // −log probability, which chance gives 3% of rows at some k
		leastShare = 0.25 // of rows with copies; clumps give real tables up to a fifth
		margin     = 1.3  // on a squared distance that spans the copies of nine rows in ten
	)
	n, width := points.Dims()
	if n <= 2*mostCopies+1 || width == 0 {
		return 0, false
	}
	var neighbourhoods [][]float64 // squared distances, from the row's own
	logGap := func(d []float64, k int) float64 { return math.Log(d[k+1]/d[k]) / 2 }
	var inverseDimensions []float64 // by Levina and Bickel's estimator
	for _, i := range random.New(0, "copies", 0).Perm(n)[:min(n, probes)] {
		var d []float64
		for _, other := range simd.Nearest(points, points.Row(i), 2*mostCopies+2, nil) {
			d = append(d, other.SquaredDistance)
		}
		slices.Sort(d)
		if d[1] == 0 { // exact duplicates are judged elsewhere
			continue
		}
		neighbourhoods = append(neighbourhoods, d)
		inverse := 0.0
		for k := mostCopies + 1; k <= 2*mostCopies; k++ {
			inverse += float64(k) * logGap(d, k) / mostCopies
		}
		inverseDimensions = append(inverseDimensions, inverse)
	}
	usual := floats.Sum(inverseDimensions) / float64(len(inverseDimensions))
	var spans []float64
	for at, d := range neighbourhoods {
		dimension := 1 / max(usual, inverseDimensions[at]) // a part of the table may lie along a line
		most, span := float64(surprise), 0.0
		for k := 1; k <= mostCopies; k++ {
			if s := float64(k) * dimension * logGap(d, k); s > most && logGap(d, k) > math.Log(leastGap) {
				most, span = s, d[k]
			}
		}
		if span > 0 {
			spans = append(spans, span)
		}
	}
	if float64(len(spans)) < leastShare*float64(min(n, probes)) {
		return 0, false
	}
	slices.Sort(spans)
	return margin * stat.Quantile(0.9, stat.Empirical, spans, nil), true
}

// measurements returns the coordinates that have many values. The others part rows into clumps
// of one category or count, which are no copies.
func measurements(points simd.Matrix) simd.Matrix {
	const few = 12
	n, width := points.Dims()
	var kept []int
	for j := range width {
		values := map[float64]bool{}
		for i := 0; i < n && len(values) <= few; i++ {
			values[points.At(i, j)] = true
		}
		if len(values) > few {
			kept = append(kept, j)
		}
	}
	picked := simd.New(n, len(kept))
	for i := range n {
		for at, j := range kept {
			picked.Row(i)[at] = points.At(i, j)
		}
	}
	return picked
}

// link gives each row the number of the first row that is within a squared distance of it, and is
// not itself so taken. Unlike single linkage, that cannot chain.
func link(ctx context.Context, points simd.Matrix, reach float64) ([]int, error) {
	const block = 64
	n, _ := points.Dims()
	groups := ints.UpTo(n)
	buffer := make([]float64, block*n)
	var near []int
	for first := 0; first < n; first += block {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		end := min(first+block, n)
		distances := simd.View(end-first, n-first, buffer)
		simd.SquaredDistances(distances, points.Rows(first, end), points.Rows(first, n))
		for i := first; i < end; i++ {
			if groups[i] != i {
				continue
			}
			near = simd.AppendAtMost(near[:0], distances.Row(i-first), reach)
			for _, at := range near {
				if other := first + at; other > i && groups[other] == other {
					groups[other] = i
				}
			}
		}
	}
	return groups, nil
}
