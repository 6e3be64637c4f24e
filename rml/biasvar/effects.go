package biasvar

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml"
)

// Effects say what each row's weight does to the complexity of a trained model. If the model
// minimises Σ wᵢℓᵢ + λR smoothly, and complexity is measured by R, then
//
//	∂R/∂wᵢ = ∂ℓᵢ/∂λ
//
// So more weight on a row makes the model more complex just when a weaker penalty would lower
// that row's training loss. For linear.Logistic R is ½‖w‖², and for linear.Ridge it is ‖β‖².
//
// The slices have an entry for each row. It is NaN for a row of weight zero whose class
// the linear model never saw, since its loss is infinite.
type Effects struct {
	// Exact is set if the effects come from the Hessian, and not from the ladder's steps.
	Exact bool
	// LossSlopes has ∂ℓᵢ/∂λ, which is the effect while the features' encoding stays fixed.
	LossSlopes []float64
	// Values has ∂R/∂wᵢ. A learner that standardises its features, or fills in missing ones,
	// learns that from the weights too. Exact values include this part. An estimate
	// cannot see it, and is the loss's slope alone.
	Values []float64
	// Uncertainty is half the gap between the slopes on the two sides of the penalty. It shows
	// a ladder that is too coarse, or fits that have not converged. It is 0 if Exact is set.
	// It does not cover the choice of rows: the effects are those on this table's fit.
	Uncertainty []float64

	data   *rml.Dataset
	axis   rml.Axis
	step   int
	models rml.Staged
	bends  []float64 // Uncertainty, with its sign
}

// EffectOptions control [TrainingEffects]. The zero value works.
type EffectOptions struct {
	// Loss returns the loss that the learner minimises, for each row of d. The default is
	// log loss for classes and squared error for a number. A constant factor on the loss
	// is one on the effects. Setting it turns off the exact method.
	Loss func(ctx context.Context, m rml.Model, d *rml.Dataset) ([]float64, error)
}

// TrainingEffects fits a ladder over penalties to d, and gives each row's effect on the model
// at one of them.
//
// The Penalties of linear.Logistic and linear.Ridge give exact effects, and need no other
// step. For any other learner they are estimated from the steps on either side, which should
// be near: a factor of 1.5 suits most. Such a ladder's axis must be named "penalty".
func TrainingEffects(
	ctx context.Context, d *rml.Dataset, ladder rml.Ladder, penalty float64, o EffectOptions,
) (*Effects, error) {
	if ladder == nil {
		return nil, errors.New("biasvar: the ladder is nil; pass one over penalties, such as linear.Logistic{}.Penalties(1)")
	}
	if _, err := d.Training(); err != nil {
		return nil, err
	}
	e := &Effects{data: d, axis: ladder.Axis()}
	if err := e.locate(penalty); err != nil {
		return nil, err
	}
	var err error
	if exact, ok := ladder.(differentiable); ok && o.Loss == nil {
		err = e.differentiate(ctx, exact)
	} else {
		err = e.estimate(ctx, ladder, o)
	}
	if err != nil {
		return nil, err
	}
	e.Uncertainty = make([]float64, d.Len())
	for i, bend := range e.bends {
		e.Uncertainty[i] = math.Abs(bend)
		if math.IsNaN(e.Values[i]) {
			e.Uncertainty[i] = math.NaN()
		}
	}
	return e, nil
}

// locate finds the penalty's step.
func (e *Effects) locate(penalty float64) error {
	if err := e.axis.Check(); err != nil {
		return err
	}
	if e.axis.Name != "penalty" {
		return fmt.Errorf(`biasvar: effects need a ladder over a penalty, and this one is over %s; `+
			`make one with rml.LadderOf("penalty", …), where a cost C is 1/penalty`, e.axis.Name)
	}
	for step := 1; step < len(e.axis.Values); step++ {
		if e.axis.Values[step] > e.axis.Values[step-1] {
			return fmt.Errorf("biasvar: the ladder's penalties are %g; "+
				"list them from the largest, which is the simplest model", e.axis.Values)
		}
	}
	isAsked := func(v float64) bool { return math.Abs(v-penalty) <= cancellation*math.Abs(v) }
	e.step = slices.IndexFunc(e.axis.Values, isAsked)
	if e.step < 0 {
		return fmt.Errorf("biasvar: the ladder has no step at penalty %g; choose one of %g", penalty, e.axis.Values)
	}
	return nil
}

