package cart

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// awkward returns rows with a smooth feature, one of two or four values, a sparse one and
// a category, any of which may have gaps. They are half of a table, so some ranks have no row.
func awkward(rng *rand.Rand, n, classes int) *rml.Dataset {
	s := rml.Schema{
		Features: []rml.Feature{{Name: "smooth"}, {Name: "coarse"}, {Name: "sparse"}, {Name: "kind", Levels: []string{"a", "b", "c"}}},
		Classes:  []string{"p", "q", "r", "s", "t"}[:classes],
	}
	x, y, w := mat.NewDense(2*n, 4, nil), make([]float64, 2*n), make([]float64, 2*n)
	gaps, coarse, uneven := rng.IntN(16), 2+2*rng.IntN(2), float64(rng.IntN(2))
	for i := range y {
		row := []float64{rng.NormFloat64(), float64(rng.IntN(coarse)), max(0, rng.NormFloat64()-1), float64(rng.IntN(3))}
		if y[i], w[i] = row[0]/2+row[2]+row[3]/2+rng.NormFloat64(), 1+uneven*rng.ExpFloat64(); classes > 0 {
			y[i] = math.Mod(math.Floor(math.Abs(y[i])), float64(classes))
		}
		for j := range row {
			if gaps>>j&1 == 1 && rng.IntN(6) == 0 {
				row[j] = math.NaN()
			}
		}
		x.SetRow(i, row)
	}
	return fixture.Must(fixture.Must(fixture.Must(rml.New(s, x, y)).WithWeights(w)).Subset(ints.UpTo(n)))
}

func draw(t *rapid.T, most int, classes ...int) (*rml.Dataset, *rand.Rand) {
	rng := random.New(rapid.Uint64().Draw(t, "seed"), "cart", 0)
	return awkward(rng, 1+rng.IntN(most), rapid.SampledFrom(classes).Draw(t, "classes")), rng
}

// mean returns the weighted mean target of some rows, their weight, and their squared error.
func mean(d *rml.Dataset, s rml.Schema, rows []int32) (value []float64, weight, scatter float64) {
	value = make([]float64, s.Outputs())
	for _, row := range rows {
		w := d.Weight(int(row))
		k, v := batch.Target(s.Task(), d.Label(int(row)))
		value[k], weight, scatter = value[k]+w*v, weight+w, scatter+w*v*v
	}
	floats.Scale(1/weight, value)
	return value, weight, scatter - weight*floats.Dot(value, value)
}

// sides applies a rule as its comment describes it.
func sides(d *rml.Dataset, r Rule, rows []int32) (left, right []int32) {
	for _, row := range rows {
		v := d.Row(int(row))[r.Feature]
		if math.IsNaN(v) && r.MissingLeft || r.Level && v == r.Threshold || !r.Level && v <= r.Threshold {
			left = append(left, row)
		} else {
			right = append(right, row)
		}
	}
	return left, right
}

// everyRule lists the rules that a node may choose from, and some that divide nothing.
func everyRule(d *rml.Dataset, s rml.Schema, rows []int32) (rules []Rule) {
	for j, f := range s.Features {
		rules = append(rules, Rule{Feature: int32(j), Threshold: anyValue})
		for _, row := range rows {
			r := Rule{Feature: int32(j), Level: f.Categorical(), Threshold: d.Row(int(row))[j]}
			other := r
			other.MissingLeft = !r.Level
			if !math.IsNaN(r.Threshold) && !slices.Contains(rules, r) {
				rules = append(rules, r, other)
			}
		}
	}
	return rules
}

func TestEveryNodeAgainstAllItsSplits(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		d, rng := draw(t, 120, 0, 2, 5)
		s, o := d.Schema(), Options{Depth: 6, MinLeaf: float64(rng.IntN(2)) * 2.5, Inner: true, Extra: rng.IntN(4) == 0}
		tree := fixture.Must(NewGrower(fixture.Must(NewTable(t.Context(), d)), o).Grow(t.Context(), AllRows(d), rng))
		errorOf := func(r Rule, rows []int32) float64 {
			left, right := sides(d, r, rows)
			_, leftWeight, leftError := mean(d, s, left)
			_, rightWeight, rightError := mean(d, s, right)
			if left == nil || right == nil || min(leftWeight, rightWeight) < o.MinLeaf {
				return math.Inf(1)
			}
			return leftError + rightError
		}
		var check func(at int32, rows []int32, depth int)
		check = func(at int32, rows []int32, depth int) {
			want, _, scatter := mean(d, s, rows)
			got := mat.NewDense(1, s.Outputs(), nil)
			if tree.Add(got, []int32{0}, []int32{at}); !floats.EqualApprox(got.RawRowView(0), want, 1e-9) {
				t.Fatalf("node %d predicts %v, want %v", at, got.RawRowView(0), want)
			}
			n, least := tree.nodes[at], math.Inf(1)
			if !o.Extra { // which need only be a split that is allowed
				for _, r := range everyRule(d, s, rows) {
					least = min(least, errorOf(r, rows))
				}
			}
			if n.right == 0 {
				if depth < o.Depth && scatter > 1e-9 && !math.IsInf(least, 1) {
					t.Fatalf("node %d is a leaf, and could be split", at)
				}
				if leaves := tree.Route(d, rows); slices.Min(leaves) != at || slices.Max(leaves) != at {
					t.Fatalf("the rows of leaf %d are routed to %v", at, leaves)
				}
				return
			}
			if e := errorOf(n.Rule, rows); e > least+1e-9 || math.IsInf(e, 1) {
				t.Fatalf("node %d leaves an error of %g with %+v, and the best split %g", at, e, n.Rule, least)
			}
			left, right := sides(d, n.Rule, rows)
			check(at+1, left, depth+1)
			check(n.right, right, depth+1)
		}
		check(0, AllRows(d), 0)
	})
}

