// Package claim puts statements to the test and reports what happened.
//
// A [Case] is one test of a statement on one instance. Cases are gathered as
// [Evidence], evidence into a [Finding], and findings onto a [Card]. Nobody writes a
// verdict: it is computed from the cases, by the rule for the card's [Kind].
// In a notebook nb.Show displays a card, and the rendered site gathers the cards
// into a ledger.
package claim

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// A Card is a claim and the evidence about it.
type Card struct {
	// ID names the claim in the ledger, in lower-case letters, digits and hyphens.
	ID string
	// Title is a short name, such as "Proposition 5".
	Title string
	// Kind says whose claim it is, and how it is judged. A card without one is
	// treated as [Ours].
	Kind Kind
	// Statement is the claim in plain words, with all of its hypotheses. All text on a
	// card is plain text.
	Statement string
	// Findings has an entry for each reading of the statement, or each group of its
	// instances. The verdict rests on these alone.
	Findings []Finding
	// Remarks show what happens outside the hypotheses, each described by the finding's
	// Reading. Their cases are counted, and get no verdict.
	Remarks []Finding
	// Repairs test other statements that might take its place, each given as the
	// finding's Reading. They are judged as [Ours].
	Repairs []Finding
	// SameErrorAs is the ID of a card whose error this claim would repeat, if it failed.
	// The ledger then counts the two as one.
	SameErrorAs string
}

// A Finding is the evidence about one reading of a statement.
type Finding struct {
	// Reading says how the statement is read. It may be empty if there is only one.
	Reading string
	// Condition is what the cases marked by [Case.Given] are asked to meet. A paper's
	// claim has none: its hypotheses are in its statement.
	Condition string
	Evidence  []Evidence
	// Control is a case built to make the check fail, such as one that breaks the
	// statement's premise. It shows that agreement means something, and does not
	// count as evidence. If it is set and the check does not fail, the card is refused.
	Control Case
}

// Verdict judges the findings by the rule for the card's [Kind]. It returns an error if
// the cases cannot decide a finding.
func (c Card) Verdict() (Verdict, error) {
	r, err := c.Report()
	return r.Verdict, err
}

var wellFormedID = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

func (c Card) check() error {
	switch {
	case !wellFormedID.MatchString(c.ID):
		return fmt.Errorf(`claim: the ID %q will not do; use lower-case letters, digits and hyphens, as in "my-claim-1"`,
			c.ID)
	case c.Statement == "" || len(c.Findings) == 0:
		return fmt.Errorf("claim: %s needs a Statement and at least one finding", c.ID)
	case !c.Kind.known():
		return fmt.Errorf("claim: %s has the kind %q; use Theorem, Heuristic, Erratum or Ours", c.ID, c.Kind)
	case c.SameErrorAs == c.ID || c.SameErrorAs != "" && !wellFormedID.MatchString(c.SameErrorAs):
		return fmt.Errorf("claim: %s has SameErrorAs %q; give the ID of another card", c.ID, c.SameErrorAs)
	}
	return nil
}

// Report counts the cases and computes the verdicts.
func (c Card) Report() (Report, error) {
	if err := c.check(); err != nil {
		return Report{}, err
	}
	findings, errFindings := summarise(c.Findings, c.Kind.judge)
	repairs, errRepairs := summarise(c.Repairs, Ours.judge)
	remarks, errRemarks := summarise(c.Remarks, func(Finding, Tally) (Verdict, error) { return "", nil })
	if err := errors.Join(errFindings, errRepairs, errRemarks); err != nil {
		return Report{}, fmt.Errorf("claim: %s, %w", c.ID, err)
	}
	r := Report{
		ID: c.ID, Title: cmp.Or(c.Title, c.ID), Kind: c.Kind, Statement: c.Statement,
		Verdict: c.Kind.verdict(findings), Findings: findings, Remarks: remarks, Repairs: repairs,
	}
	if r.Verdict == Fails {
		r.SameErrorAs = c.SameErrorAs
	}
	r.Version = r.oldestVersion()
	return r, nil
}

// A rule gives a finding its verdict, from the total of its cases.
type rule func(Finding, Tally) (Verdict, error)

func summarise(findings []Finding, judge rule) ([]Summary, error) {
	var all []Summary
	for _, f := range findings {
		s, err := f.summary(judge)
		if err != nil {
			return nil, fmt.Errorf("reading %q: %w", f.Reading, err)
		}
		all = append(all, s)
	}
	return slices.Clip(all), nil
}

func (f Finding) summary(judge rule) (Summary, error) {
	s := Summary{Reading: f.Reading}
	for _, e := range f.Evidence {
		if e.err != nil {
			return s, fmt.Errorf("%s: %w", e.tally.Source, e.err)
		}
		if e.tally.decided()+e.tally.Undecided > 0 {
			s.Evidence = append(s.Evidence, e.tally)
		}
	}
	if f.Control != (Case{}) && f.Control.outcome != contradicts {
		return s, fmt.Errorf("the control (%s) does not contradict the statement, so the check may be unable to fail; "+
			"mend the check or the control", f.Control.detail)
	}
	total := s.Total()
	if total.decided() == 0 {
		return s, errors.New("no case decides it; try more cases, more replicates or a larger effect")
	}
	if total.Contradict == 0 {
		s.Control = f.Control.detail
	}
	var err error
	s.Verdict, err = judge(f, total)
	if s.Verdict == Conditional {
		s.Condition = f.Condition
	}
	return s, err
}
