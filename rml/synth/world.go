package synth

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

const defaultRows = 100

// A world is what every generator comes down to.
type world struct {
	err    error // why the generator's options make no world
	schema rml.Schema
	rows   int
	// draw fills in the features of row i and returns its label.
	draw func(x []float64, i int, rng *rand.Rand) float64
	// mean sets out to E[y | x], or to the probabilities of the classes.
	mean     func(out, x []float64)
	variance float64 // of y given x, in a regression
}

func (w world) sample(seed uint64) (*rml.Dataset, error) {
	if w.err != nil {
		return nil, w.err
	}
	width := len(w.schema.Features)
	if most := encode.MaxCells / width; w.rows < 1 || w.rows > most {
		return nil, fmt.Errorf("synth: Rows is %d; use from 1 to %d rows", w.rows, most)
	}
	rng := random.New(seed, "sample", 0)
	x := mat.NewDense(w.rows, width, nil)
	y := make([]float64, w.rows)
	for i := range y {
		y[i] = w.draw(x.RawRowView(i), i, rng)
	}
	return rml.New(w.schema, x, y)
}

func (w world) truth(d *rml.Dataset) (rml.Truth, error) {
	if w.err != nil {
		return rml.Truth{}, w.err
	}
	p, err := rml.NewModel(w.schema, w.mean).Predict(context.Background(), d)
	if err != nil {
		return rml.Truth{}, fmt.Errorf("synth: the truth is not known at these rows: %w", err)
	}
	t := rml.Truth{Mean: p.Values}
	if w.schema.Task() == rml.Regression {
		t.Variance = slices.Repeat([]float64{w.variance}, d.Len())
	}
	return t, nil
}

// numbered returns the features x1 to xn.
func numbered(n int) []rml.Feature {
	features := make([]rml.Feature, n)
	for j := range features {
		features[j].Name = fmt.Sprint("x", j+1)
	}
	return features
}
