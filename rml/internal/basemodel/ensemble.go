package basemodel

import (
	"context"
	"encoding"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/linear"
)

// A member is a fitted base model.
type member interface {
	reads() form
	predict(ctx context.Context, t *Table) (*mat.Dense, error)
	encoding.BinaryMarshaler
}

// An Ensemble is some fitted base models, which predict new rows.
type Ensemble struct {
	schema  rml.Schema
	encoder encoder
	members []member
}

// Fit fits the base models to the labelled rows of t. It reports its progress as the given task.
func Fit(ctx context.Context, task string, t *Table, models []Model, seed uint64) (*Ensemble, error) {
	e := &Ensemble{t.data.Schema(), t.encoder(), make([]member, len(models))}
	m := progress{ctx: ctx, task: task, percent: make([]int, len(models))}
	return e, t.each(rml.WithProgress(ctx, nil), len(models), func(ctx context.Context, i int) (err error) {
		e.members[i], err = models[i].refit(ctx, t, random.New(seed, "family", i).Uint64())
		if err != nil {
			return fmt.Errorf("%s: %w", models[i].Name, err)
		}
		m.set(i, 100)
		return nil
	})
}

// Schema returns the schema of the training data.
func (e *Ensemble) Schema() rml.Schema { return e.schema.Clone() }

// Len returns the number of base models.
func (e *Ensemble) Len() int { return len(e.members) }

// Predict returns what stack makes of the base models' predictions for the rows of d. It works on
// blocks of rows, several at once, so that memory does not grow with the number of base models.
func (e *Ensemble) Predict(
	ctx context.Context, d *rml.Dataset, stack func(predictions []*mat.Dense) *mat.Dense,
) (*mat.Dense, error) {
	const blockCells = 1 << 18 // enough rows to repay bringing a tree into the cache
	d, err := e.schema.Align(d)
	if err != nil {
		return nil, err
	}
	d, err = d.WithLabels(nil)
	if err == nil {
		d, err = d.WithWeights(nil)
	}
	if err != nil {
		return nil, err
	}
	rows := ints.UpTo(d.Len())
	outputs := e.schema.Outputs()
	out := mat.NewDense(len(rows), outputs, nil)
	block := 1 + blockCells/(len(e.encoder)+len(e.members)*outputs)

	var mu sync.Mutex
	done := rml.Progress{Task: "predictions", Total: len(rows)}
	team, teamCtx := errgroup.WithContext(ctx)
	team.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < len(rows); first += block {
		end := min(first+block, len(rows))
		team.Go(func() error {
			predictions, err := e.predict(teamCtx, d, rows[first:end])
			if err != nil {
				return err
			}
			out.Slice(first, end, 0, outputs).(*mat.Dense).Copy(stack(predictions))
			mu.Lock()
			defer mu.Unlock()
			done.Done += end - first
			rml.ReportProgress(ctx, done)
			return nil
		})
	}
	return out, team.Wait()
}

// predict returns each base model's predictions for some rows of d.
func (e *Ensemble) predict(ctx context.Context, d *rml.Dataset, rows []int) ([]*mat.Dense, error) {
	d, err := d.Subset(rows)
	if err != nil {
		return nil, err
	}
	t := e.encoder.table(d)
	predictions := make([]*mat.Dense, len(e.members))
	for i, m := range e.members {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if predictions[i] != nil {
			continue
		}
		if places, kernels := e.twins(m); len(places) > 1 {
			for at, p := range predictKernels(t, kernels) {
				predictions[places[at]] = p
			}
			continue
		}
		predictions[i], err = m.predict(ctx, t)
		if err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

// twins returns the kernels that have the same points as a member, and their places.
func (e *Ensemble) twins(m member) (places []int, kernels []*kernelModel) {
	own, isKernel := m.(*kernelModel)
	for i, other := range e.members {
		if k, ok := other.(*kernelModel); ok && isKernel && k.samePoints(own) {
			places = append(places, i)
			kernels = append(kernels, k)
		}
	}
	return places, kernels
}

var ensembleFormat = codec.Format{Name: "basemodel.Ensemble", Version: 1}

type storedEnsemble struct {
	Schema  rml.Schema
	Encoder encoder
	Forms   []form // by member
}

// MarshalBinary encodes the ensemble in a versioned format.
func (e *Ensemble) MarshalBinary() ([]byte, error) {
	s := storedEnsemble{Schema: e.schema, Encoder: e.encoder}
	var parts [][]byte
	for _, m := range e.members {
		part, err := m.MarshalBinary()
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		s.Forms = append(s.Forms, m.reads())
	}
	return codec.MarshalParts(ensembleFormat, s, parts...)
}

// UnmarshalBinary decodes what [Ensemble.MarshalBinary] wrote.
func (e *Ensemble) UnmarshalBinary(data []byte) error {
	s, parts, err := codec.UnmarshalParts[storedEnsemble](ensembleFormat, data)
	if err != nil {
		return err
	}
	if len(parts) == 0 || len(parts) != len(s.Forms) || !s.Encoder.suits(s.Schema) {
		return ensembleFormat.Damaged()
	}
	*e = Ensemble{s.Schema, s.Encoder, make([]member, len(parts))}
	var team errgroup.Group
	for i, part := range parts {
		team.Go(func() (err error) {
			e.members[i], err = e.decodeMember(part, s.Forms[i])
			return err
		})
	}
	return team.Wait()
}

func (e *Ensemble) decodeMember(data []byte, f form) (member, error) {
	var m storable
	switch codec.Name(data) {
	case kernelFormat.Name:
		return decodeKernel(data, len(e.encoder), e.schema.Outputs())
	case discriminantFormat.Name:
		m = new(discriminantModel)
	case "forest.Model":
		m = new(forest.Model)
	case "gbdt.Model":
		m = new(gbdt.Model)
	case "linear.Model":
		m = new(linear.Model)
	default:
		return nil, ensembleFormat.Damaged()
	}
	if err := m.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	if m.Schema().Outputs() != e.schema.Outputs() {
		return nil, ensembleFormat.Damaged()
	}
	return learned{m, f}, nil
}
