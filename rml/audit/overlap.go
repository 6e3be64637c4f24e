package audit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml/internal/noise"
)

// An overlap is what the model of flips puts down to classes that overlap. Errors that follow the
// features look just the same, so any part of it may be error.
type overlap struct {
	rows     float64
	flipped  float64   // the share of labels that the model takes for flips
	variance float64   // of the number of flips, given the model
	sizes    []float64 // each class's share of the rows
	// missed is how many rows of each class bear another label, for each that bears its own, if all
	// of the overlap is error. That is the estimator of Elkan and Noto (2008).
	missed []float64
	// emphasis is 1, or more for a class most of whose rows go unrecognised. The features have
	// then shown only a corner of it, and the estimator is too low.
	emphasis []float64
}

// mostMissed assumes that a tenth of each class bears its own label. Without some such bound, any
// rare class could be the whole table.
const mostMissed = 9

func newOverlap(flips *noise.Flips, labels []int) overlap {
	_, classes := flips.Prior.Dims()
	o := overlap{rows: float64(len(labels)), sizes: make([]float64, classes)}
	recognised := make([]float64, classes)
	for i, y := range labels {
		prior, posterior := flips.Prior.RawRowView(i), flips.Posterior.RawRowView(i)
		o.flipped += (1 - posterior[y]) / o.rows
		o.variance += posterior[y] * max(0, 1-posterior[y])
		for z, chance := range posterior {
			o.sizes[z] += chance / o.rows
			recognised[z] += chance * prior[z] / o.rows
		}
	}
	for z, size := range o.sizes {
		missed := float64(mostMissed)
		if recognised[z] > 0 {
			missed = min(size/recognised[z]-1, mostMissed)
		}
		emphasis := max(1, missed*missed)
		o.emphasis = append(o.emphasis, emphasis)
		o.missed = append(o.missed, min(missed*emphasis, mostMissed))
	}
	return o
}

// doubt moves some of a label's posterior to the classes that the base models vote for. The stack
// has been fitted to the labels, and so to any errors that follow the features. The vote has less so.
func (o overlap) doubt(posterior, votes []float64, label int) {
	// hidden is the part of the overlap that is taken for error. It is enough to rank the rows where
	// no flips show, and too little to flag any.
	const hidden = 0.05
	moved := hidden * posterior[label] / floats.Dot(votes, o.emphasis)
	posterior[label] *= 1 - hidden
	for z, vote := range votes {
		posterior[z] += moved * vote * o.emphasis[z]
	}
}

// share spans two readings. At its low end the flips are overlap, as far as there is any. At its
// high end the overlap is error.
func (o overlap) share(classes []string) Range {
	const narrow = 0.05 // of hidden error, at which classes count as well apart
	missed := floats.MulTo(make([]float64, len(o.sizes)), o.sizes, o.missed)
	hidden := (1 - o.flipped) * floats.Sum(missed) / (1 + floats.Sum(missed))
	chance := 2 * math.Sqrt(o.variance) / o.rows
	r := Range{
		Low:    max(0, o.flipped-hidden-chance),
		High:   min(1, o.flipped+hidden+chance+unseenErrors/o.rows),
		Reason: "The classes overlap, and from the table alone errors that follow the features look just like that.",
	}
	worst := floats.MaxIdx(missed)
	switch {
	case o.emphasis[worst] > 1 && o.sizes[worst] < 0.5/float64(len(classes)) && 2*missed[worst] > floats.Sum(missed):
		r.Reason = fmt.Sprintf("The class %.40q is rare and hard to recognise, "+
			"so many of its rows may bear another label unseen.", classes[worst])
	case hidden < narrow && o.sizes[floats.MinIdx(o.sizes)] < min(narrow, 0.5/float64(len(classes))):
		r.Reason = fmt.Sprintf("The classes are mostly well apart, but %.40q is rare, so even a small share "+
			"may be much of that class. %s", classes[floats.MinIdx(o.sizes)], blindToRules)
	case hidden < narrow:
		r.Reason = "The classes are well apart, so stray labels stand out. " + blindToRules
	}
	return r
}
