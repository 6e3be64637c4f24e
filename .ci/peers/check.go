package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// A check says whether our answer is as good as the peer's, and gives the evidence.
type check func(ours, peer, truth []float64) (evidence string, ok bool)

const misshapen = "the answers do not line up"

// identical wants the very same numbers.
func identical(ours, peer, _ []float64) (string, bool) {
	if len(ours) == 0 || !slices.Equal(ours, peer) {
		return "different", false
	}
	return "identical", true
}

// The least error of a timed sweep lies between these multiples of the peer's. It may be
// lower, since the peer's training sets repeat rows and ours do not. Much lower would
// mean that scored rows were trained on.
const lowError, highError = 0.7, 1.1

// sameCurve checks that, and wants the errors on fixed halves to differ by no more than a
// share of the peer's at any step.
func sameCurve(tolerance float64) check {
	return func(ours, peer, _ []float64) (string, bool) {
		if len(ours) < 2 || len(ours) != len(peer) {
			return misshapen, false
		}
		least := ours[0] / peer[0]
		gap := 0.0
		for i := 1; i < len(ours); i++ {
			gap = max(gap, math.Abs(ours[i]/peer[i]-1))
		}
		return fmt.Sprintf("least error ×%.2f, halves within %.1f%%", least, 100*gap),
			lowError <= least && least <= highError && gap <= tolerance
	}
}

// sameErrorRates is sameCurve for shares of wrong classes. Those may be zero, so its
// tolerance is a difference.
func sameErrorRates(ours, peer, _ []float64) (string, bool) {
	const tolerance = 0.01
	if len(ours) < 2 || len(ours) != len(peer) {
		return misshapen, false
	}
	gap := 0.0
	for i := 1; i < len(ours); i++ {
		gap = max(gap, math.Abs(ours[i]-peer[i]))
	}
	return fmt.Sprintf("least error %.3f, %.3f; halves within %.3f", ours[0], peer[0], gap),
		lowError*peer[0]-tolerance <= ours[0] && ours[0] <= peer[0]+tolerance && gap <= tolerance
}

// asAccurate lets our share of right classes fall short of the peer's by a tolerance.
func asAccurate(tolerance float64) check {
	return func(ours, peer, truth []float64) (string, bool) {
		if len(ours) != len(truth) || len(peer) != len(truth) {
			return misshapen, false
		}
		a, b := accuracy(ours, truth), accuracy(peer, truth)
		return fmt.Sprintf("accuracy %.3f, %.3f", a, b), a >= b-tolerance
	}
}

func accuracy(classes, truth []float64) float64 {
	right := 0
	for i, class := range classes {
		if class == truth[i] {
			right++
		}
	}
	return float64(right) / float64(len(truth))
}

// asLikely lets the log loss of our probabilities for the second class exceed the peer's by a share.
func asLikely(tolerance float64) check {
	return func(ours, peer, truth []float64) (string, bool) {
		if len(ours) != len(truth) || len(peer) != len(truth) {
			return misshapen, false
		}
		a, b := logLoss(ours, truth), logLoss(peer, truth)
		return fmt.Sprintf("log loss %.4f, %.4f", a, b), a <= b*(1+tolerance)
	}
}

func logLoss(second, truth []float64) (mean float64) {
	for i, p := range second {
		if truth[i] == 0 {
			p = 1 - p
		}
		mean -= math.Log(p) / float64(len(truth))
	}
	return mean
}

// asPrecise is asAccurate for the average precision of suspicions, on the rows that the
// peer judged, which are the first.
func asPrecise(tolerance float64) check {
	return func(ours, peer, truth []float64) (string, bool) {
		if len(ours) != len(truth) || len(peer) > len(truth) {
			return misshapen, false
		}
		wrong := make([]bool, len(peer))
		for i := range wrong {
			wrong[i] = truth[i] == 1
		}
		var precision [2]float64
		for side, suspicion := range [][]float64{ours[:len(peer)], peer} {
			curve, err := rml.PrecisionRecall(suspicion, wrong)
			if err != nil {
				return err.Error(), false
			}
			precision[side] = curve.Average
		}
		return fmt.Sprintf("precision %.3f, %.3f", precision[0], precision[1]), precision[0] >= precision[1]-tolerance
	}
}
