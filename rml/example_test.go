package rml_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/stat"

	"gonum.org/v1/gonum/mat"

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

func ExampleTimeSplits() {
	days := []float64{1, 2, 3, 4, 5, 6}
	d, _ := rml.New(rml.Schema{}, mat.NewDense(6, 1, days), []float64{10, 12, 11, 15, 14, 18})
	d, _ = d.WithTimes(days)
	splits, _ := rml.TimeSplits(d, 3, 0.5)
	for _, s := range splits {
		fmt.Println("train on", s.Train.Times(), "and test on", s.Test.Times())
	}
	// Output:
	// train on [1 2 3] and test on [4]
	// train on [1 2 3 4] and test on [5]
	// train on [1 2 3 4 5] and test on [6]
}

func ExampleClass() {
	classes := []string{"fraud", "ok"}
	d, _ := rml.New(rml.Schema{Classes: classes}, mat.NewDense(3, 1, nil), []float64{0, 0, 1})
	p := &rml.Predictions{Classes: classes, Values: mat.NewDense(3, 2, []float64{0.9, 0.1, 0.4, 0.6, 0.2, 0.8})}
	recall, _ := rml.Class("fraud").Recall(p, d)
	matrix, _ := rml.Confusion(p, d)
	fmt.Println(recall, matrix.Counts)
	// Output: 0.5 [[1 1] [0 1]]
}
