package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/shard"
)

type mergeCommand struct {
	Files []string `arg:"" name:"file" help:"Every shard of one run, in any order, or a folder of .shard files."`
	destination
	grids
}

func (*mergeCommand) Help() string {
	return `Prints what one unsharded run gives. The shards may come from rml or from a program of your own.
Any that is missing, repeated, cut off or from another run is named, and nothing is merged.

Examples:

  rml merge *.shard
  rml merge shards --out curve.csv --save sweep.rml`
}

func (c *mergeCommand) Run(ctx context.Context, a *app) error {
	parts, err := shard.Open(c.Files...)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.check(parts.Paths()...), c.checkGrids(&c.destination, parts.Paths())); err != nil {
		return err
	}
	for _, warning := range parts.Warnings() {
		a.warn("%s", warning)
	}
	switch parts.Kind() {
	case part.Sweep:
		if c.Grid != nil {
			return errors.New("--grid is for a comparison, and these are the shards of a sweep; use --out")
		}
		r, err := biasvar.Merge(ctx, parts)
		if err != nil {
			return err
		}
		return c.reportSweep(ctx, a, r)
	case part.Comparison:
		r, err := compare.Merge(ctx, parts)
		if err != nil {
			return err
		}
		return errors.Join(c.reportRanking(ctx, a, r), c.writeGrids(r))
	}
	return fmt.Errorf("these are the shards of a %.40q, which this build cannot merge; "+
		"update rml, or use the program that made them", parts.Kind())
}
