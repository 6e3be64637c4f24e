package boost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/cart"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A Stop says why a run ended.
type Stop string

// The reasons for stopping.
const (
	// RoundLimit means that every round was run.
	RoundLimit Stop = "round limit"
	// Perfect means that the last weak model got every row right. It outvotes the rest.
	Perfect Stop = "perfect fit"
	// Chance means that the next weak model did no better than chance. If it was the
	// first, the model predicts the classes' shares.
	Chance Stop = "no better than chance"
	// Collapsed means that the weight gathered on so few rows that the next weak model's
	// mistakes weighed under 10⁻¹² of the whole.
	Collapsed Stop = "weights collapsed"
)

// A Round is the record of one weak model.
type Round struct {
	Error float64 // ε, under the weights that it was fitted to
	Alpha float64 // its vote
}

// A voter is a weak model and its vote.
type voter struct {
	Round
	Stump cart.Stump `json:",omitzero"` // unless there is a model
	model rml.Model
}

// vote sets said to the class that v gives each row.
func (v voter) vote(ctx context.Context, d *rml.Dataset, classes []string, said []int) error {
	if v.model == nil {
		for i := range said {
			said[i] = v.Stump.Class(d.Row(i))
		}
		return ctx.Err()
	}
	p, err := v.model.Predict(ctx, d)
	if err != nil {
		return err
	}
	if err := p.Check(d); err != nil {
		return err
	}
	if !slices.Equal(p.Classes, classes) {
		return fmt.Errorf("the weak model predicts the classes %q, not %q; keep every class of the schema, in order",
			p.Classes, classes)
	}
	for i := range said {
		said[i] = cart.Heaviest(p.Values.RawRowView(i))
	}
	return nil
}

var errEmpty = errors.New("boost: the model is empty; fit one first")

// A Model is a weighted vote of weak models.
type Model struct {
	schema rml.Schema
	shares []float64 // of the classes, in training
	voters []voter
	stop   Stop
}

func (m *Model) empty() bool { return m == nil || len(m.shares) == 0 }

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return cmp.Or(m, new(Model)).schema.Clone() }

// Stop says why the run ended.
func (m *Model) Stop() Stop { return cmp.Or(m, new(Model)).stop }

// Rounds returns the record of each weak model, in order.
func (m *Model) Rounds() []Round {
	m = cmp.Or(m, new(Model))
	rounds := make([]Round, len(m.voters))
	for i, v := range m.voters {
		rounds[i] = v.Round
	}
	return rounds
}

// Weak returns the weak model of each round, or nil if they are the default stumps.
func (m *Model) Weak() (models []rml.Model) {
	m = cmp.Or(m, new(Model))
	for _, v := range m.voters {
		if v.model != nil {
			models = append(models, v.model)
		}
	}
	return models
}

// Complexity returns the sum of the votes, Σα: the ℓ₁ norm of the model's coefficients.
func (m *Model) Complexity() float64 {
	m = cmp.Or(m, new(Model))
	sum := 0.0
	for _, v := range m.voters {
		sum += v.Alpha
	}
	return sum
}

// Frame returns a line for each round, counted from 1, with its error and alpha.
func (m *Model) Frame() dataframe.DataFrame {
	rounds := m.Rounds()
	return dataframe.New(
		series.New(ints.UpTo(len(rounds) + 1)[1:], series.Int, "round"),
		groupby.Series("error", series.Float, rounds, func(r Round) float64 { return r.Error }),
		groupby.Series("alpha", series.Float, rounds, func(r Round) float64 { return r.Alpha }),
	)
}

// after returns the model as it was after some rounds.
func (m *Model) after(rounds int) *Model {
	if rounds > len(m.voters) || rounds == len(m.voters) && m.stop == Perfect {
		return m
	}
	return &Model{m.schema, m.shares, m.voters[:rounds], RoundLimit}
}

// Predict gives each class a probability proportional to exp(2·its votes), which is
// where the exponential loss is least. These grow too confident over a long run.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	if m.empty() {
		return nil, errEmpty
	}
	return batch.Only(m.predict(ctx, d, []int{len(m.voters)}))
}

// predict predicts after each of a rising list of rounds.
func (m *Model) predict(ctx context.Context, d *rml.Dataset, rounds []int) ([]*rml.Predictions, error) {
	d, err := m.schema.Align(d)
	if err != nil {
		return nil, err
	}
	var all []*rml.Predictions
	votes := mat.NewDense(d.Len(), len(m.shares), nil)
	said := make([]int, d.Len())
	done := 0
	for _, n := range rounds {
		for ; done < min(n, len(m.voters)); done++ {
			if err := m.voters[done].vote(ctx, d, m.schema.Classes, said); err != nil {
				return nil, err
			}
			addVotes(votes, m.voters[done].Alpha, said)
		}
		p := &rml.Predictions{Classes: slices.Clone(m.schema.Classes), Values: mat.DenseCopyOf(votes)}
		for i := range d.Len() {
			m.probabilities(p.Values.RawRowView(i))
		}
		all = append(all, p)
	}
	return all, ctx.Err()
}

// probabilities replaces a row's votes by its probabilities.
func (m *Model) probabilities(votes []float64) {
	if len(m.voters) == 0 {
		copy(votes, m.shares)
		return
	}
	for k, share := range m.shares {
		votes[k] *= 2
		if share == 0 && votes[k] == 0 { // a class with no rows and no votes
			votes[k] = math.Inf(-1)
		}
	}
	simd.Softmax(votes)
}

// addVotes gives a vote of alpha to the class that was said for each row.
func addVotes(votes *mat.Dense, alpha float64, said []int) {
	raw := votes.RawMatrix()
	for i, class := range said {
		raw.Data[i*raw.Stride+class] += alpha
	}
}
