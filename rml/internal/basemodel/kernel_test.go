package basemodel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func friedman(n int) *Table {
	return fixture.Must(NewTable(fixture.Must(synth.Friedman{Rows: n}.Sample(1))))
}

func TestHeldOutEqualsRefitting(t *testing.T) {
	table, rows := friedman(30), ints.UpTo(30)
	fit := fixture.Must(kernel{gamma: 1, laplacian: true, penalty: 0.3}.fit(table.clipped, table.targets(rows)))
	groups := [][]int{{3}, {0, 7, 29}}
	got := fixture.Must(fit.heldOut(groups))
	gram := fit.gram(table.clipped)
	for _, g := range groups {
		rest := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return slices.Contains(g, i) })
		a := mat.NewDense(len(rest), len(rest), nil)
		for at, i := range rest {
			a.SetRow(at, ints.Pick(gram.Row(i), rest))
			a.Set(at, at, a.At(at, at)+0.3)
		}
		var alpha mat.VecDense
		if err := alpha.SolveVec(a, mat.NewVecDense(len(rest), ints.Pick(table.data.Labels(), rest))); err != nil {
			t.Fatal(err)
		}
		for _, i := range g {
			want := mat.Dot(&alpha, mat.NewVecDense(len(rest), ints.Pick(gram.Row(i), rest)))
			if math.Abs(got.At(i, 0)-want) > 1e-9 {
				t.Errorf("row %d: %v, but a refit gives %v", i, got.At(i, 0), want)
			}
		}
	}
}

func TestRelevanceFindsTheFeaturesThatMatter(t *testing.T) {
	scales := fixture.Must(relevance(friedman(500), ints.UpTo(500)))
	if slices.Min(scales[:5]) < 3*slices.Max(scales[5:]) {
		t.Errorf("only the first five matter, but the scales are %.3f", scales)
	}
}

func TestCellsHoldEveryRowOnce(t *testing.T) {
	var rows []int
	cells, _ := friedman(1001).cells(nil, 100, rand.New(rand.NewPCG(1, 2)))
	for _, c := range cells {
		rows = append(rows, c.labelled...)
		if len(c.labelled) > 100 || len(c.labelled) < 85 {
			t.Errorf("a cell has %d rows", len(c.labelled))
		}
	}
	slices.Sort(rows)
	if !slices.Equal(rows, ints.UpTo(1001)) {
		t.Error("a row is missing or repeated")
	}
}

// Two points 4 apart have a mean squared distance of 8, each with itself included.
func TestKernelsFollowTheirFormulas(t *testing.T) {
	x := simd.View(2, 1, []float64{0, 4})
	for laplacian, s := range map[bool]float64{false: 2, true: math.Sqrt2} {
		fit := fixture.Must(kernel{gamma: 0.3, laplacian: laplacian, penalty: 1}.fit(x, x))
		fixture.Near(t, "kernel", 1e-12, fit.gram(x).Row(0), 2, 1+math.Exp(-0.3*s))
	}
}

func TestCellsKeepNearRowsTogether(t *testing.T) {
	x := mat.NewDense(100, 1, nil)
	var even []int
	for i := range 100 {
		x.Set(i, 0, float64(i*37%100))
		if i%2 == 0 {
			even = append(even, i)
		}
	}
	table := fixture.Must(NewTable(fixture.Must(rml.New(rml.Schema{}, x, nil))))
	table = fixture.Must(table.Relabel(nil, even, make([]float64, 50)))
	cells, _ := table.cells(nil, 10, rand.New(rand.NewPCG(1, 2)))
	for _, c := range cells {
		values := ints.Pick(x.RawMatrix().Data, slices.Concat(c.labelled, c.others))
		if slices.Max(values)-slices.Min(values) != float64(len(values)-1) {
			t.Errorf("a cell has gaps: %v", values)
		}
	}
}

func TestAKernelHoldsOutWholeGroups(t *testing.T) {
	table := friedman(60)
	table.data = fixture.Must(table.data.WithGroups(slices.Repeat(ints.UpTo(30), 2)))
	predict := func(labels []float64) float64 {
		relabelled := fixture.Must(table.Relabel(nil, ints.UpTo(60), labels))
		return fixture.Must(kernel{gamma: 1, penalty: 0.5, cell: 60}.predict(t.Context(), relabelled, 0)).At(0, 0)
	}
	labels := table.data.Labels()
	before := predict(labels)
	labels[30] += 100
	fixture.Near(t, "row 0, once another of its group has changed", 1e-9, []float64{predict(labels)}, before)
}

// The first coordinate has three times the spread of the other twenty.
func TestCellsAreCutAcrossThePrincipalDirection(t *testing.T) {
	rng, x := rand.New(rand.NewPCG(1, 2)), simd.New(1000, 21)
	for i := range 1000 {
		for j := range 21 {
			x.Row(i)[j] = rng.NormFloat64()
		}
		x.Row(i)[0] *= 3
	}
	var cosines float64
	for range 20 {
		direction := principalDirection(x, rng)
		cosines += math.Abs(direction[0]) / floats.Norm(direction, 2)
	}
	if mean := cosines / 20; mean < 0.85 {
		t.Errorf("the mean cosine with that coordinate is %.2f", mean)
	}
}
