// Mine sweeps a method of its own, one shard at a time: the mean label of the rows
// nearby, weighted by a bell curve.
package main

import (
	"context"
	"flag"
	"log"
	"math"
	"os"

	"gonum.org/v1/gonum/floats"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/table"
)

type smoother struct{ width float64 }

func (s smoother) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, x []float64) {
		total := 1e-300
		for i := range d.Len() {
			z := floats.Distance(x, d.Row(i), 2) / s.width
			w := d.Weight(i) * math.Exp(-z*z)
			out[0], total = out[0]+w*d.Label(i), total+w
		}
		out[0] /= total
	}), nil
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	file := flag.String("file", "", "the table")
	label := flag.String("label", "", "the column to predict")
	replicates := flag.Int("replicates", 200, "the number of training sets")
	task, err := shard.Flags(flag.CommandLine, os.Args[1:])
	if err != nil {
		return err
	}
	t, err := table.Read(ctx, *file, table.Options{})
	if err != nil {
		return err
	}
	d, err := t.Dataset(*label, table.Roles{Task: rml.Regression})
	if err != nil {
		return err
	}
	ladder := rml.LadderOf("width", []float64{100, 30, 10}, func(width float64) rml.Learner { return smoother{width} })
	part, err := biasvar.SweepShard(ctx, d.Labelled, ladder, biasvar.Options{Replicates: *replicates}, task.Shard)
	if err != nil {
		return err
	}
	return part.Save(task.File)
}
