package boost

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// maxCells bounds the rows times the rounds of a history, at 1 GiB.
const maxCells = 1 << 26

// A History is a run with each row's weight and margin in each round.
type History struct {
	// Model is the one that Fit gives.
	Model *Model
	// IDs identifies the rows, which are those of positive weight.
	IDs []int
	// Weights[t][i] is the ω of row i that weak model t was fitted to. It starts at 1.
	Weights [][]float64
	// Margins[t][i] is the votes for row i's label less the most for another class, as a
	// share of all the votes up to and including model t. It lies between −1 and 1.
	Margins [][]float64
}

// Record is Fit that also keeps what happened to each row in each round.
func (l AdaBoost) Record(ctx context.Context, d *rml.Dataset) (*History, error) {
	r, err := l.start(ctx, d)
	if err != nil {
		return nil, err
	}
	n := r.data.Len()
	if n*r.Rounds > maxCells {
		return nil, fmt.Errorf("boost: a history of %d rows over %d rounds is over the limit of %d entries; "+
			"use fewer of either", n, r.Rounds, maxCells)
	}
	h := &History{IDs: r.data.IDs()}
	votes := mat.NewDense(n, len(r.model.shares), nil)
	h.Model, err = r.finish(ctx, func(round Round, said []int) {
		addVotes(votes, round.Alpha, said)
		margins := make([]float64, n)
		for i, label := range r.labels {
			margins[i] = simd.Margin(votes.RawRowView(i), label) / floats.Sum(votes.RawRowView(i))
		}
		h.Weights = append(h.Weights, slices.Clone(r.weights.omega))
		h.Margins = append(h.Margins, margins)
	})
	if err != nil {
		return nil, err
	}
	return h, nil
}

// Frame returns a line for each round and row, with the columns round (from 1), row,
// weight and margin.
func (h *History) Frame() dataframe.DataFrame {
	h = cmp.Or(h, new(History))
	rounds := []int{}
	for t := range h.Weights {
		rounds = append(rounds, slices.Repeat([]int{t + 1}, len(h.IDs))...)
	}
	return dataframe.New(
		series.New(rounds, series.Int, "round"), series.New(slices.Repeat(h.IDs, len(h.Weights)), series.Int, "row"),
		series.New(slices.Concat(h.Weights...), series.Float, "weight"),
		series.New(slices.Concat(h.Margins...), series.Float, "margin"),
	)
}
