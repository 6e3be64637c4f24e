package biasvar

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/shard"
)

var partFormat = codec.Format{Name: "biasvar.Part", Version: 1}

// A storedPart says how the sweep is laid out. Only that of shard 0 is filled in. In
// every part, the cells and the complexities of each group follow it.
type storedPart struct {
	Axis              rml.Axis `json:",omitzero"`
	Loss              Loss     `json:",omitzero"`
	Replicates, Folds int      `json:",omitzero"`
	Rare              []string `json:",omitzero"`
	Data              []byte   `json:",omitzero"`
}

// SweepShard does one share of the rounds of [Sweep]. Give every shard the same data,
// ladder and options, but for Workers, and join their parts with [Merge].
func SweepShard(ctx context.Context, d *rml.Dataset, ladder rml.Ladder, o Options, which shard.Shard) (shard.Part, error) {
	src, err := resample(d, o)
	if err := cmp.Or(which.Check(), err); err != nil {
		return nil, err
	}
	s, err := newSweeper(src, ladder, o)
	if err != nil {
		return nil, err
	}
	facts := []part.Fact{
		part.Hashed("data", d),
		part.Hashed("model", ladder),
		{Name: "ladder", Value: fmt.Sprint(s.axis.Name, " ", s.axis.Values)},
		{Name: "seed", Value: fmt.Sprint(o.Seed)},
		{Name: "replicates", Value: fmt.Sprint(s.rounds * s.folds)},
		{Name: "fraction", Value: fmt.Sprint(o.fraction())},
		{Name: "loss", Value: o.Loss.String()},
		part.Hashed("training weights", o.TrainingWeights),
	}
	if err := s.fitAll(ctx, s.stretches(which)); err != nil {
		return nil, err
	}
	var head storedPart
	if which.Index == 0 {
		head = storedPart{Axis: s.axis, Loss: s.loss, Replicates: s.rounds * s.folds, Folds: s.folds, Rare: s.rare}
		if head.Data, err = d.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	var arrays [][]float64
	for g := range maxGroups {
		arrays = append(arrays, s.cells[g], s.complexity[g])
	}
	body, err := codec.Marshal(partFormat, head, arrays...)
	if err != nil {
		return nil, err
	}
	return part.New(part.Sweep, which.String(), facts, body).MarshalBinary()
}

// Merge joins the parts of a sweep. The result is that of [Sweep], but for rounding
// within 10⁻¹² of the error. It holds one part in memory at a time.
func Merge(ctx context.Context, parts *shard.Set) (*Result, error) {
	if parts.Kind() != part.Sweep {
		return nil, fmt.Errorf("biasvar: these are the shards of a %.40q, not of a sweep; merge them with the package that made them", parts.Kind())
	}
	var s *sweeper
	count := len(parts.Paths())
	err := part.Each(parts.Paths(), func(index int, body []byte) error {
		var (
			t      tally
			arrays []*[]float64
		)
		for g := range maxGroups {
			arrays = append(arrays, &t.cells[g], &t.complexity[g])
		}
		head, err := codec.Unmarshal[storedPart](partFormat, body, arrays...)
		if err == nil && s == nil {
			s, err = head.sweeper()
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		return s.absorb(&t, s.stretches(shard.Shard{Index: index, Count: count}))
	})
	if err != nil {
		return nil, err
	}
	return s.result(ctx)
}

func (p storedPart) sweeper() (*sweeper, error) {
	d := new(rml.Dataset)
	if err := d.UnmarshalBinary(p.Data); err != nil {
		return nil, err
	}
	if _, err := d.Training(); err != nil || p.Folds < 2 || p.Folds > d.Len() {
		return nil, partFormat.Damaged()
	}
	src := source{data: d, truth: labelsAsTruth(d), rare: p.Rare, folds: p.Folds}
	return layOut(src, p.Axis, Options{Loss: p.Loss, Replicates: p.Replicates})
}

// absorb takes in the tally of some stretches, which follow on from those taken before.
func (s *sweeper) absorb(t *tally, share []stretch) error {
	width := s.width()
	for _, st := range share {
		cells, complexity := t.cells[st.group], t.complexity[st.group]
		if len(cells) != s.rows*s.steps*width || len(complexity) != s.folds*s.steps {
			return partFormat.Damaged()
		}
		if st.from == 0 {
			s.cells[st.group], s.complexity[st.group] = cells, complexity
			continue
		}
		u := join(float64(st.from), float64(st.to-st.from))
		for i := 0; i < len(cells); i += width {
			cell(s.cells[st.group][i:i+width]).merge(u, cells[i:i+width])
		}
		floats.Add(s.complexity[st.group], complexity)
	}
	return nil
}
