package train_test

import (
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// BenchmarkFit runs 50 epochs on 14,000 rows of 16 features.
func BenchmarkFit(b *testing.B) {
	d := fixture.Must(synth.Gaussians{Rows: 14000, Features: 16}.Sample(1))
	for _, c := range []struct {
		name string
		train.Learner
	}{
		{"linear", train.Learner{}},
		{"64 units", train.Learner{Hidden: []int{64}}},
		{"64 units self-paced", train.Learner{Hidden: []int{64}, Weighting: weight.SelfPaced{}}},
		{"64 units FGSM", train.Learner{Hidden: []int{64}, Adversary: train.Adversary{Radius: 0.1}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				fixture.Must(c.Fit(b.Context(), d))
			}
		})
	}
}
