package basemodel

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A stack hides a broken member by giving it no weight, so each is tried alone. The last
// hundred rows have no label.
func TestEachBaseModelLearnsAndNeverSeesItsOwnLabel(t *testing.T) {
	for _, n := range []int{400, Large + 100} {
		table := friedman(n)
		truth := table.data.Labels()
		labelled := ints.UpTo(n - 100)
		standardise(truth)
		models := For(table)
		predict := func(labels []float64) []*mat.Dense {
			return fixture.Must(OutOfFold(t.Context(), fixture.Must(table.Relabel(nil, labelled, labels)), models, 0))
		}
		before := predict(truth)
		for m, p := range before {
			for _, rows := range [][]int{labelled, ints.UpTo(n)[n-100:]} {
				r2 := stat.RSquaredFrom(ints.Pick(mat.Col(nil, 0, p), rows), ints.Pick(truth, rows), nil)
				if !(r2 > 0.5) {
					t.Errorf("%d rows: the %s has R² %.2f from row %d on", n, models[m].Name, r2, rows[0])
				}
			}
		}
		truth[7] += 100
		for m, p := range predict(truth) {
			if moved := p.At(7, 0) - before[m].At(7, 0); math.Abs(moved) > 1e-6 {
				t.Errorf("%d rows: a row's own label moved the %s by %g", n, models[m].Name, moved)
			}
		}
	}
}

func TestCoordinates(t *testing.T) {
	nan := math.NaN()
	schema := rml.Schema{Features: []rml.Feature{{Name: "size"}, {Name: "colour", Levels: []string{"red", "blue"}}}}
	x := mat.NewDense(19, 2, nil)
	x.SetRow(0, []float64{18, 1})
	x.SetRow(1, []float64{nan, nan})
	table := fixture.Must(NewTable(fixture.Must(rml.New(schema, x, nil))))
	// One value among 17 zeros lies √17 deviations out, and so does its rank. The coordinates
	// are the number, its mark for missing, and the two levels.
	far := math.Sqrt(17)
	fixture.Near(t, "standardised", 1e-12, table.standardised.Row(0), far, 0, 0, 1)
	fixture.Near(t, "clipped", 1e-12, table.Points().Row(0), (3+far)/2, 0, 0, 1)
	fixture.Near(t, "missing", 1e-12, table.Points().Row(1), 0, 1, 0, 0)
	fixture.Near(t, "usual", 1e-12, table.Points().Row(2), -1/far, 0, 1, 0)
	ranks := Ranks(table.data, 0)
	fixture.Near(t, "ranks", 1e-12, []float64{ranks[0], ranks[2]}, 17.5/18, 8.5/18)
}

func TestCellsOfEqualRowsMixTheClassesOfASortedTable(t *testing.T) {
	const n = 1000
	y := make([]float64, n)
	for i := n / 2; i < n; i++ {
		y[i] = 1
	}
	d := fixture.Must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewDense(n, 1, nil), y))
	cells, _ := fixture.Must(NewTable(d)).cells(nil, n/4, random.New(1, "cells", 0))
	for _, c := range cells {
		if share := stat.Mean(ints.Pick(y, c.labelled), nil); math.Abs(share-0.5) > 0.15 {
			t.Errorf("the second class has a share of %g in a cell", share)
		}
	}
}

func TestRoundingErrorHasNoCoordinate(t *testing.T) {
	x := mat.NewDense(3, 1, []float64{0.3, math.Nextafter(0.3, 1), 0.3})
	table := fixture.Must(NewTable(fixture.Must(rml.New(rml.Schema{}, x, nil))))
	fixture.Near(t, "standardised", 0, table.standardised.Row(1)[:1], 0)
	fixture.Near(t, "clipped", 0, table.Points().Row(1)[:1], 0)
}
