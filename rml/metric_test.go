package rml_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func TestMetricsByHand(t *testing.T) {
	// The model lists the classes in the other order from the data.
	classes := must(rml.FromFrame(csv("x,w,y|0,1,a|0,2,a|0,1,b|0,4,b"), "y", rml.WeightedBy("w")))
	chances := &rml.Predictions{Classes: []string{"b", "a"}, Values: mat.NewDense(4, 2, []float64{0.2, 0.8, 0.6, 0.4, 0.6, 0.4, 0, 1})}
	numbers := must(rml.FromFrame(csv("x,w,y|0,1,0.5|0,3,2.5"), "y", rml.WeightedBy("w")))
	values := &rml.Predictions{Values: mat.NewDense(2, 1, []float64{1.5, 2})}
	for name, c := range map[string][2]float64{
		"accuracy":          {must(rml.Accuracy(chances, classes)), 2.0 / 8},
		"balanced accuracy": {must(rml.BalancedAccuracy(chances, classes)), (1.0/3 + 1.0/5) / 2},
		"log loss":          {must(rml.LogLoss(chances, classes)), -math.Log(0.8*0.4*0.4*0.6*1e-36) / 8},
		"Brier score":       {must(rml.SquaredError(chances, classes)), 2 * (0.04 + 2*0.36 + 0.16 + 4) / 8},
		"AUC":               {must(rml.AUC(chances, classes)), (1 + 2*0.5) / (3 * 5)},
		"squared error":     {must(rml.SquaredError(values, numbers)), (1 + 3*0.25) / 4},
		"absolute error":    {must(rml.AbsoluteError(values, numbers)), (1 + 3*0.5) / 4},
		"R²":                {must(rml.R2(values, numbers)), 1 - 1.75/3},
	} {
		fixture.Near(t, name, 1e-14, c[:1], c[1])
	}
	equal(t, "likelihoods", must(rml.Likelihoods(chances, classes)), []float64{0.8, 0.4, 0.6, 0})

	constant := func(out ...float64) rml.Model {
		return rml.NewModel(classes.Schema(), func(dst, _ []float64) { copy(dst, out) })
	}
	fixture.Refusals{
		"accuracy is for classification": fixture.Err(rml.Accuracy(values, numbers)),
		"R² is for regression":           fixture.Err(rml.R2(chances, classes)),
		"every label is the same":        fixture.Err(rml.R2(values, must(numbers.WithLabels([]float64{1, 1})))),
		"all of one class":               fixture.Err(rml.AUC(chances, must(classes.WithWeights([]float64{1, 1, 0, 0})))),
		"predictions are 2×1":            fixture.Err(rml.SquaredError(values, classes)),
		"no predictions":                 fixture.Err(rml.SquaredError(nil, classes)),
		"the model does classification":  fixture.Err(rml.Score(t.Context(), constant(1, 0), numbers, rml.SquaredError)),
		`not know the class "c"`:         fixture.Err(rml.Score(t.Context(), constant(1, 0), must(rml.FromFrame(csv("x,y|0,a|0,c"), "y")), rml.LogLoss)),
		"sum to 1":                       fixture.Err(rml.Score(t.Context(), constant(1, 1), classes, rml.LogLoss)),
		"predicted [NaN 1] for row 0":    fixture.Err(rml.Score(t.Context(), constant(nan, 1), classes, rml.LogLoss)),
	}.Check(t)
}

func TestPrecisionRecallByHand(t *testing.T) {
	c := must(rml.PrecisionRecall([]float64{1, math.Inf(1), 2, 2, 0}, []bool{true, true, false, true, false}))
	equal(t, "recall", c.Frame().Col("recall").Float(), []float64{1.0 / 3, 2.0 / 3, 1, 1})
	equal(t, "precision", c.Precision, []float64{1, 2.0 / 3, 0.75, 0.6})
	fixture.Near(t, "average", 1e-15, []float64{c.Average}, (1+2.0/3+0.75)/3)
	fixture.Refusals{
		"1 scores for 0 rows": fixture.Err(rml.PrecisionRecall([]float64{1}, nil)),
		"is NaN":              fixture.Err(rml.PrecisionRecall([]float64{nan}, []bool{true})),
		"no row is wanted":    fixture.Err(rml.PrecisionRecall([]float64{1}, []bool{false})),
	}.Check(t)
}

// testdata/metrics.py wrote the expected values.
func TestMetricsAgreeWithScikitLearn(t *testing.T) {
	type peerCase struct {
		P, Y, W   []float64
		Confusion [][]float64
		ByClass   map[rml.Class]struct{ Scores, Observed, Predicted []float64 }
	}
	for _, c := range fixture.JSON[[]peerCase](t, "testdata/metrics.json") {
		classes := []string{"a", "b", "c", "d"}[:len(c.Confusion)]
		p := &rml.Predictions{Classes: classes, Values: mat.NewDense(len(c.Y), len(classes), c.P)}
		d := must(must(rml.New(rml.Schema{Classes: classes}, p.Values, c.Y)).WithWeights(c.W))
		equal(t, "confusion", must(rml.Confusion(p, d)).Counts, c.Confusion)
		a := rml.Class("a")
		for class, metrics := range map[rml.Class][]rml.Metric{
			"": {rml.Precision, rml.Recall, rml.F1, rml.AveragePrecision, rml.AUC, rml.CalibrationError},
			a:  {a.Precision, a.Recall, a.F1, a.AveragePrecision, a.AUC, a.CalibrationError},
		} {
			var scores []float64
			for _, metric := range metrics {
				scores = append(scores, must(metric(p, d)))
			}
			want, curve := c.ByClass[class], must(class.Reliability(p, d, 15))
			fixture.Near(t, "scores", 1e-12, scores, want.Scores...)
			fixture.Near(t, "observed", 1e-12, curve.Observed, want.Observed...)
			fixture.Near(t, "predicted", 1e-12, curve.Predicted, want.Predicted...)
		}
	}
}

func TestMetricsOfClassesThatAreAbsent(t *testing.T) {
	// c is predicted but never the label, and d is neither.
	d := must(rml.FromFrame(csv("x,y|0,a|0,a|0,b"), "y"))
	p := &rml.Predictions{Classes: []string{"a", "b", "c", "d"}, Values: mat.NewDense(3, 4, []float64{
		1, 0, 0, 0,
		0, 0, 1, 0,
		0, 1, 0, 0,
	})}
	fixture.Near(t, "F1", 1e-15, []float64{must(rml.F1(p, d)), must(rml.Class("d").F1(p, d))}, (2.0/3+1+0)/3, 0)
	fixture.Near(t, "AUC", 1e-15, []float64{must(rml.AUC(p, d))}, (0.75+1)/2)
	equal(t, "frame", must(rml.Confusion(p, d)).Frame().Col("predicted c").Float(), []float64{1, 0, 0, 0})
	fixture.Refusals{
		`no row is of the class "c"`: fixture.Err(rml.Class("c").AUC(p, d)),
		`there is no class "e"`:      fixture.Err(rml.Class("e").Recall(p, d)),
		"cannot make -1 bins":        fixture.Err(rml.Reliability(p, d, -1)),
	}.Check(t)
}
