package main

import (
	"context"
	"fmt"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/models"
	"github.com/rml-notebooks/robustml/rml/table"
)

// applied holds the flags of a command that applies a saved model to a table.
type applied struct {
	Model string `arg:"" help:"A file that rml fit or models.Save wrote."`
	File  string `arg:"" help:"The table, or - for standard input."`
	layout

	Out       string `group:"Output" short:"o" placeholder:"FILE" help:"Write the table here, in the format of the file's extension. The default is CSV on standard output."`
	Overwrite bool   `group:"Output" help:"Replace a file even if it is not as rml wrote it. The inputs are never replaced."`
}

func (c *applied) destination() *destination { return &destination{Out: c.Out, Overwrite: c.Overwrite} }

// load returns the model, and the table read as the model's own was.
func (c *applied) load(ctx context.Context, a *app) (rml.Model, *table.Table, error) {
	if err := c.destination().check(c.Model, pathOf(c.File)); err != nil {
		return nil, nil, err
	}
	m, err := models.Load(c.Model)
	if err != nil {
		return nil, nil, err
	}
	t, err := c.readFile(ctx, a, c.File, models.StyleOf(m))
	return m, t, err
}

type predictCommand struct{ applied }

func (*predictCommand) Help() string {
	return `Writes every row of the table as it was, then rml_prediction and, for classes, the probability of
each in rml_p_CLASS. It finds the model's features by name, and ignores other columns. Whatever the
file leaves open, such as its encoding or the order of day and month, is read as rml fit read it.

Examples:

  rml predict outcome.model new-patients.csv
  rml predict price.model houses.xlsx --out priced.xlsx`
}

func (c *predictCommand) Run(ctx context.Context, a *app) error {
	m, t, err := c.load(ctx, a)
	if err != nil {
		return err
	}
	t, notices, err := models.PredictTable(ctx, m, t)
	a.notify(notices)
	if err != nil {
		return err
	}
	return c.destination().writeTable(ctx, a, t)
}

type importanceCommand struct {
	applied
	measure
	Repeats uint16 `placeholder:"N" help:"The number of shuffles of each feature. The default is 5."`
	Seed    uint64 `placeholder:"N" help:"Chooses the shuffles."`
}

func (*importanceCommand) Help() string {
	return `Shuffles each feature in turn, and writes how much worse the model then scores, the most important
feature first. The table needs the label, and should hold rows that the model has not seen.

Example:

  rml importance outcome.model later-patients.csv`
}

func (c *importanceCommand) Run(ctx context.Context, a *app) error {
	m, t, err := c.load(ctx, a)
	if err != nil {
		return err
	}
	s := m.Schema()
	data, err := t.Match(s)
	if err != nil {
		return err
	}
	a.notify(data.Notices)
	if data.Labelled == nil {
		return fmt.Errorf("no row has a label in the column %q; give rows that do, to score the model on", s.Label)
	}
	warnOfSuggestions(a, t, s.Label)
	warnOfVerified(a, t, s.Label)
	metric, err := c.metric(s)
	if err != nil {
		return err
	}
	shuffles := compare.Permutation{Metric: metric, Repeats: int(c.Repeats), Seed: c.Seed}
	r, err := shuffles.Importance(ctx, m, data.Labelled)
	if err != nil {
		return err
	}
	a.say("With nothing shuffled, the %s is %.4g.", r.Metric, r.Score)
	return c.destination().write(ctx, a, r.Frame(), nil)
}
