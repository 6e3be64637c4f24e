// Package claim puts statements to the test and reports what happened.
//
// A [Case] is one test of a statement on one instance. Cases are gathered as
// [Evidence], evidence into a [Finding] for each reading of the statement, and
// findings onto a [Card]. Nobody writes a verdict: it is computed from the cases.
// In a notebook nb.Show displays a card, and the rendered site gathers the cards
// into a ledger.
package claim

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// A Verdict is what the evidence says of a statement.
type Verdict string

// The verdicts.
const (
	// Holds means that cases agree with the statement and none contradicts it.
	// That is evidence, and not proof.
	Holds Verdict = "holds"
	// Conditional means that the statement has counterexamples, but holds under a
	// condition or under one of its readings.
	Conditional Verdict = "conditional"
	// Fails means that it has counterexamples which no stated condition rules out.
	Fails Verdict = "fails"
)

// A Card is a claim and the evidence about it.
type Card struct {
	// ID names the claim in the ledger, in lower-case letters, digits and hyphens.
	ID string
	// Title is a short name, such as "Proposition 5".
	Title string
	// Statement is the claim in plain words. All text on a card is plain text.
	Statement string
	// Findings has an entry for each reading of the statement.
	Findings []Finding
	// Repairs test other statements that might take its place, each given as the
	// finding's Reading. They do not count towards the card's verdict.
	Repairs []Finding
}

// A Finding is the evidence about one reading of a statement.
type Finding struct {
	// Reading says how the statement is read. It may be empty if there is only one.
	Reading string
	// Condition is what the cases marked by [Case.Given] are asked to meet.
	Condition string
	Evidence  []Evidence
	// Control is a case built to make the check fail, such as one that breaks the
	// statement's premise. It shows that agreement means something, and does not
	// count as evidence. If it is set and the check does not fail, the card is refused.
	Control Case
}

// Verdict returns Holds if every finding holds, Fails if every one fails, and
// otherwise Conditional. It returns an error if the cases cannot decide a finding.
func (c Card) Verdict() (Verdict, error) {
	r, err := c.Report()
	return r.Verdict, err
}

var wellFormedID = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// Report counts the cases and computes the verdicts.
func (c Card) Report() (Report, error) {
	if !wellFormedID.MatchString(c.ID) {
		return Report{}, fmt.Errorf(`claim: the ID %q will not do; use lower-case letters, digits and hyphens, as in "my-claim-1"`, c.ID)
	}
	if c.Statement == "" || len(c.Findings) == 0 {
		return Report{}, fmt.Errorf("claim: %s needs a Statement and at least one finding", c.ID)
	}
	r := Report{Version: version, ID: c.ID, Title: c.Title, Statement: c.Statement}
	if r.Title == "" {
		r.Title = c.ID
	}
	var all []Summary
	for _, f := range slices.Concat(c.Findings, c.Repairs) {
		s, err := f.summary()
		if err != nil {
			return Report{}, fmt.Errorf("claim: %s, reading %q: %w", c.ID, f.Reading, err)
		}
		all = append(all, s)
	}
	r.Findings, r.Repairs = slices.Clip(all[:len(c.Findings)]), all[len(c.Findings):]
	r.Verdict = r.Findings[0].Verdict
	if slices.ContainsFunc(r.Findings, func(s Summary) bool { return s.Verdict != r.Verdict }) {
		r.Verdict = Conditional
	}
	return r, nil
}

func (f Finding) summary() (Summary, error) {
	s := Summary{Reading: f.Reading}
	for _, e := range f.Evidence {
		if e.err != nil {
			return s, fmt.Errorf("%s: %w", e.tally.Source, e.err)
		}
		if t := e.tally; t.Agree+t.Contradict+t.Undecided > 0 {
			s.Evidence = append(s.Evidence, t)
		}
	}
	if f.Control != (Case{}) && f.Control.outcome != contradicts {
		return s, fmt.Errorf("the control (%s) does not contradict the statement, so the check may be unable to fail; mend the check or the control", f.Control.detail)
	}
	switch all := s.Total(); {
	case all.Agree+all.Contradict == 0:
		return s, errors.New("no case decides it; try more cases, more replicates or a larger effect")
	case all.Contradict == 0:
		s.Verdict, s.Control = Holds, f.Control.detail
	case f.Condition != "" && all.ContradictWithin == 0 && all.AgreeWithin > 0:
		s.Verdict, s.Condition = Conditional, f.Condition
	default:
		s.Verdict = Fails
	}
	return s, nil
}
