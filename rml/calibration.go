package rml

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"
)

const (
	calibrationBins = 15   // as in Guo et al. (2017)
	mostBins        = 1000 // more could be neither filled nor drawn
)

// A ReliabilityCurve shows whether probabilities mean what they say. Rows are binned by a
// probability, and it has an entry for each bin that holds any, from the lowest.
type ReliabilityCurve struct {
	// Class is the class whose probability was binned, or "" for each row's likeliest.
	Class     string
	Predicted []float64 // the mean probability
	Observed  []float64 // the share of the rows that are of the class
	Weight    []float64 // of the rows
	// Error is the expected calibration error: the mean of |Observed − Predicted|, by weight.
	Error float64
}

// CalibrationError is the expected calibration error of the likeliest class, in 15 bins of equal
// width: the Error of [Reliability]. Chance alone raises it on few rows. A model that always
// predicts the classes' shares has none, so do not tune by it.
func CalibrationError(p *Predictions, d *Dataset) (float64, error) {
	return Class("").CalibrationError(p, d)
}

// CalibrationError is the [CalibrationError] of the class's probability.
func (c Class) CalibrationError(p *Predictions, d *Dataset) (float64, error) {
	curve, err := c.Reliability(p, d, 0)
	return curve.Error, err
}

// Reliability bins the rows by the probability of their likeliest class, and finds how often that
// class is right. The bins are of equal width, and each holds its upper edge. Zero bins means 15.
func Reliability(p *Predictions, d *Dataset, bins int) (ReliabilityCurve, error) {
	return Class("").Reliability(p, d, bins)
}

// Reliability is [Reliability] for the probability of the class.
func (c Class) Reliability(p *Predictions, d *Dataset, bins int) (ReliabilityCurve, error) {
	if bins < 0 || bins > mostBins {
		return ReliabilityCurve{}, fmt.Errorf("rml: cannot make %d bins; use 1 to %d, or 0 for %d",
			bins, mostBins, calibrationBins)
	}
	bins = cmp.Or(bins, calibrationBins)
	y, positives, err := c.positives("calibration", p, d)
	if err != nil {
		return ReliabilityCurve{}, err
	}
	classes := p.Labels()
	if c != "" {
		classes = slices.Repeat([]float64{float64(positives[0])}, len(y))
	}
	sums := make([]struct{ predicted, observed, weight float64 }, bins)
	for i, class := range classes {
		probability := p.Values.At(i, int(class))
		bin := &sums[sort.Search(bins-1, func(b int) bool { return probability <= float64(b+1)/float64(bins) })]
		bin.predicted += d.Weight(i) * probability
		bin.observed += d.Weight(i) * indicator(class == y[i])
		bin.weight += d.Weight(i)
	}
	curve := ReliabilityCurve{Class: string(c)}
	for _, bin := range sums {
		if bin.weight > 0 {
			curve.Predicted = append(curve.Predicted, bin.predicted/bin.weight)
			curve.Observed = append(curve.Observed, bin.observed/bin.weight)
			curve.Weight = append(curve.Weight, bin.weight)
			curve.Error += math.Abs(bin.observed - bin.predicted)
		}
	}
	curve.Error /= floats.Sum(curve.Weight)
	return curve, nil
}

// Frame returns the columns predicted, observed and weight.
func (c ReliabilityCurve) Frame() dataframe.DataFrame {
	return dataframe.New(
		toSeries("predicted", c.Predicted, nil),
		toSeries("observed", c.Observed, nil),
		toSeries("weight", c.Weight, nil),
	)
}
