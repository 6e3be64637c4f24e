package batch_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/tree"
)

const rows = 240

// A column draws the value of one feature for a row.
type column struct {
	levels []string
	draw   func(rng *rand.Rand, row int) float64
}

func either(chance float64, rare, usual column) column {
	return column{usual.levels, func(rng *rand.Rand, row int) float64 {
		if rng.Float64() < chance {
			return rare.draw(rng, row)
		}
		return usual.draw(rng, row)
	}}
}

func constant(v float64) column { return column{nil, func(*rand.Rand, int) float64 { return v }} }

var (
	normal   = column{nil, func(rng *rand.Rand, _ int) float64 { return rng.NormFloat64() }}
	far      = column{nil, func(rng *rand.Rand, _ int) float64 { return 1e4 + rng.NormFloat64() }}
	tailed   = column{nil, func(rng *rand.Rand, _ int) float64 { return math.Exp(2 * rng.NormFloat64()) }}
	steps    = column{nil, func(rng *rand.Rand, _ int) float64 { return float64(rng.IntN(6)) }}
	category = column{[]string{"a", "b", "c", "d"}, func(rng *rand.Rand, row int) float64 {
		if row == 7 {
			return 3 // which half of the training sets never see
		}
		return float64(rng.IntN(3))
	}}
	lone    = column{nil, func(_ *rand.Rand, row int) float64 { return 0.1 + float64(max(0, 1-row)) }}
	clumped = column{nil, func(rng *rand.Rand, row int) float64 { return 1e9*float64(row%2) + rng.NormFloat64() }}
)

var tables = map[string][]column{
	"plain":       {normal, far, normal},
	"heavy tails": {tailed, tailed, normal},
	"ties":        {steps, steps},
	"categories":  {normal, category},
	"constants":   {normal, constant(0.3), lone},
	"two clumps":  {normal, clumped},
	"gaps":        {either(0.2, constant(math.NaN()), far), either(0.2, constant(math.NaN()), category), constant(math.NaN()), normal},
}

func generate(rng *rand.Rand, columns []column, classes []string, weighted bool) *rml.Dataset {
	s, x, y, w := rml.Schema{Classes: classes}, mat.NewDense(rows, len(columns), nil), make([]float64, rows), make([]float64, rows)
	for j, c := range columns {
		s.Features = append(s.Features, rml.Feature{Name: fmt.Sprint("x", j), Levels: c.levels})
		for i := range rows {
			x.Set(i, j, c.draw(rng, i))
		}
	}
	for i := range rows {
		if y[i], w[i] = 5+rng.NormFloat64(), 1; classes != nil {
			y[i] = float64(rng.IntN(len(classes)))
		}
		if weighted {
			w[i] = []float64{0.25, 1, 1, 3}[rng.IntN(4)]
		}
	}
	return fixture.Must(fixture.Must(rml.New(s, x, y)).WithWeights(w))
}

// check compares what a short cut predicts with the ladder's own fit, which sees only the training rows.
func check(t *testing.T, f *batch.OutOfFold, ladder rml.Ladder, train, scored *rml.Dataset) {
	t.Helper()
	staged := fixture.Must(ladder.Fit(t.Context(), train))
	all := fixture.Must(staged.Predict(t.Context(), scored))
	for step, p := range all {
		fixture.Near(t, "complexity", 1e-8, f.Complexity[step:step+1], staged.Model(step).(rml.Measured).Complexity())
		for i := range scored.Len() {
			at := i
			if f.Leaves != nil {
				at = int(f.Leaves[i])
			}
			for k, want := range p.Values.RawRowView(i) {
				if v := f.Values[(at*len(all)+step)*train.Schema().Outputs()+k]; !(math.Abs(v-want) <= 1e-9*max(1, math.Abs(want))) {
					t.Fatalf("row %d, step %d, output %d: got %v, want %v", scored.IDs()[i], step, k, v, want)
				}
			}
		}
	}
}

func TestShortCutsSayWhatTheLadderWould(t *testing.T) {
	for _, c := range []struct {
		name     string
		ladder   rml.Ladder
		declines []string // tables for which it need never be taken
	}{
		{"tree", tree.Depths(0, 9), nil},
		{"tree with large leaves", tree.Learner{MinLeaf: 4}.Depths(2, 30), nil},
		{"knn", knn.Ks(1, 2, 3, 5, 9), []string{"gaps"}},
		{"unscaled knn", knn.Learner{Unscaled: true}.Ks(1, 4), []string{"gaps"}},
	} {
		for name, columns := range tables {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				rng, taken := rand.New(rand.NewPCG(1, 2)), 0
				for trial := range 12 {
					d := generate(rng, columns, [][]string{nil, {"p", "q"}, {"p", "q", "r"}}[trial%3], trial%2 == 1)
					fit := c.ladder.(batch.Preparer).Prepare(t.Context(), d, batch.Plan{Rounds: 100, Fraction: 0.5, Workers: 1 + trial%3})
					// Smaller training sets than planned run the lists of candidates dry.
					for _, size := range []int{rows / 2, rows / 2, rows / 4, rows / 8} {
						order := rng.Perm(rows)
						train, scored := slices.Sorted(slices.Values(order[:size])), slices.Sorted(slices.Values(order[size:]))
						if fit == nil {
							continue
						}
						if f := fit(t.Context(), train, scored); f != nil {
							taken++
							check(t, f, c.ladder, fixture.Must(d.Subset(train)), fixture.Must(d.Subset(scored)))
						}
					}
				}
				if taken < 10 && !slices.Contains(c.declines, name) {
					t.Errorf("the short cut was taken %d times in 48", taken)
				}
			})
		}
	}
}
