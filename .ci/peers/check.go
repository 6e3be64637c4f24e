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

// sameCurve wants our error at every step to lie between two multiples of the peer's.
// An error that is too low is wrong too: it means that scored rows were trained on.
func sameCurve(low, high float64) check {
	return func(ours, peer, _ []float64) (string, bool) {
		if len(ours) == 0 || len(ours) != len(peer) {
			return misshapen, false
		}
		least, most := math.Inf(1), math.Inf(-1)
		for i := range ours {
			least, most = min(least, ours[i]/peer[i]), max(most, ours[i]/peer[i])
		}
		return fmt.Sprintf("error ×%.2f to %.2f", least, most), low <= least && most <= high
	}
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

// asPrecise does the same for the average precision of suspicions, on the rows that the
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
