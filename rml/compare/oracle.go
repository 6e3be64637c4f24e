package compare

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// An Oracle is a learner that a comparison tells the noise it planted. It is called before each
// fit, and returns the learner to fit. It must not change what it is told. No practitioner has
// that knowledge, so its row of the results is a yardstick, and not a rival.
type Oracle func(TrueNoise) rml.Learner

// TrueNoise is what an [Oracle] is told. It says nothing of errors that the table came with.
type TrueNoise struct {
	// Transition has the chance that a row of each class is given each label. If that depends on
	// the features, it is the mean over the class's rows. It is nil for regression.
	Transition loss.Transition
	// Rate is the chance that a label was changed. It is under the noise's own rate if some
	// class is spared, and 0 for a noise that changes no label.
	Rate float64
	// Wrong says whether each row that the learner is fitted to had its label changed.
	Wrong []bool
}

// Fit fails, since only a comparison knows the noise.
func (Oracle) Fit(context.Context, *rml.Dataset) (rml.Model, error) {
	return nil, errors.New("compare: an oracle is told the noise that a comparison plants, " +
		"so it cannot be fitted outside one; choose another method")
}

// oracleOf returns the oracle that a setting's learner is, or nil.
func oracleOf(l rml.Learner) Oracle {
	if m, ok := l.(made); ok {
		l = m.Learner
	}
	o, _ := l.(Oracle)
	return o
}

// trueNoise describes how the trial made noisy out of clean. The learner gets train, which is part of noisy.
func (t trial) trueNoise(clean, noisy, train *rml.Dataset) (TrueNoise, error) {
	truth := map[int]float64{} // by ID
	for i, id := range clean.IDs() {
		truth[id] = clean.Label(i)
	}
	var n TrueNoise
	for i, id := range train.IDs() {
		label, known := truth[id]
		if !known {
			return n, errors.New("the noise made new rows, whose true labels an oracle cannot be told; " +
				"make it with Subset and WithLabels")
		}
		n.Wrong = append(n.Wrong, train.Label(i) != label)
	}

	var chances synth.Transition
	if t.noise.Chances != nil {
		var err error
		chances, err = t.noise.Chances(clean.Schema(), t.rate).For(clean)
		if err != nil {
			return n, err
		}
	}
	classes := len(clean.Schema().Classes)
	for range classes {
		n.Transition = append(n.Transition, make([]float64, classes))
	}
	total := floats.Sum(noisy.Weights())
	to := make([]float64, classes)
	for i, id := range noisy.IDs() {
		share, class := noisy.Weight(i)/total, int(truth[id])
		if chances != nil {
			clear(to)
			chances(to, noisy.Row(i), class)
			floats.AddScaled(n.Transition[class], share, to)
			n.Rate += share * (1 - to[class])
			continue
		}
		if classes > 0 {
			n.Transition[class][int(noisy.Label(i))] += share
		}
		if noisy.Label(i) != truth[id] {
			n.Rate += share
		}
	}
	for class, row := range n.Transition {
		if floats.Sum(row) == 0 { // the class has no rows
			row[class] = 1
		}
		floats.Scale(1/floats.Sum(row), row)
	}
	return n, nil
}
