package rml_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/linear"
)

// From a dataframe with text and gaps to predictions on another.
func Example() {
	ctx := context.Background()
	penguins, _ := rml.FromFrame(data.Penguins(), "species", rml.Ignore("year", "body_mass_g", "sex"))
	fmt.Println(penguins)
	model, _ := linear.Logistic{}.Fit(ctx, penguins)

	found := dataframe.ReadCSV(strings.NewReader(`island,bill_length_mm,bill_depth_mm,flipper_length_mm
Torgersen,37,19,185
Biscoe,48,,220`))
	guesses, _ := rml.PredictFrame(ctx, model, found)
	fmt.Println(guesses.Col("prediction"))
	// Output:
	// 344 rows, 4 features, label "species" (3 classes)
	// [Adelie Gentoo]
}

// shrunkMean predicts a multiple of the mean label.
type shrunkMean float64

func (c shrunkMean) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	mean := stat.Mean(d.Labels(), d.Weights())
	return rml.NewModel(d.Schema(), func(out, _ []float64) { out[0] = float64(c) * mean }), nil
}

// A learner of your own needs one method, and then makes a ladder.
func ExampleLadderOf() {
	ctx := context.Background()
	diabetes, _ := rml.FromFrame(data.Diabetes(), "target")
	ladder := rml.LadderOf("c", []float64{0, 0.5, 1}, func(c float64) rml.Learner { return shrunkMean(c) })
	models, _ := ladder.Fit(ctx, diabetes)
	all, _ := models.Predict(ctx, diabetes)
	for _, p := range all {
		fmt.Printf("%.1f\n", p.Labels()[0])
	}
	// Output:
	// 0.0
	// 76.1
	// 152.1
}
