package svm_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func ExampleLearner() {
	ctx := context.Background()
	wine, _ := rml.FromFrame(data.Wine(), "label")
	split, _ := rml.Holdout(wine, 0.3, 1)
	model, _ := svm.Learner{C: 10, Kernel: svm.RBF{Gamma: 0.05}}.Fit(ctx, split.Train)
	accuracy, _ := rml.Score(ctx, model, split.Test, rml.Accuracy)
	fmt.Printf("%d machines, %.0f%% right\n", len(model.(*svm.Model).Machines()), 100*accuracy)
	// Output:
	// 3 machines, 96% right
}

func ExampleNu_Nus() {
	cancer, _ := rml.FromFrame(data.BreastCancer(), "label")
	ladder := svm.Nu{}.Nus(0.2, 0.4, 0.6)
	models, _ := ladder.Fit(context.Background(), cancer)
	for step, nu := range ladder.Axis().Values {
		support := models.Model(step).(*svm.Model).Support()
		fmt.Printf("ν = %.1f: %.1f of the rows are support vectors\n", nu, float64(len(support))/float64(cancer.Len()))
	}
	// Output:
	// ν = 0.6: 0.6 of the rows are support vectors
	// ν = 0.4: 0.4 of the rows are support vectors
	// ν = 0.2: 0.2 of the rows are support vectors
}

// The clouds overlap, so that over a third of the rows are support vectors.
func BenchmarkRBF14000x16(b *testing.B) {
	d := fixture.Must(synth.Gaussians{Rows: 14000, Features: 16, Radius: 1}.Sample(1))
	b.ReportAllocs()
	for b.Loop() {
		b.ReportMetric(float64(len(fit(svm.Learner{}, d).Support())), "vectors")
	}
}
