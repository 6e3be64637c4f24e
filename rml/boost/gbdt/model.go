package gbdt

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// A Stop says why a run ended.
type Stop string

// The reasons for stopping.
const (
	// RoundLimit means that every round was run.
	RoundLimit Stop = "round limit"
	// Stalled means that the loss on the held-out rows stopped falling.
	Stalled Stop = "stalled"
	// NoWeight means that the weighting came to give every row the weight zero.
	NoWeight Stop = "no weight left"
	// OneAnswer means that the rows all had one label, so there was nothing to learn.
	OneAnswer Stop = "one answer"
)

var errEmpty = errors.New("gbdt: the model is empty; fit one first")

// A Model is a sum of trees.
type Model struct {
	coding coding
	rounds [][]tree  // by round and score
	losses []float64 // on the held-out rows, after each round that was run
	stop   Stop
}

func (m *Model) empty() bool { return m == nil || len(m.coding.Start) == 0 }

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return cmp.Or(m, new(Model)).coding.Schema.Clone() }

// Stop says why the run ended.
func (m *Model) Stop() Stop { return cmp.Or(m, new(Model)).stop }

// Rounds returns the number of rounds that the model keeps. With early stopping, that is the best.
func (m *Model) Rounds() int { return len(cmp.Or(m, new(Model)).rounds) }

// Complexity returns the number of leaves in all the trees.
func (m *Model) Complexity() float64 {
	sum := 0
	for round := range m.Rounds() {
		sum += m.leaves(round)
	}
	return float64(sum)
}

func (m *Model) leaves(round int) (sum int) {
	for _, t := range m.rounds[round] {
		sum += t.leaves()
	}
	return sum
}

// Frame returns a line for each round that was run, with the columns round (from 1), leaves
// and, with early stopping, held_out: the mean loss on those rows. The rounds after the best
// are not kept, and have no leaves.
func (m *Model) Frame() dataframe.DataFrame {
	m = cmp.Or(m, new(Model))
	leaves := make([]int, max(len(m.rounds), len(m.losses)))
	for round := range m.rounds {
		leaves[round] = m.leaves(round)
	}
	columns := []series.Series{
		series.New(ints.UpTo(len(leaves) + 1)[1:], series.Int, "round"), series.New(leaves, series.Int, "leaves"),
	}
	if len(m.losses) > 0 {
		columns = append(columns, series.New(m.losses, series.Float, "held_out"))
	}
	return dataframe.New(columns...)
}

// Predict returns the number, or the softmax of the scores. Only a proper loss aims to make that
// the true probability: under a robust one, such as loss.Generalised, it is too confident.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	if m.empty() {
		return nil, errEmpty
	}
	return batch.Only(staged{m}.Predict(ctx, d))
}

func (s staged) Predict(ctx context.Context, d *rml.Dataset) ([]*rml.Predictions, error) {
	c := s[0].coding
	d, err := c.Schema.Align(d)
	if err != nil {
		return nil, err
	}
	all := batch.Blank(c.Schema, d, len(s))
	var b block
	for from := 0; from < d.Len(); from += blockRows {
		b.load(d, from, min(from+blockRows, d.Len()))
		scores := c.startScores(len(b.rows))
		done := 0
		for step, m := range s {
			for ; done < len(m.rounds); done++ {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				for k, t := range m.rounds[done] {
					t.add(scores[k], &b)
				}
			}
			for i := range b.rows {
				c.decode(all[step].Values.RawRowView(from+i), scores, i)
			}
		}
	}
	return all, ctx.Err()
}
