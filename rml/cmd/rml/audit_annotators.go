package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/table"
)

// BeforeApply lets the command do without --label if it has --annotators.
func (*auditCommand) BeforeApply(ctx *kong.Context) error { //nolint:unparam // kong calls it
	given := slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool {
		return p.Flag != nil && p.Flag.Name == "annotators"
	})
	for _, flag := range ctx.Flags() {
		if given && flag.Name == "label" {
			flag.Required = false
		}
	}
	return nil
}

// reconcile is the audit of a table with several annotators.
func (c *auditCommand) reconcile(ctx context.Context, a *app, t *table.Table, out destination) error {
	if c.Explain || c.ownModel != (ownModel{}) {
		return errors.New("--explain, --probabilities and --prediction are for one column of labels; " +
			"leave them out, or leave out --annotators")
	}
	votes, err := t.Votes(c.Annotators, c.Label, c.roles())
	if err != nil {
		return err
	}
	a.notify(votes.Notices)
	consensus, err := audit.Reconcile(ctx, votes.Annotators, audit.ReconcileOptions{
		Features: votes.Features, Labelled: votes.Labelled, Verified: votes.Verified,
		SplitDuplicates: c.SplitDuplicates, Seed: c.Seed,
	})
	if err != nil {
		return err
	}
	for _, notice := range consensus.Notices {
		a.say("note: %s", notice)
	}
	if err := writeJSON(c.Summary, newConsensusSummary(consensus)); err != nil {
		return err
	}
	if c.Out == "" {
		quoted := textsOf(t, votes.Features.Schema())
		a.erase()
		_, err = fmt.Fprintln(a.stdout, describeConsensus(consensus, t, quoted, int(min(c.Show, math.MaxInt32))))
		return err
	}
	findings := consensus.Frame()
	for _, name := range []string{"rml_suspicion", "rml_flag", "rml_verdict"} {
		if slices.Contains(t.Names(), name) && !slices.Contains(findings.Names(), name) {
			a.say("warning: the column %s is kept from an earlier audit, and is not about this consensus", name)
		}
	}
	t, err = t.With(findings)
	if err == nil {
		s := votes.Features.Schema()
		s.Classes = consensus.Classes
		out.review = c.review(s, consensus.String(), nil)
		err = out.writeTable(ctx, a, t)
	}
	if err == nil {
		a.say("%v\n\n%s", consensus, describeAnnotators(consensus))
		invite(a, out.review)
	}
	return err
}

func describeConsensus(c *audit.Consensus, t *table.Table, quoted texts, limit int) string {
	parts := []string{c.String(), describeAnnotators(c)}
	unsure := slices.DeleteFunc(slices.Clone(c.Rows), func(d audit.Decision) bool {
		return d.Review == 0 || d.Review > limit
	})
	slices.SortFunc(unsure, func(a, b audit.Decision) int { return a.Review - b.Review })
	rows := [][]string{strings.Split("line,label,consensus,confidence,votes"+quoted.heading(), ",")}
	for _, d := range unsure {
		rows = append(rows, quoted.after(d.ID, strconv.Itoa(t.Line(d.ID)),
			short(d.Label), short(d.Class), fmt.Sprintf("%.3f", d.Confidence), strconv.Itoa(d.Votes)))
	}
	heading := "The labels that are likeliest to be wrong:\n"
	if !slices.ContainsFunc(c.Rows, func(d audit.Decision) bool { return d.Label != "" }) {
		heading = "The least certain rows, where another vote would help most:\n"
		for i, row := range rows {
			rows[i] = slices.Delete(row, 1, 2)
		}
	}
	if len(unsure) > 0 {
		parts = append(parts, heading+columns(rows))
	}
	return strings.Join(parts, "\n\n") + "\n\nTo get every row with its consensus, add --out FILE."
}

func describeAnnotators(c *audit.Consensus) string {
	ranked := slices.Clone(c.Annotators)
	slices.SortStableFunc(ranked, func(a, b audit.Annotator) int { return cmp.Compare(b.Quality, a.Quality) })
	rows := [][]string{{"annotator", "labels", "quality", "95% interval"}}
	for _, a := range ranked {
		row := []string{short(a.Name), strconv.Itoa(a.Labels)}
		if a.Labels > 0 {
			row = append(row, fmt.Sprintf("%.2f", a.Quality), fmt.Sprintf("%.2f to %.2f", a.Low, a.High))
		}
		rows = append(rows, row)
	}
	return "The share of each annotator's labels that are right:\n" + columns(rows)
}

// A consensusSummary is what --summary writes with --annotators. Its keys may be added to, but never changed.
type consensusSummary struct {
	Version    int                `json:"version"`
	WrongShare wrongShare         `json:"wrong_share"`
	Annotators []annotatorSummary `json:"annotators"`
	Notices    []string           `json:"notices"`
}

type annotatorSummary struct {
	Name    string   `json:"name"`
	Labels  int      `json:"labels"`
	Quality *float64 `json:"quality"` // null without labels
	Low     float64  `json:"low"`
	High    float64  `json:"high"`
}

func newConsensusSummary(c *audit.Consensus) consensusSummary {
	s := consensusSummary{
		Version: summaryVersion, WrongShare: wrongShare(c.Range), Notices: append([]string{}, c.Notices...),
	}
	for _, a := range c.Annotators {
		entry := annotatorSummary{Name: a.Name, Labels: a.Labels, Low: a.Low, High: a.High}
		if a.Labels > 0 {
			entry.Quality = &a.Quality
		}
		s.Annotators = append(s.Annotators, entry)
	}
	return s
}
