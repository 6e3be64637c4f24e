package moda

import (
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/loss"
)

// A Stop says why a run ended.
type Stop string

// The reasons for stopping.
const (
	// RoundLimit means that every round was run.
	RoundLimit Stop = "round limit"
	// WeightsVanished means that the mean weight fell below 10⁻⁹: the rows are fitted.
	WeightsVanished Stop = "weights vanished"
	// NoEdge means that the weak learner fell short of MinEdge in the last region offered.
	NoEdge Stop = "no edge"
	// NoRegion means that the oracle had nothing more to offer.
	NoRegion Stop = "no region"
	// Stalled means that the held-out error did not fall for Patience rounds.
	Stalled Stop = "no held-out progress"
	// NoRows means that the class, one of many, has no training rows.
	NoRows Stop = "no rows"
)

// A Trace is the record of a run. Its means and shares count rows by their weight.
type Trace struct {
	Loss loss.Proper
	// Initial is Φ(H₀), the mean loss before the first round.
	Initial float64
	// Steps has every round, even those that early stopping then cut from the model.
	Steps []Step
	Stop  Stop
}

// A Step is the record of one round.
type Step struct {
	// Alpha holds αₜ, after shrinkage. For a Split it holds what is added on the left
	// and on the right.
	Alpha [2]float64
	Split bool `json:",omitzero"`
	// Capped means that the equation for α had no root, because the hypothesis was
	// right on every row. The step went on until 10⁻⁶ of the loss's slope was left.
	Capped bool `json:",omitzero"`

	// Edge is γₜ = |Σ w·y*·h| / (Σ w · max|h|), over the region. For a Split, h is ±1
	// on each side, with the sign of that side's α.
	Edge float64
	// J is (Σ w)²/n over the n rows of the region, and U is uₜ, its ratio to the J of
	// all the rows. U can exceed 1.
	J, U float64
	// Share is the share of the rows that are in the region.
	Share float64
	// MeanWeight is the mean of w over all the rows, before the step.
	MeanWeight float64
	// Length is the share of a full step's promise that shrinkage and capping leave.
	Length float64
	// Promise is the least that the loss can fall: Length·κ·Edge²·U·MeanWeight²/2.
	Promise float64

	// Loss is Φ(Hₜ), and Error is the share of rows with y*·Hₜ ≤ 0.
	Loss, Error float64
	// HeldOut is the mean of (y − σ(Hₜ))² over the held-out rows, if there are any.
	HeldOut float64 `json:",omitzero"`
}

// Bound returns the ε of the boosting theorem after each round T, at a margin θ ≥ 0:
//
//	ε = √(2·(Φ(H₀) − C) / (κ·w(θ)²·Σₜ γₜ²·uₜ)),  w(θ) = min(1 − σ(θ), σ(−θ))
//
// Among H₀ to H_(T−1), some model has at most that share of rows with y*·H ≤ θ. The
// poster says it of the last model, which need not be so. It also has the least edge
// in place of each γₜ, which makes ε larger. Each term of the sum is multiplied by its
// Length. A bound of 1 or more says nothing, and it is infinite if w(θ) = 0.
func (t Trace) Bound(theta float64) []float64 {
	least := min(t.Loss.Weight(1, theta), t.Loss.Weight(0, -theta))
	bounds := make([]float64, len(t.Steps))
	sum := 0.0
	for n, s := range t.Steps {
		sum += s.Length * s.Edge * s.Edge * s.U
		bounds[n] = math.Sqrt(2*(t.Initial-t.Loss.Floor())/(t.Loss.Kappa()*sum)) / least
	}
	return bounds
}

// Frame returns a line for each round, with the columns round, alpha, alpha_right,
// edge, u, J, mean_weight, loss, promise, error, bound (at θ = 0) and capped. With
// early stopping it has held_out too. But for a split, alpha_right is missing.
func (t Trace) Frame() dataframe.DataFrame {
	rounds := make([]int, len(t.Steps))
	capped := make([]bool, len(t.Steps))
	heldOut := false
	for n, s := range t.Steps {
		rounds[n] = n + 1
		capped[n] = s.Capped
		heldOut = heldOut || s.HeldOut != 0
	}
	column := func(name string, of func(Step) float64) series.Series {
		return groupby.Series(name, series.Float, t.Steps, of)
	}
	columns := []series.Series{
		series.New(rounds, series.Int, "round"),
		column("alpha", func(s Step) float64 { return s.Alpha[0] }),
		column("alpha_right", func(s Step) float64 {
			if !s.Split {
				return math.NaN()
			}
			return s.Alpha[1]
		}),
		column("edge", func(s Step) float64 { return s.Edge }),
		column("u", func(s Step) float64 { return s.U }),
		column("J", func(s Step) float64 { return s.J }),
		column("mean_weight", func(s Step) float64 { return s.MeanWeight }),
		column("loss", func(s Step) float64 { return s.Loss }),
		column("promise", func(s Step) float64 { return s.Promise }),
		column("error", func(s Step) float64 { return s.Error }),
		series.New(t.Bound(0), series.Float, "bound"),
		series.New(capped, series.Bool, "capped"),
	}
	if heldOut {
		columns = append(columns, column("held_out", func(s Step) float64 { return s.HeldOut }))
	}
	return dataframe.New(columns...)
}
