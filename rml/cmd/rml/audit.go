package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/audit"
)

type auditCommand struct {
	input
	ownModel
	Annotators []string `sep:"none" placeholder:"COLUMNS" help:"Find the consensus of these columns, each with one annotator's labels. Give names or a pattern, such as 'by_*'. No --label is needed."`

	Verified string `placeholder:"COLUMN" help:"The column with the true label of each row that you have checked, empty elsewhere."`
	Seed     uint64 `placeholder:"N" help:"Fixes every random choice."`

	Out       string `group:"Output" short:"o" placeholder:"FILE" help:"Write every row with its findings here, in the format of the file's extension, or as CSV to standard output for -."`
	Summary   string `group:"Output" placeholder:"FILE" help:"Also write the range of the share of wrong labels, and the counts, as JSON."`
	Explain   bool   `group:"Output" help:"Add three columns to it: the verdict, a suspect's nearest rows, and implausible values."`
	Show      uint   `group:"Output" default:"10" placeholder:"N" help:"List this many rows in each part of the summary. The default is 10."`
	Overwrite bool   `group:"Output" help:"Replace a file even if it is not as rml wrote it. The input is never replaced."`
}

func (*auditCommand) Help() string {
	return `Predicts each row with models that have not seen it, and works out which labels are likely to be
wrong and which rows are merely hard. Rows with no label get a suggestion. Without --out it prints a
summary, in which rows are named by their line in the file.

With --out it writes the table as it was, and then the columns rml_suspicion (the chance that the label
is wrong), rml_flag (recheck it), rml_suggested, rml_bias, rml_variance, rml_difficulty, rml_review
and rml_sample.

The share of wrong labels is a range, which is often wide until some rows are checked. Check them in the
order of rml_review to find errors, or of rml_sample to measure their share. Enter the true labels in a
new column, and audit that file with --verified. A workbook (--out FILE.xlsx) is ready for that: it lists
both orders on sheets of their own, with a column to fill in.

With --annotators it rates each annotator, and --out adds rml_suggested (the consensus of their votes and
the other columns), rml_confidence, rml_votes and rml_review.

Examples:

  rml audit patients.csv --label outcome
  rml audit visits.xlsx --label outcome --group patient --out checked.xlsx --explain
  rml audit checked.xlsx --label outcome --verified rml_verified --out again.xlsx
  rml audit tickets.csv --annotators 'by_*' --out agreed.csv
  rml audit scored.csv --label animal --probabilities p_`
}

// largeAudit is the rows × outputs whose predictions take 70 MB.
const largeAudit = 1_000_000

func (c *auditCommand) Run(ctx context.Context, a *app) error {
	switch {
	case c.Explain && c.Out == "":
		return errors.New("--explain adds columns to the table that --out writes; name a file with --out")
	case c.Weight != "":
		return fmt.Errorf("an audit judges each row once, so it takes no --weight; "+
			"to leave that column out, pass --ignore %s", shellQuote(c.Weight))
	}
	out := destination{Out: c.Out, Overwrite: c.Overwrite}
	if err := cmp.Or(out.check(c.files()...), c.checkSummary()); err != nil {
		return err
	}
	t, err := c.read(ctx, a)
	if err != nil {
		return err
	}
	c.verified = c.Verified
	if c.Annotators != nil {
		return c.reconcile(ctx, a, t, out)
	}
	d, predictions, err := c.separate(a, t, c.input)
	if err != nil {
		return err
	}
	if d.All.Len()*d.All.Schema().Outputs() >= largeAudit {
		defer collectOften()()
	}
	r, err := audit.Run(ctx, d.Labelled, audit.Options{
		Unlabelled: d.Unlabelled, Predictions: predictions, SplitDuplicates: c.SplitDuplicates, Seed: c.Seed,
		Verified: d.Verified, Sample: d.Sample,
	})
	if err != nil {
		return err
	}
	for _, notice := range r.Notices {
		a.say("note: %s", notice)
	}
	if err := c.writeSummary(r); err != nil {
		return err
	}

	f := newFindings(r, t, d.All.Schema())
	if c.Out == "" {
		summary, err := f.summary(ctx, int(min(c.Show, math.MaxInt32)))
		a.erase()
		if err == nil {
			_, err = fmt.Fprintln(a.stdout, summary)
		}
		return err
	}
	t, err = t.With(f.frame())
	if err == nil && (c.Explain || slices.Contains(t.Names(), "rml_verdict")) { // an earlier audit's would be stale
		t, err = f.explained(ctx, t)
	}
	if err == nil {
		out.review = c.review(d.All.Schema(), r.String(), r.Similar)
		err = out.writeTable(ctx, a, t)
	}
	if err == nil {
		a.say("%v", r)
		invite(a, out.review)
	}
	return err
}
