package weight

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gota/gota/series"
)

// FromLosses applies a scheme to a column of losses, and returns a column "weight".
// Ramps are read at their start. The weights are as the formula gives them, and not
// scaled to a mean of 1.
func FromLosses(s Scheme, losses series.Series) (series.Series, error) {
	return fromColumn(s, losses, "a loss from 0 up", func(loss float64) float64 { return loss })
}

// FromProbabilities is [FromLosses] for a column of the probabilities that a model
// gave to the rows' labels.
func FromProbabilities(s Scheme, probabilities series.Series) (series.Series, error) {
	return fromColumn(s, probabilities, "a probability from 0 to 1", func(p float64) float64 { return 0 - math.Log(p) })
}

func fromColumn(s Scheme, column series.Series, want string, loss func(float64) float64) (series.Series, error) {
	fail := func(err error) (series.Series, error) { return series.Series{Err: err}, err }
	switch {
	case column.Err != nil:
		return fail(fmt.Errorf("weight: reading the column: %w", column.Err))
	case s == nil:
		return fail(errors.New("weight: the scheme is nil; give one, such as weight.Focal{Gamma: 2}"))
	case column.Type() != series.Float && column.Type() != series.Int || column.Len() == 0:
		return fail(fmt.Errorf("weight: the column %q is not a column of numbers; give each row %s", column.Name, want))
	}
	rows := make([]Row, column.Len())
	for i, v := range column.Float() {
		l := loss(v)
		if !(l >= 0) {
			return fail(fmt.Errorf("weight: column %q, row %d is %g; give %s", column.Name, i, v, want))
		}
		rows[i] = Row{Index: i, ID: i, Copies: 1, Loss: l, Past: []float64{l}, Epoch: 1}
	}
	weigher, err := s.Start(len(rows))
	if err != nil {
		return fail(err)
	}
	weights, err := weigher.Weigh(rows)
	if err != nil {
		return fail(err)
	}
	return series.New(weights, series.Float, "weight"), nil
}
