package biasvar

import (
	"cmp"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var format = codec.Format{Name: "biasvar.Result", Version: 2}

// oldest returns the oldest version of a format that will do, so that more builds can read it.
// Version 2 adds training errors.
func oldest(f codec.Format, training []float64) codec.Format {
	if training == nil {
		f.Version = 1
	}
	return f
}

type stored struct {
	Axis                      rml.Axis
	Loss                      Loss
	Replicates, Folds, Groups int
	Rare                      []string
	Data                      []byte
	Training, TrainingSE      []float64 `json:",omitzero"`
}

// Load reads a result from a file that holds what [Result.MarshalBinary] gave, such as
// one that the rml command wrote with --save.
func Load(path string) (*Result, error) { return codec.Load[Result](path) }

// MarshalBinary encodes the result, with its rows, in a versioned format.
func (r *Result) MarshalBinary() ([]byte, error) {
	r = cmp.Or(r, new(Result))
	data, err := r.data.MarshalBinary()
	if err != nil {
		return nil, err
	}
	head := stored{r.axis, r.loss, r.replicates, r.folds, r.groups, r.rare, data, r.training.mean, r.training.se}
	return codec.Marshal(oldest(format, head.Training), head,
		r.complexity, r.terms, r.deviations, r.omega, r.lossVariance, r.central)
}

// UnmarshalBinary decodes what [Result.MarshalBinary] wrote.
func (r *Result) UnmarshalBinary(data []byte) error {
	var complexity, values, deviations, omega, lossVariance, central []float64
	s, err := codec.Unmarshal[stored](format, data, &complexity, &values, &deviations, &omega, &lossVariance, &central)
	if err != nil {
		return err
	}
	d := new(rml.Dataset)
	if err := d.UnmarshalBinary(s.Data); err != nil {
		return err
	}
	steps := len(s.Axis.Values)
	cells := d.Len() * steps
	if s.Axis.Check() != nil || s.Groups < 0 || s.Groups > maxGroups ||
		complexity != nil && len(complexity) != steps ||
		s.Training != nil && len(s.Training) != steps || len(s.TrainingSE) != len(s.Training) ||
		len(values) != cells*len(terms{}) ||
		len(deviations) != cells*noiseTerm*s.Groups ||
		len(omega) != d.Len() || len(lossVariance) != cells ||
		central != nil && len(central) != cells*d.Schema().Outputs() {
		return format.Damaged()
	}
	*r = Result{
		d, s.Axis, s.Loss, s.Replicates, s.Folds, s.Groups, s.Rare,
		complexity, values, deviations, omega, lossVariance, central, trainingCurve{s.Training, s.TrainingSE},
	}
	return nil
}
