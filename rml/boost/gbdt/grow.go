package gbdt

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/cart"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// maxStep bounds a Newton step in the log odds. For rows whose label has the probability p,
// that step is 1/p, where ln(1/p) would do.
const maxStep = 10

// A grower grows one tree after another, in the same memory.
type grower struct {
	*run
	team    *team
	all     []*column // those that vary
	columns []*column // those that this tree may use

	pairs                   []pair  // by row
	perGradient, perHessian float64 // how many whole units make 1

	drawn        []int32    // every row, beginning with those that this round sees
	seen         int        // their number
	order, spare []int32    // the same, leaf after leaf, and room to move them
	gathered     []pair     // those of one leaf's rows
	splits       [2][]split // of two sisters, by column
	free         [][]histogram
	leaves       []*leaf
	tree         tree
}

// A leaf is one of the tree so far.
type leaf struct {
	search
	node, depth  int
	rows, unseen []int32
	histograms   []histogram // by column
	best         split
	column       int // of that split
}

func newGrower(ctx context.Context, r *run, t *team) (*grower, error) {
	d, features := r.rows.data, r.coding.Schema.Features
	columns := make([]*column, len(features))
	t.each(len(features), func(j int) {
		switch {
		case ctx.Err() != nil:
		case features[j].Categorical():
			columns[j] = binCategory(d, j, len(features[j].Levels))
		default:
			columns[j] = binNumber(d, j, r.Bins)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	columns = slices.DeleteFunc(columns, func(c *column) bool { return !c.varies() })
	return &grower{
		run: r, team: t, all: columns, columns: columns,
		pairs: make([]pair, d.Len()), gathered: make([]pair, d.Len()),
		drawn: cart.AllRows(d), seen: d.Len(), spare: make([]int32, d.Len()),
		splits: [2][]split{make([]split, len(columns)), make([]split, len(columns))},
	}, nil
}

// load rounds the derivatives by one score to pairs.
func (g *grower) load(d *derivatives, score int) error {
	var total size
	for _, s := range d.sizes[score] {
		total.gradient += s.gradient
		total.hessian += s.hessian
	}
	if !finite(total.gradient + total.hessian) {
		return errNotFinite
	}
	perGradient, perHessian := scaleFor(total.gradient), scaleFor(total.hessian)
	g.perGradient, g.perHessian = perGradient, perHessian

	// One copy is rounded first, so that weight 2 is exactly two rows. Of very many copies, each
	// would round to nothing, so they are taken in lots.
	const mostLots = 1 << 20
	lot := 1.0
	if !g.rows.uniform {
		lot = max(1, floats.Sum(d.weights)/mostLots)
	}
	g.team.eachBlock(len(g.pairs), func(from, to int) {
		gradients, hessians, pairs := d.gradients[score][from:to], d.hessians[score][from:to], g.pairs[from:to]
		if g.rows.uniform {
			for i := range pairs {
				pairs[i] = pack(whole(gradients[i]*perGradient), whole(hessians[i]*perHessian))
			}
			return
		}
		for i, w := range d.weights[from:to] {
			lots := w / lot
			pairs[i] = pack(whole(lots*math.RoundToEven(gradients[i]*perGradient*lot)),
				whole(lots*math.RoundToEven(hessians[i]*perHessian*lot)))
		}
	})
	return nil
}

// whole rounds a number of under 2⁵¹, and is quicker than math.RoundToEven. Adding the shift
// leaves no room for a fraction, and puts the units in the last bit.
func whole(v float64) int64 {
	const shift = 3 << 51
	return int64(math.Float64bits(v+shift) - math.Float64bits(shift))
}

// sample draws the rows that a round sees.
func (g *grower) sample() {
	in := make([]uint8, slices.Max(g.groups)+1)
	for group := range in {
		in[group] = uint8(bit(g.rng.Float64() < g.RowFraction))
	}
	g.drawn = cart.AllRows(g.rows.data)
	g.seen = partition(g.drawn, g.spare, func(row int32) int { return int(in[g.groups[row]]) })
}

// grow returns a tree for the loaded pairs, and adds its steps to the scores.
func (g *grower) grow(scores []float64) tree {
	if g.FeatureFraction < 1 && len(g.all) > 0 {
		count := max(1, int(math.Round(g.FeatureFraction*float64(len(g.all)))))
		g.columns = ints.Pick(g.all, slices.Sorted(slices.Values(g.rng.Perm(len(g.all))[:count])))
	}
	g.order = append(g.order[:0], g.drawn...)
	g.tree = append(g.tree[:0], node{})
	var total pair
	for _, row := range g.order[:g.seen] {
		total += g.pairs[row]
	}
	g.leaves = append(g.leaves[:0], g.newLeaf(0, 0, g.order[:g.seen], g.order[g.seen:], total))
	g.examine(g.leaves[0], nil)

	for len(g.leaves) < g.Leaves {
		best := 0
		for i, l := range g.leaves {
			if l.best.gain > g.leaves[best].best.gain {
				best = i
			}
		}
		if g.leaves[best].best.gain == 0 {
			break
		}
		g.divide(best)
	}

	for _, l := range g.leaves {
		step := g.step(l.total)
		g.tree[l.node].value = step
		addTo(scores, l.rows, step)
		addTo(scores, l.unseen, step)
		if l.histograms != nil {
			g.free = append(g.free, l.histograms)
		}
	}
	return slices.Clone(g.tree)
}

// step returns what a leaf adds to the score.
func (g *grower) step(total pair) float64 {
	newton := -gradientOf(total) / g.perGradient / (max(1, hessianOf(total))/g.perHessian + g.Penalty)
	if g.rows.classes > 0 {
		newton = min(max(newton, -maxStep), maxStep)
	}
	return g.Rate * newton
}

func (g *grower) newLeaf(node, depth int, rows, unseen []int32, total pair) *leaf {
	weight := float64(len(rows))
	if !g.rows.uniform {
		weight = 0
		for _, row := range rows {
			weight += g.rows.weights[row]
		}
	}
	least := float64(math.MaxInt32)
	if weight > 0 && depth < g.MaxDepth {
		least = min(max(1, hessianOf(total)/weight*g.MinLeaf), least)
	}
	s := search{total, int32(least), g.Penalty * g.perHessian}
	return &leaf{search: s, node: node, depth: depth, rows: rows, unseen: unseen}
}

// splittable reports whether the leaf has enough for two.
func (l *leaf) splittable() bool { return l != nil && hessianOf(l.total) >= 2*float64(l.least) }

// divide makes the best split of a leaf.
func (g *grower) divide(at int) {
	parent := g.leaves[at]
	c := g.columns[parent.column]
	n, goesLeft, sum := parent.rule(parent.best, c, &parent.histograms[parent.column])
	n.left = int32(len(g.tree))
	g.tree[parent.node] = n
	g.tree = append(g.tree, node{}, node{})

	count := goesLeft.divide(parent.rows, g.spare, c.codes)
	unseen := goesLeft.divide(parent.unseen, g.spare, c.codes)
	small := g.newLeaf(int(n.left), parent.depth+1, parent.rows[:count], parent.unseen[:unseen], sum)
	large := g.newLeaf(int(n.left)+1, parent.depth+1, parent.rows[count:], parent.unseen[unseen:], parent.total-sum)
	g.leaves[at] = small
	g.leaves = append(g.leaves, large)
	if len(small.rows) > len(large.rows) {
		small, large = large, small
	}
	large.histograms = parent.histograms
	if len(g.leaves) < g.Leaves {
		g.examine(small, large)
	}
}

// examine finds the best splits of two sisters. Only the smaller's rows are tallied: the larger
// comes with their parent's histograms, and is what is left. The root has no sister.
func (g *grower) examine(small, large *leaf) {
	if !small.splittable() && !large.splittable() {
		return
	}
	if len(g.free) == 0 {
		g.free = append(g.free, make([]histogram, len(g.columns)))
	}
	small.histograms = g.free[len(g.free)-1]
	g.free = g.free[:len(g.free)-1]
	pairs := g.pairs
	if len(small.rows) < len(pairs) {
		pairs = g.gathered[:len(small.rows)]
		for i, row := range small.rows {
			pairs[i] = g.pairs[row]
		}
	}

	sisters := [2]*leaf{small, large}
	g.team.each((len(g.columns)+abreast-1)/abreast, func(task int) {
		from, to := task*abreast, min((task+1)*abreast, len(g.columns))
		tally(small.histograms[from:to], g.columns[from:to], small.rows, pairs)
		for j := from; j < to; j++ {
			if large == nil {
				small.histograms[j].accumulate(g.columns[j].bins)
			} else {
				small.histograms[j].accumulateFrom(&large.histograms[j], g.columns[j].bins)
			}
			for side, l := range sisters {
				if l.splittable() {
					g.splits[side][j] = l.of(g.columns[j], &l.histograms[j])
				}
			}
		}
	})
	for side, l := range sisters {
		for j := range g.columns {
			if l.splittable() && g.splits[side][j].gain > l.best.gain {
				l.best = g.splits[side][j]
				l.column = j
			}
		}
	}
}
