package basemodel

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

func TestEncoderGivesATableItsOwnCoordinates(t *testing.T) {
	schema := rml.Schema{Features: []rml.Feature{{Name: "size"}, {Name: "colour", Levels: []string{"red", "blue"}}}}
	x := mat.NewDense(5, 2, []float64{1, 0, 1, 1, 4, math.NaN(), math.NaN(), 0, 100, 1})
	short := fixture.Must(NewTable(fixture.Must(rml.New(schema, x, nil))))
	for table, tolerance := range map[*Table]float64{short: 1e-12, friedman(3 * knots): 0.005} {
		again := table.encoder().table(table.data)
		fixture.Near(t, "standardised", 1e-9, again.standardised.Data(), table.standardised.Data()...)
		fixture.Near(t, "clipped", tolerance, again.clipped.Data(), table.clipped.Data()...)
	}
	wild := short.encoder().table(fixture.Must(rml.New(schema, mat.NewDense(1, 2, []float64{1e50, 0}), nil)))
	largest := short.clipped.At(4, 0) - short.standardised.At(4, 0)/2 // half its rank
	fixture.Near(t, "a wild value", 1e-12, wild.clipped.Row(0)[:1], 1.5+largest)
}

// The last rows have no label, so the audit's way predicts them from all the others too.
func TestARefittedKernelPredictsAsForUnlabelledRows(t *testing.T) {
	table, k := friedman(300), kernel{gamma: 2, penalty: 0.5, cell: 40}
	table = fixture.Must(table.Relabel(nil, ints.UpTo(200), table.data.Labels()[:200]))
	stored := fixture.Must(fixture.Must(k.refit(t.Context(), table, 1)).MarshalBinary())
	got := fixture.Must(fixture.Must(decodeKernel(stored, table.width(), 1)).predict(t.Context(), table))
	want := fixture.Must(k.predict(t.Context(), table, 0))
	fixture.Near(t, "predictions", 1e-12, mat.Col(nil, 0, got)[200:], mat.Col(nil, 0, want)[200:]...)
}

func TestASoftLabelBecomesWeightedCopies(t *testing.T) {
	d := fixture.Must(rml.New(rml.Schema{Classes: []string{"a", "b"}}, mat.NewDense(2, 1, []float64{5, 6}), []float64{0, 0}))
	table := fixture.Must(NewTable(d)).Soften(mat.NewDense(2, 2, []float64{0.3, 0.7, 0.01, 0.99}))
	got := fixture.Must(table.training(given, 2))
	fixture.Near(t, "features", 0, got.Column(0), 5, 5, 6)
	fixture.Near(t, "labels", 0, got.Labels(), 0, 1, 1)
	fixture.Near(t, "weights", 0, got.Weights(), 0.3, 0.7, 0.99)
	fixture.Near(t, "groups", 0, ints.Floats(got.Groups()), 0, 0, 1)
}
