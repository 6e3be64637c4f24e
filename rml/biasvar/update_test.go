package biasvar_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// cycle has so many samples, which any run of as many seeds visits. Its truth is the label.
type cycle struct {
	synth.Gaussians
	samples uint64
}

func (c cycle) Sample(seed uint64) (*rml.Dataset, error) { return c.Gaussians.Sample(seed % c.samples) }

func (c cycle) Truth(d *rml.Dataset) (rml.Truth, error) {
	mean := mat.NewDense(d.Len(), c.Classes, nil)
	for i, class := range d.Labels() {
		mean.Set(i, int(class), 1)
	}
	return rml.Truth{Mean: mean}, nil
}

// byDefinition returns the error, bias and variance of some predictions under squared loss.
func byDefinition(predictions [][]float64, truth []float64) [3]float64 {
	n := float64(len(predictions))
	mean := make([]float64, len(truth))
	for _, f := range predictions {
		floats.AddScaled(mean, 1/n, f)
	}
	var total, variance float64
	for _, f := range predictions {
		total += math.Pow(floats.Distance(f, truth, 2), 2) / n
		variance += math.Pow(floats.Distance(f, mean, 2), 2) / n
	}
	return [3]float64{total, math.Pow(floats.Distance(mean, truth, 2), 2), variance}
}

// Trees on clouds that barely touch are certain and right on most rows, and now and then wrong.
func TestRunningMomentsAgreeWithKeepingEveryPrediction(t *testing.T) {
	const replicates, groups = 30, 10
	for _, classes := range []int{2, 5, 13} {
		clouds := synth.Gaussians{Classes: classes, Radius: 0.7 * float64(classes), Rows: 80}
		g := cycle{clouds, replicates}
		at := must(clouds.Sample(replicates))
		truth := must(g.Truth(at)).Mean
		ladder := tree.Depths(1, 8)
		r := must(biasvar.Simulate(t.Context(), g, at, ladder, biasvar.Options{Replicates: replicates}))

		var kept [replicates][]*rml.Predictions
		for i := range kept {
			kept[i] = must(must(ladder.Fit(t.Context(), must(g.Sample(uint64(i))))).Predict(t.Context(), at))
		}
		for row := range at.Len() {
			c := must(r.CurveOf(row))
			for step := range c.Error {
				without := func(group int) [3]float64 {
					var predictions [][]float64
					for i, all := range kept {
						if i%groups != group {
							predictions = append(predictions, all[step].Values.RawRowView(row))
						}
					}
					return byDefinition(predictions, truth.RawRowView(row))
				}
				whole := without(-1)
				want := whole[:]
				for term := range whole {
					var estimates [groups]float64
					for group := range estimates {
						estimates[group] = without(group)[term]
					}
					want = append(want, math.Sqrt((groups-1)*stat.PopVariance(estimates[:], nil)))
				}
				got := []float64{
					c.Error[step], c.Bias[step], c.Variance[step], c.ErrorSE[step], c.BiasSE[step], c.VarianceSE[step],
				}
				fixture.Near(t, fmt.Sprintf("%d classes, row %d, step %d", classes, row, step), 1e-12, got, want...)
			}
		}
	}
}
