// Package reweigh applies a weighting between the epochs or rounds of a fit.
package reweigh

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// A Weigher applies a scheme to the rows of one fit, and remembers their losses.
type Weigher struct {
	scheme weight.Weigher
	rows   []weight.Row
	past   [][]float64 // by row
}

// reservedLosses is the most that all the rows together have room for at the start. It is
// bounded because a run may stop long before its last epoch.
const reservedLosses = 1 << 20

// New starts a scheme for a fit to d of so many epochs.
func New(s weight.Scheme, d *rml.Dataset, epochs int) (*Weigher, error) {
	scheme, err := s.Start(d.Len())
	if err != nil {
		return nil, err
	}
	if scheme == nil {
		return nil, errors.New("weight: the weighting's Start returned nil; return a weight.Weigher")
	}
	w := &Weigher{scheme: scheme, past: make([][]float64, d.Len())}
	classes := len(d.Schema().Classes)
	w.rows = make([]weight.Row, d.Len())
	for i, id := range d.IDs() {
		w.past[i] = make([]float64, 0, min(epochs, reservedLosses/d.Len()))
		w.rows[i] = weight.Row{
			Index: i, ID: id, Features: d.Row(i), Label: d.Label(i), Classes: classes, Copies: d.Weight(i),
		}
	}
	return w, nil
}

// Observe takes in each row's loss after an epoch.
func (w *Weigher) Observe(losses []float64) {
	for i, loss := range losses {
		w.past[i] = append(w.past[i], loss)
		r := &w.rows[i]
		r.Loss = loss
		r.Past = slices.Clip(w.past[i])
		r.Epoch = len(w.past[i])
	}
}

// Weigh returns the weights for one of a number of weighted epochs, counted from 0.
// They leave the total number of copies as it was.
func (w *Weigher) Weigh(epoch, epochs int) ([]float64, error) {
	progress := float64(epoch) / float64(max(1, epochs-1))
	for i := range w.rows {
		w.rows[i].Progress = progress
	}
	weights, err := w.scheme.Weigh(w.rows)
	if err != nil {
		return nil, err
	}
	var before, after float64
	most := floats.Max(weights)
	for i := range weights {
		weights[i] /= most
		before += w.rows[i].Copies
		after += w.rows[i].Copies * weights[i]
	}
	if !(before/after <= math.MaxFloat64) {
		return nil, fmt.Errorf("%w, but for rows that have next to none in the data; "+
			"drop those rows, or use a gentler scheme", weight.ErrVanished)
	}
	floats.Scale(before/after, weights)
	w.dropGross(weights, before)
	return weights, nil
}

// grossLoss is the loss of a residual of 30 standard deviations, which no sound label has.
const grossLoss = 30 * 30 / 2

// dropGross gives no weight to the rows that have a gross residual and less than the mean
// weight, and scales the rest back up to a total. Many schemes have a least weight, and any
// fixed share of a gross enough residual would outweigh all the other rows.
func (w *Weigher) dropGross(weights []float64, total float64) {
	const belowMean = 1 - 1e-9 // by more than rounding
	left := total
	for i := range w.rows {
		if r := &w.rows[i]; r.Classes == 0 && r.Loss > grossLoss && weights[i] < belowMean {
			left -= r.Copies * weights[i]
			weights[i] = 0
		}
	}
	if left > 0 {
		floats.Scale(total/left, weights)
	}
}
