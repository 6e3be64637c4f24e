package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/catalogue"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/models"
)

type fitCommand struct {
	input
	Verified string `placeholder:"COLUMN" help:"The column with the true label of each row that you have checked, empty elsewhere. Those labels are trusted."`
	Seed     uint64 `placeholder:"N" help:"Chooses the folds, and the random draws of the default method."`

	Method string `default:"blend" placeholder:"NAME" help:"Tune and fit this method of rml compare, in place of the blend. It is tuned by --metric."`
	measure
	Uncalibrated bool `help:"Leave that method's probabilities as they are."`

	Save      string `group:"Output" required:"" placeholder:"MODEL" help:"Write the model to this file."`
	Overwrite bool   `group:"Output" help:"Replace a file even if rml fit did not write it. The input is never replaced."`
}

func (*fitCommand) Help() string {
	return `Fits a model to the rows that have a label, saves it for rml predict, and prints an estimate of how
well it predicts. The default method is a blend of forests, kernels, boosted trees and linear models,
which works out how the labels go wrong and learns what they should have been. It has nothing to tune.

Examples:

  rml fit patients.csv --label outcome --save outcome.model
  rml fit visits.xlsx --label outcome --group patient --save outcome.model
  rml fit checked.xlsx --label outcome --verified rml_verified --save outcome.model
  rml fit houses.csv --label price --method boosted-trees --save price.model

rml help compare lists the other methods.`
}

func (c *fitCommand) blended() bool { return strings.EqualFold(strings.TrimSpace(c.Method), "blend") }

func (c *fitCommand) Run(ctx context.Context, a *app) error {
	switch {
	case c.Save == "" || c.Save == "-":
		return errors.New("a model is not text; name its file, as in --save outcome.model")
	case c.blended() && (c.measure != measure{} || c.Uncalibrated):
		return errors.New("the blend is not tuned and is always calibrated; " +
			"to use --metric, --positive or --uncalibrated, name a --method")
	}
	out := destination{Save: c.Save, Overwrite: c.Overwrite}
	if err := out.checkBinary(c.Save, c.files(), "models.Model"); err != nil {
		return err
	}
	t, err := c.read(ctx, a)
	if err != nil {
		return err
	}
	warnOfSuggestions(a, t, c.Label)
	c.verified = c.Verified
	data, err := c.data(a, t)
	if err != nil {
		return err
	}
	d := c.groupDuplicates(a, data.Labelled)
	learner, err := c.learner(d.Schema())
	if err != nil {
		return err
	}
	if d.Len()*(len(d.Schema().Features)+d.Schema().Outputs()) >= largeFit {
		defer collectOften()()
	}
	m, err := models.Fit(ctx, d, models.Options{
		Learner: learner, Uncalibrated: c.Uncalibrated, Style: data.Style, Seed: c.Seed,
		Verified:        data.Verified,
		SplitDuplicates: true, // any that should be grouped already are
	})
	if err == nil {
		err = out.save(m)
	}
	if err != nil {
		return err
	}
	if n := data.Verified.Len(); n > 0 {
		a.say("note: verified labels take the place of those given, in %d of the rows", n)
	}
	a.erase()
	_, err = fmt.Fprintln(a.stdout, m.Estimate())
	a.say("To use the model, run: rml predict %s FILE", shellQuote(c.Save))
	return err
}

// largeFit is the rows × (features + outputs) whose fit takes about 200 MB.
const largeFit = 1_000_000

// learner returns nil for the default.
func (c *fitCommand) learner(s rml.Schema) (rml.Learner, error) {
	if c.blended() {
		return nil, nil
	}
	methods, err := catalogue.Named(s, c.Method)
	if err != nil {
		return nil, err
	}
	metric, err := c.metric(s)
	return compare.Tuner{Method: methods[0], Metric: metric, Seed: c.Seed}, err
}
