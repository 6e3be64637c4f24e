package train

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	two, four := fixture.Must(synth.Gaussians{Rows: 9}.Sample(1)), fixture.Must(synth.Gaussians{Rows: 20, Classes: 4}.Sample(1))
	numbers := fixture.Must(synth.Friedman{Rows: 9}.Sample(1))
	confusion := loss.Transition{{0.9, 0.1}, {0.3, 0.7}}
	central, rng := &fd.Settings{Formula: fd.Central}, rand.New(rand.NewPCG(1, 2))
	for k, c := range []struct {
		Learner
		data *rml.Dataset
	}{
		{Learner{}, four},
		{Learner{Hidden: []int{4, 3}, Loss: loss.Bootstrap{Lambda: 0.3}}, four},
		{Learner{Hidden: []int{4}, Loss: loss.Focal{Gamma: 2}}, two},
		{Learner{Hidden: []int{4}, Loss: loss.Huber{}}, numbers},
		{Learner{Hidden: []int{4}, Adversary: Adversary{Radius: 0.1}}, four},
		{Learner{Adversary: Adversary{Radius: 0.3, Norm: L2}, Loss: loss.Generalised{Q: 0.5}}, two},
		{Learner{Adversary: Adversary{Radius: 0.3, Skip: SkipHard}}, two},
		{Learner{Adversary: Adversary{Radius: 0.3, Norm: L2}}, numbers},
		{Learner{Hidden: []int{4}, Loss: loss.EarlyLearning{Lambda: 3}}, two},
		{Learner{Hidden: []int{4}, Loss: loss.EarlyLearning{Lambda: 3}}, four},
		{Learner{Hidden: []int{4}, Loss: loss.Forward{Transition: confusion}}, two},
		{Learner{Hidden: []int{4}, Loss: loss.Backward{Transition: confusion}}, two},
		{Learner{Hidden: []int{4}, Loss: smallLoss{loss.Savage{}, 0.4, 1}, Peer: true}, four},
	} {
		c.Penalty = 0.7
		r := fixture.Must(c.start(c.data, false))
		p := r.pass
		for i := range p.parameters {
			p.parameters[i] = rng.NormFloat64()
		}
		for i := range r.omega {
			r.omega[i] = rng.Float64()
		}
		chosen := r.Loss
		if r.chooser != nil {
			chosen = nil
			fixture.Must(0, r.choose(t.Context(), r.order, 1))
		}
		objective := func(parameters []float64) float64 {
			copy(p.parameters, parameters)
			return fixture.Must(r.differentiate(t.Context(), r.order, chosen, r.attack)) + c.Penalty*p.norm()*p.norm()/2/r.rows.total
		}
		at := slices.Clone(p.parameters)
		want := fd.Gradient(nil, objective, at, central)
		objective(at)
		fixture.Near(t, fmt.Sprint("parameters of case ", k), 1e-6, r.gradient.parameters, want...)

		harmAt := func(x []float64) float64 { p.forward(simd.View(1, len(x), x)); return harm(p, 0, r.rows.targets[0]) }
		want = fd.Gradient(nil, harmAt, r.rows.x.Row(0), central)
		harmAt(r.rows.x.Row(0))
		fixture.Near(t, fmt.Sprint("inputs of case ", k), 1e-6, p.inputGradient().Row(0), want...)
	}
}
