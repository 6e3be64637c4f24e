package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/memory"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/internal/program"
	"github.com/rml-notebooks/robustml/rml/shard"
)

// RunShard does one share of the runs of [Run]. Give every shard the same tables,
// methods and options, but for Workers and Store, and join their parts with [Merge].
func RunShard(ctx context.Context, tables []Table, methods []Method, o Options, which shard.Shard) (shard.Part, error) {
	if err := which.Check(); err != nil {
		return nil, err
	}
	p, err := newPlan(tables, methods, o)
	if err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	facts := p.facts()
	from, to := which.Span(p.runCount())
	ctx = program.Watch(ctx)
	r, err := p.perform(ctx, from, to)
	if err != nil {
		return nil, err
	}
	body, err := r.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return part.New(part.Comparison, which.String(), facts, body, program.Used(ctx)...).MarshalBinary()
}

func (p plan) facts() []part.Fact {
	var noises, metrics []string
	for _, n := range p.Noises {
		noises = append(noises, fmt.Sprint(n.Name, " ", n.Rates))
	}
	for _, m := range p.Metrics {
		metrics = append(metrics, m.Name)
	}
	return []part.Fact{
		part.Hashed("data", p.tables),
		part.Hashed("methods", p.methods),
		{Name: "noise", Value: fmt.Sprintf("%q", noises)},
		{Name: "metrics", Value: fmt.Sprintf("%q", metrics)},
		{Name: "seed", Value: fmt.Sprint(p.Seed)},
		{Name: "number of splits", Value: fmt.Sprint(p.Splits)},
		{Name: "test share", Value: fmt.Sprint(p.Test)},
		{Name: "validation share", Value: fmt.Sprint(max(0, p.Validation))},
		{Name: "budget", Value: fmt.Sprint(p.Budget)},
	}
}

// Merge joins the parts of a comparison. The result is exactly that of [Run].
func Merge(ctx context.Context, parts *shard.Set) (*Result, error) {
	if parts.Kind() != part.Comparison {
		return nil, fmt.Errorf("compare: these are the shards of a %.40q, not of a comparison; "+
			"merge them with the package that made them", parts.Kind())
	}
	var whole record
	err := part.Each(parts.Paths(), func(_ int, body []byte) error {
		// The shards are of about one size, and a run takes a few times the room that it does in a file.
		const swelling = 4
		if whole.Metrics == nil {
			if err := memory.Check(swelling * float64(len(body)) * float64(len(parts.Paths()))); err != nil {
				return fmt.Errorf("compare: %w; merge where there is more memory", err)
			}
		}
		var r Result
		if err := r.UnmarshalBinary(body); err != nil {
			return err
		}
		if whole.Metrics != nil && !slices.Equal(whole.Metrics, r.record.Metrics) {
			return errors.New("compare: its metrics are not those of the other shards; run it again as they were run")
		}
		whole = record{r.record.Metrics, r.record.Test, r.record.Validation, append(whole.Runs, r.record.Runs...)}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return &Result{record: whole}, nil
}
