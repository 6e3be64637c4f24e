package blend

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/continuous"
	"github.com/rml-notebooks/robustml/rml/internal/crossfit"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// A numberStack turns the base models' predictions into a label.
type numberStack struct {
	Coefficients []float64 // the last is the intercept
	Scale        continuous.Scale
	// Factor turns the typical label, which a logarithmic scale predicts, into the mean.
	Factor    float64
	Low, High float64 // the range of the labels
}

func (s *numberStack) apply(predictions []*mat.Dense) *mat.Dense {
	rows, _ := predictions[0].Dims()
	sums := slices.Repeat(s.Coefficients[len(predictions):], rows)
	for model, p := range predictions {
		floats.AddScaled(sums, s.Coefficients[model], mat.Col(nil, 0, p))
	}
	return s.labels(sums)
}

func (s *numberStack) labels(scaled []float64) *mat.Dense {
	labels := mat.NewDense(len(scaled), 1, nil)
	for i, v := range scaled {
		labels.Set(i, 0, max(s.Low, min(s.Factor*s.Scale.Back(v), s.High)))
	}
	return labels
}

func (r *run) fitNumbers(ctx context.Context) (*Model, *mat.Dense, error) {
	c := continuous.Labels{Table: r.table, Rows: ints.UpTo(r.data.Len()), Values: r.data.Labels()}
	stack := &numberStack{Factor: 1, Low: slices.Min(c.Values), High: slices.Max(c.Values)}
	// Labels with a point mass, such as zero, are cleaned without it and then learned with it.
	judged, _, inflated := c.OffMass(r.data.Groups())
	fit, err := judged.Fit(ctx, r.models, nil, r.seed)
	if err == nil && inflated {
		for at, v := range judged.Cleaned(fit) {
			c.Values[judged.Rows[at]] = fit.Scale.Back(v)
		}
		fit, err = c.FitTrusting(ctx, r.models, r.seed)
	}
	if err != nil {
		return nil, nil, err
	}

	cleaned := c.Cleaned(fit)
	for i, trusted := range r.trusted {
		if trusted {
			cleaned[i] = fit.Scale.Of(r.data.Label(i))
		}
	}
	stack.Coefficients = fit.Coefficients
	stack.Scale = fit.Scale
	if fit.Scale.Knee > 0 {
		stack.Factor = smearing(fit.Scale, cleaned, fit.Predictions)
	}
	// As for classes, each row is scored by a stack that was fitted to other rows.
	folds, err := crossfit.Folds(r.data, crossfit.Usual(r.data.Len()), r.seed)
	if err != nil {
		return nil, nil, err
	}
	outOfFold := mat.NewDense(r.data.Len(), 1, nil)
	for _, fold := range folds {
		crossfit.Place(outOfFold, fold.Test, stack.labels(ints.Pick(c.Restack(fit, fold.Train), fold.Test)))
	}
	t, err := r.table.Relabel(nil, c.Rows, cleaned)
	if err != nil {
		return nil, nil, err
	}
	members, err := basemodel.Fit(ctx, "the last fit", t, r.models, r.seed)
	m := &Model{members, stored{Names: r.names(), Shares: fit.Shares, Number: stack}}
	return m, outOfFold, err
}

// smearing returns the factor that gives the predictions the same total size as the labels. Both
// are given on the scale.
func smearing(s continuous.Scale, labels, predictions []float64) float64 {
	var observed, predicted float64
	for i, y := range labels {
		observed += math.Abs(s.Back(y))
		predicted += math.Abs(s.Back(predictions[i]))
	}
	return observed / max(predicted, 1/limit.Magnitude)
}
