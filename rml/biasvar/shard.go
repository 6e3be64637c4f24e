package biasvar

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/internal/program"
	"github.com/rml-notebooks/robustml/rml/shard"
)

var partFormat = codec.Format{Name: "biasvar.Part", Version: 2}

// A storedPart says how the sweep is laid out. Only that of shard 0 is filled in, but for
// Training. In every part, a storedTally follows it.
type storedPart struct {
	Axis              rml.Axis `json:",omitzero"`
	Loss              Loss     `json:",omitzero"`
	Replicates, Folds int      `json:",omitzero"`
	Rare              []string `json:",omitzero"`
	Data              []byte   `json:",omitzero"`
	// Training is the shard's sums of training errors, if they were asked for.
	Training []float64 `json:",omitzero"`
}

// A storedTally is the complexities, the losses, and the moments of each group.
type storedTally [2 + maxGroups][]float64

// SweepShard does one share of the rounds of [Sweep]. Give every shard the same data,
// ladder and options, but for Workers, and join their parts with [Merge].
func SweepShard(
	ctx context.Context, d *rml.Dataset, ladder rml.Ladder, o Options, which shard.Shard,
) (shard.Part, error) {
	src, err := resample(d, ladder, o)
	if err := cmp.Or(which.Check(), err); err != nil {
		return nil, err
	}
	s, err := newSweeper(src, ladder, o)
	if err != nil {
		return nil, err
	}
	// The part is copied as it is exported, encoded and wrapped.
	const copies = 5
	need := s.fitNeed()
	need.Shared += copies * s.momentBytes(len(s.stretches(which)))
	if err := s.reserve(need); err != nil {
		return nil, err
	}
	measured := o.Loss.String()
	if o.TrainingError {
		measured += " with training error"
	}
	facts := []part.Fact{
		part.Hashed("data", d),
		part.Hashed("model", ladder),
		{Name: "ladder", Value: fmt.Sprint(s.axis.Name, " ", s.axis.Values)},
		{Name: "seed", Value: fmt.Sprint(o.Seed)},
		{Name: "replicates", Value: fmt.Sprint(s.rounds * s.folds)},
		{Name: "fraction", Value: fmt.Sprint(src.fraction)},
		{Name: "loss", Value: measured},
		part.Hashed("training weights", o.TrainingWeights),
	}
	ctx = program.Watch(ctx)
	if err := s.fitAll(ctx, s.stretches(which)); err != nil {
		return nil, err
	}
	var head storedPart
	if which.Index == 0 {
		head = storedPart{Axis: s.axis, Loss: s.loss, Replicates: s.rounds * s.folds, Folds: s.folds, Rare: s.rare}
		head.Data, err = d.MarshalBinary()
		if err != nil {
			return nil, err
		}
	}
	head.Training = s.training
	var arrays storedTally
	for _, st := range s.stretches(which) {
		arrays[0] = s.complexity
		arrays[1] = s.export(s.losses)
		arrays[2+st.group] = s.export(s.group(st.group))
	}
	body, err := codec.Marshal(oldest(partFormat, s.training), head, arrays[:]...)
	if err != nil {
		return nil, err
	}
	return part.New(part.Sweep, which.String(), facts, body, program.Used(ctx)...).MarshalBinary()
}

// Merge joins the parts of a sweep. The result is that of [Sweep], but for rounding
// within 10⁻¹² of the error. It holds one part in memory at a time.
func Merge(ctx context.Context, parts *shard.Set) (*Result, error) {
	if parts.Kind() != part.Sweep {
		return nil, fmt.Errorf("biasvar: these are the shards of a %.40q, not of a sweep; "+
			"merge them with the package that made them", parts.Kind())
	}
	var s *sweeper
	count := len(parts.Paths())
	err := part.Each(parts.Paths(), func(index int, body []byte) error {
		var (
			t      storedTally
			arrays []*[]float64
		)
		for i := range t {
			arrays = append(arrays, &t[i])
		}
		head, err := codec.Unmarshal[storedPart](partFormat, body, arrays...)
		if err == nil && s == nil {
			s, err = head.sweeper(len(body))
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		return s.absorb(t, head.Training, shard.Shard{Index: index, Count: count})
	})
	if err == nil {
		err = s.finish(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s.result, nil
}

// sweeper returns one that has room to merge parts of about so many bytes.
func (p storedPart) sweeper(partBytes int) (*sweeper, error) {
	d := new(rml.Dataset)
	if err := d.UnmarshalBinary(p.Data); err != nil {
		return nil, err
	}
	if _, err := d.Training(); err != nil || p.Folds < 2 || p.Folds > d.Len() {
		return nil, partFormat.Damaged()
	}
	src := source{data: d, rare: p.Rare, folds: p.Folds}
	s, err := layOut(src, p.Axis, Options{Loss: p.Loss, Replicates: p.Replicates, TrainingError: p.Training != nil})
	if err != nil {
		return nil, err
	}
	// The first part is held already, and each of the others takes its place. But reading them
	// leaves a gap in the heap, which is too small for the moments.
	need := memory.Need{Shared: s.momentBytes(s.groups) + s.resultBytes() + float64(partBytes)}
	if err := s.reserve(need); err != nil {
		return nil, err
	}
	s.allocate(s.stretches(shard.Shard{Count: 1}))
	return s, nil
}

// absorb takes in the tally of a shard, which follows on from those taken before.
func (s *sweeper) absorb(t storedTally, training []float64, which shard.Shard) error {
	from, to := which.Span(s.rounds)
	if from == to {
		return nil
	}
	complexity, losses := t[0], t[1]
	if len(complexity) != s.steps || len(losses) != len(s.losses.Data()) || len(training) != len(s.training) {
		return partFormat.Damaged()
	}
	floats.Add(s.complexity, complexity)
	floats.Add(s.training, training)
	s.merge(newWelford(from, to-from), s.losses, losses)
	for _, st := range s.stretches(which) {
		moments := t[2+st.group]
		if len(moments) != s.rows*s.width() {
			return partFormat.Damaged()
		}
		s.merge(newWelford(st.from, st.to-st.from), s.group(st.group), moments)
	}
	return nil
}
