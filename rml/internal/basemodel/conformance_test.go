package basemodel

import (
	"context"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/learnertest"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// encoded gives a learner what a [Table] gives it in an audit: the rows that have a weight,
// as standardised numbers with none missing.
type encoded struct{ learner rml.Learner }

func (e encoded) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	encoder := encode.Fit(d, true)
	schema := rml.Schema{Classes: d.Schema().Classes}
	x := mat.NewDense(d.Len(), encoder.Width(), fixture.Must(encoder.Table(d)))
	m, err := e.learner.Fit(ctx, fixture.Must(rml.New(schema, x, d.Labels())))
	if err != nil {
		return nil, err
	}
	return rml.NewModel(d.Schema(), func(out, x []float64) {
		row := mat.NewDense(1, encoder.Width(), nil)
		encoder.Row(row.RawRowView(0), x)
		copy(out, fixture.Must(m.Predict(ctx, fixture.Must(rml.New(schema, row, nil)))).Values.RawRowView(0))
	}), nil
}

// kernelLearner predicts as a kernel does for the unlabelled rows of one cell. Its values for
// classes are only near to probabilities, so they are cut off at 0 and scaled to a sum of 1.
type kernelLearner struct{ kernel }

func (k kernelLearner) Fit(ctx context.Context, d *rml.Dataset) (rml.Model, error) {
	x := d.Matrix().RawMatrix()
	fit, err := k.fit(simd.View(x.Rows, x.Cols, x.Data), (&Table{data: d}).targets(ints.UpTo(d.Len())))
	if err != nil {
		return nil, err
	}
	classes := d.Schema().Task() == rml.Classification
	return rml.NewModel(d.Schema(), func(out, x []float64) {
		copy(out, fit.at(simd.View(1, len(x), x)).Row(0))
		if classes {
			for class, v := range out {
				out[class] = max(0, v)
			}
			floats.Scale(1/floats.Sum(out), out)
		}
	}), ctx.Err()
}

func TestConformance(t *testing.T) {
	const (
		shrinks = "its penalty draws a number towards 0, which is the mean of an audit's scaled labels"
		counts  = "it depends on the number of coordinates, and a level has one even if no labelled row has that level"
	)
	for name, c := range map[string]struct {
		learner rml.Learner
		except  map[string]string
	}{
		"Gaussian kernel": {kernelLearner{kernel{gamma: 0.3, penalty: 0.5}}, map[string]string{"one row": shrinks}},
		"Laplacian kernel": {
			kernelLearner{kernel{gamma: 1, laplacian: true, penalty: 0.3}}, map[string]string{"one row": shrinks},
		},
		"discriminant": {discriminant{}, map[string]string{"weight 0 is no row": counts}},
	} {
		c.except["weight 2 is two rows"] = "an audit refuses weights"
		c.except["survives storage"] = "an ensemble stores it, without this wrapper"
		suite := learnertest.Suite{Learner: encoded{c.learner}, Unmeasured: true, Except: c.except}
		suite.ClassesOnly = c.learner == discriminant{}
		t.Run(name, suite.Run)
	}
}