// A differentiable is a ladder over penalties that can say exactly how each row's weight
// acts on its penalty term R.
type differentiable interface {
	// FitInfluence is Fit that also differentiates the model at one step. For each row of
	// any weight, lossSlopes has ∂ℓᵢ/∂λ, which is ∂R/∂wᵢ with the encoding of the features
	// held fixed. Effects has ∂R/∂wᵢ for a whole refit, which learns its encoding from the
	// weights too. Both are NaN for a row whose loss is infinite.
	FitInfluence(ctx context.Context, d *rml.Dataset, step int) (_ rml.Staged, lossSlopes, effects []float64, _ error)
}

func (e *Effects) differentiate(ctx context.Context, ladder differentiable) (err error) {
	e.Exact = true
	e.models, e.LossSlopes, e.Values, err = ladder.FitInfluence(ctx, e.data, e.step)
	e.bends = make([]float64, e.data.Len())
	return err
}

func (e *Effects) estimate(ctx context.Context, ladder rml.Ladder, o EffectOptions) (err error) {
	if err := e.checkNeighbours(); err != nil {
		return err
	}
	e.models, err = ladder.Fit(ctx, e.data)
	if err != nil {
		return err
	}
	if e.models == nil {
		return errors.New("biasvar: the ladder returned neither models nor an error; fix its Fit")
	}
	loss := o.Loss
	if loss == nil {
		loss = plainLoss
	}
	var losses [3][]float64
	for k := range losses {
		losses[k], err = loss(ctx, e.models.Model(e.step-1+k), e.data)
		if err != nil {
			return err
		}
		if len(losses[k]) != e.data.Len() || slices.ContainsFunc(losses[k], notFinite) {
			return fmt.Errorf("biasvar: EffectOptions.Loss must return a finite loss for each of the %d rows; "+
				"check it at penalty %g", e.data.Len(), e.axis.Values[e.step-1+k])
		}
	}
	for i := range e.data.Len() {
		slope, bend := e.slope([3]float64{losses[0][i], losses[1][i], losses[2][i]})
		e.LossSlopes, e.bends = append(e.LossSlopes, slope), append(e.bends, bend)
	}
	e.Values = slices.Clone(e.LossSlopes)
	return nil
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

func plainLoss(ctx context.Context, m rml.Model, d *rml.Dataset) ([]float64, error) {
	if m == nil {
		return nil, errors.New("biasvar: a step of the ladder has no model; fix its Fit")
	}
	p, err := m.Predict(ctx, d)
	if err != nil {
		return nil, err
	}
	if d.Schema().Task() == rml.Regression {
		return Squared.PerRow(p, d)
	}
	return Log.PerRow(p, d)
}

func (e *Effects) checkNeighbours() error {
	penalties := e.axis.Values
	if e.step == 0 || e.step == len(penalties)-1 || penalties[e.step+1] <= 0 {
		return fmt.Errorf("biasvar: a slope at penalty %g needs a positive penalty on each side of it, "+
			"and the ladder has %g; add steps", penalties[e.step], penalties)
	}
	return nil
}

// slope returns the derivative in λ of a quantity that is known at the step and its two
// neighbours, from the parabola through them in ln λ. The bend is half the gap between the
// slopes on the two sides.
func (e *Effects) slope(at [3]float64) (slope, bend float64) {
	penalty := e.axis.Values[e.step]
	up, down := math.Log(e.axis.Values[e.step-1]/penalty), math.Log(penalty/e.axis.Values[e.step+1])
	above, below := (at[0]-at[1])/up/penalty, (at[1]-at[2])/down/penalty
	return (down*above + up*below) / (up + down), (above - below) / 2
}

// Model returns the model at the chosen penalty, or nil if the effects are empty.
func (e *Effects) Model() rml.Model {
	if e.empty() {
		return nil
	}
	return e.models.Model(e.step)
}

func (e *Effects) empty() bool { return e == nil || e.models == nil }

// OfWeights forecasts what training does to R if each row's weight is multiplied by its ω.
// The pull is the change in R to first order, Σ wᵢ(ωᵢ − 1)·∂R/∂wᵢ. Its uncertainty is as in
// [Effects.Uncertainty], and does not cover what a large change adds to the first order.
func (e *Effects) OfWeights(omega []float64) (Forecast, error) {
	if e.empty() {
		return Forecast{}, errEmpty
	}
	if omega == nil {
		omega = []float64{} // so that it is refused
	}
	if _, err := e.data.WithWeights(omega); err != nil {
		return Forecast{}, err
	}
	var pull, bend, size float64
	for i, factor := range omega {
		if change := e.data.Weight(i) * (factor - 1); change != 0 {
			pull += change * e.Values[i]
			bend += change * e.bends[i]
			size += math.Abs(change * e.Values[i])
		}
	}
	return newForecast(pull, math.Abs(bend), math.Abs(bend)+cancellation*size), nil
}

// OfTerm forecasts what training does to R if the term δ, a function of the model, is added
// to the summed loss. The pull is the change in R to first order, which is ∂δ/∂λ whatever
// the sign of δ. It is always estimated, so the ladder needs a step on each side.
func (e *Effects) OfTerm(delta func(m rml.Model) (float64, error)) (Forecast, error) {
	if e.empty() {
		return Forecast{}, errEmpty
	}
	if delta == nil {
		return Forecast{}, errors.New("biasvar: the term is nil; pass a function")
	}
	if err := e.checkNeighbours(); err != nil {
		return Forecast{}, err
	}
	var at [3]float64
	for k := range at {
		var err error
		at[k], err = delta(e.models.Model(e.step - 1 + k))
		if err != nil {
			return Forecast{}, err
		}
		if notFinite(at[k]) {
			return Forecast{}, fmt.Errorf("biasvar: the term is %g at penalty %g; return a finite number",
				at[k], e.axis.Values[e.step-1+k])
		}
	}
	pull, bend := e.slope(at)
	return newForecast(pull, math.Abs(bend), math.Abs(bend)+cancellation*math.Abs(at[1])/e.axis.Values[e.step]), nil
}

// Frame returns a line for each row: "row" and "label" as in [Result.Rows], then "effect",
// "uncertainty" and "loss_slope".
func (e *Effects) Frame() dataframe.DataFrame {
	if e.empty() {
		return dataframe.DataFrame{Err: errEmpty}
	}
	return dataframe.New(append(identity(e.data),
		series.New(e.Values, series.Float, "effect"),
		series.New(e.Uncertainty, series.Float, "uncertainty"),
		series.New(e.LossSlopes, series.Float, "loss_slope"),
	)...)
}

// String counts the rows that add complexity, those that remove it, and those in doubt.
func (e *Effects) String() string {
	if e.empty() {
		return "an empty result"
	}
	count := map[Direction]int{}
	for i, v := range e.Values {
		count[newForecast(v, e.Uncertainty[i], e.Uncertainty[i]).Direction]++
	}
	words := fmt.Sprintf("at penalty %g, more weight adds complexity on %d rows, removes it on %d, and is unclear on %d",
		e.axis.Values[e.step], count[Larger], count[Smaller], count[Unclear])
	if !e.Exact {
		words += ", if the weights do not change how the features are scaled"
	}
	return words
}
