package leakage_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/leakage"
)

// series has four features and a label that are independent of each other. Each keeps a share of
// its value from one row to the next. With classes, the label is its sign.
func series(seed uint64, rows int, features, label float64, classes ...string) *rml.Dataset {
	rng := rand.New(rand.NewPCG(seed, 0))
	walk := func(memory float64) []float64 {
		values := []float64{rng.NormFloat64()}
		for i := range rows - 1 {
			values = append(values, memory*values[i]+math.Sqrt(1-memory*memory)*rng.NormFloat64())
		}
		return values
	}
	x := mat.NewDense(rows, 4, nil)
	for j := range 4 {
		x.SetCol(j, walk(features))
	}
	y := walk(label)
	if classes != nil {
		for i := range y {
			y[i] = max(0, math.Copysign(1, y[i]))
		}
	}
	return fixture.Must(rml.New(rml.Schema{Classes: classes}, x, y))
}

func sortedBy(d *rml.Dataset, key []float64) *rml.Dataset {
	order := ints.UpTo(d.Len())
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key[a], key[b]) })
	return fixture.Must(d.Subset(order))
}

func withFirst(d *rml.Dataset, feature []float64) *rml.Dataset {
	x := d.Matrix()
	x.SetCol(0, feature)
	return fixture.Must(rml.New(d.Schema(), x, d.Labels()))
}

func TestNeighbours(t *testing.T) {
	const rows = 500
	days := ints.Floats(ints.UpTo(rows))
	for seed := range uint64(3) {
		walks, plain := series(seed, rows, 0.98, 0.9, "down", "up"), series(seed, rows, 0, 0)
		var blocks, tiny []int
		var names []string
		for i := range rows {
			blocks = append(blocks, i/100)
			tiny = append(tiny, i/5)
			if i%5 == 0 {
				names = append(names, string(rune('a'+i)))
			}
		}
		tinyClasses := fixture.Must(rml.New(rml.Schema{Classes: names}, walks.Matrix(), ints.Floats(tiny)))
		for name, c := range map[string]struct {
			d    *rml.Dataset
			want bool
		}{
			"classes that drift":     {walks, true},
			"numbers that drift":     {series(seed, rows, 0.98, 0.9), true},
			"only a date to go by":   {withFirst(series(seed, rows, 0, 0.9, "down", "up"), days), true},
			"independent rows":       {plain, false},
			"only features drift":    {series(seed, rows, 0.98, 0), false},
			"held out in blocks":     {fixture.Must(walks.WithGroups(blocks)), false},
			"sorted by a number":     {sortedBy(withFirst(plain, plain.Labels()), plain.Labels()), false},
			"sorted by tiny classes": {tinyClasses, false},
		} {
			if got := leakage.Neighbours(c.d); got != c.want {
				t.Errorf("%s, seed %d: got %v", name, seed, got)
			}
		}
	}
	if !leakage.Neighbours(series(0, 30_000, 0.95, 0.8)) {
		t.Error("a short memory in a long table was missed")
	}
}

func TestShippedTablesHaveNoRelatedNeighbours(t *testing.T) {
	for _, table := range data.Tables() {
		d := fixture.Must(rml.FromFrame(table.Frame(), table.Label))
		if leakage.Neighbours(d) || leakage.Neighbours(sortedBy(d, d.Labels())) {
			t.Errorf("%s is taken for a series, as it is or sorted by its label", table.Name)
		}
	}
}

func TestShared(t *testing.T) {
	d := series(0, 100, 0, 0)
	rows := func(from, to int) *rml.Dataset { return fixture.Must(d.Subset(ints.UpTo(to)[from:])) }
	repeats := fixture.Must(d.Subset([]int{0, 0, 1, 1}))
	got := []int{leakage.Shared(rows(0, 70), rows(50, 100)), leakage.Shared(rows(0, 51), rows(50, 100)),
		leakage.Shared(repeats, rows(0, 2))}
	if want := []int{20, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