func TestTiesGoToTheFirstFeatureAndTheLowestThreshold(t *testing.T) {
	x := mat.NewDense(4, 2, []float64{0, 3, 1, 2, 2, 1, 3, 0})
	for _, s := range []rml.Schema{{}, {Classes: []string{"a", "b"}}} {
		d := fixture.Must(fixture.Must(rml.New(s, x, []float64{0, 1, 1, 0})).WithWeights([]float64{0.1, 0.7, 0.7, 0.1}))
		tree := fixture.Must(NewGrower(fixture.Must(NewTable(t.Context(), d)), Options{Depth: 1}).Grow(t.Context(), AllRows(d), nil))
		if got := tree.nodes[0].Rule; got != (Rule{Threshold: 0.5}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestRadixSortOfWideRanks(t *testing.T) {
	rng := random.New(1, "cart", 0)
	for _, n := range []int{fewRows + 1, 300, 5000} {
		for _, span := range []uint32{20_000, 1 << 22, 1<<22 + 1, 1 << 31} {
			o := sorter{low: 7, high: 7 + span - 1}
			for range n {
				o.ranks = append(o.ranks, o.low+rng.Uint32N(span))
			}
			if keys := o.order(nil, 1).keys; !slices.IsSorted(keys) || len(slices.Compact(keys)) != n {
				t.Errorf("%d ranks in a span of %d are out of order, or lost", n, span)
			}
		}
	}
}

// The weights change as boosting changes them, so the histogram is updated and not refilled.
func TestStumpsAreTreesOfDepthOne(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		d, _ := draw(t, 1500, 2, 5)
		stumps, weights, said, factor := fixture.Must(NewStumps(t.Context(), d)), d.Weights(), make([]int, d.Len()), 0.0
		floats.Scale(1/floats.Sum(weights), weights)
		for range 8 {
			stump, weighted := stumps.Fit(weights, factor, said), fixture.Must(d.WithWeights(weights))
			tree := fixture.Must(NewGrower(fixture.Must(NewTable(t.Context(), weighted)), Options{Depth: 1}).Grow(t.Context(), AllRows(d), nil))
			if root := tree.nodes[0]; root.right != 0 && root.Rule != stump.Rule {
				t.Fatalf("the stump has %+v, and the tree %+v", stump.Rule, root.Rule)
			}
			shares := mat.NewDense(d.Len(), len(d.Schema().Classes), nil)
			tree.Add(shares, AllRows(d), tree.Route(d, AllRows(d)))
			for i := range said {
				if want := Heaviest(shares.RawRowView(i)); said[i] != want || stump.Class(d.Row(i)) != want {
					t.Fatalf("row %d gets the classes %d and %d, want %d", i, said[i], stump.Class(d.Row(i)), want)
				}
				if said[i] != int(d.Label(i)) {
					weights[i] *= 1.7
				}
			}
			factor = 1 / floats.Sum(weights)
			floats.Scale(factor, weights)
		}
	})
}

func FuzzDecode(f *testing.F) {
	d := awkward(random.New(1, "cart", 0), 30, 5)
	tree := fixture.Must(NewGrower(fixture.Must(NewTable(f.Context(), d)), Options{Depth: 3}).Grow(f.Context(), AllRows(d), nil))
	packed := tree.Encode()
	if back, ok := Decode(packed, d.Schema()); !ok || !reflect.DeepEqual(back, tree) {
		f.Fatalf("got %v, want %v", back, tree)
	}
	for cut := range packed {
		if _, ok := Decode(packed[:cut], d.Schema()); ok {
			f.Errorf("decoded the first %d of %d bytes", cut, len(packed))
		}
	}
	f.Add(packed)
	f.Fuzz(func(t *testing.T, b []byte) {
		if tree, ok := Decode(b, d.Schema()); ok {
			sums := mat.NewDense(d.Len(), 5, nil)
			if tree.Add(sums, AllRows(d), tree.Route(d, AllRows(d))); floats.HasNaN(sums.RawMatrix().Data) {
				t.Error("a decoded tree predicts NaN")
			}
		}
	})
}

// There are more two-valued columns here than a word has bits.
func TestFlagsChangeNoTree(t *testing.T) {
	rng := random.New(1, "cart", 0)
	x, y, w := mat.NewDense(400, maxFlags+6, nil), make([]float64, 400), make([]float64, 400)
	x.Apply(func(_, j int, _ float64) float64 { return float64(3*bit(rng.IntN(8) <= j%7) - 1) }, x)
	for _, s := range []rml.Schema{{}, {Classes: []string{"a", "b"}}, {Classes: []string{"a", "b", "c", "d", "e"}}} {
		for i := range y {
			y[i], w[i] = float64(rng.IntN(max(2, len(s.Classes)))), rng.ExpFloat64()
		}
		d := fixture.Must(fixture.Must(rml.New(s, x, y)).WithWeights(w))
		table := fixture.Must(NewTable(t.Context(), d))
		grow := func() *Tree {
			return fixture.Must(NewGrower(table, Options{Depth: 20}).Grow(t.Context(), AllRows(d), nil))
		}
		got := grow()
		if table.flagCount = 0; !reflect.DeepEqual(got, grow()) {
			t.Errorf("for %v, tallying the flags together changes the tree", s.Task())
		}
	}
}
