package claim

import (
	"errors"
	"slices"
)

// A Verdict is what the evidence says of a statement. The rule depends on its [Kind].
type Verdict string

// The verdicts.
const (
	// Holds means that cases agree with the statement and none contradicts it, or that a
	// heuristic is nearly always right. That is evidence, and not proof.
	Holds Verdict = "holds"
	// Conditional means that the statement has counterexamples, but holds under a
	// condition or under one of its readings, or that a heuristic is often right.
	Conditional Verdict = "conditional"
	// Fails means that it has counterexamples which no stated condition rules out, or
	// that a heuristic is wrong more often than right.
	Fails Verdict = "fails"
)

// A Kind says whose claim a card tests, and so how it is judged.
type Kind string

// The kinds.
const (
	// Theorem is what a paper states formally, its assumptions included. One
	// counterexample makes it fail, and it is never conditional.
	Theorem Kind = "theorem"
	// Heuristic is what a paper argues in passing. It is judged by the share of all its
	// decided cases in which it is right: it holds at 80% or more, fails under 50%, and
	// is conditional in between.
	Heuristic Kind = "heuristic"
	// Erratum is a slip of the pen. It is judged as printed, like a theorem, but the
	// ledger does not count it against the paper.
	Erratum Kind = "erratum"
	// Ours is the writer's own statement, or a test of their own reconstruction. It is
	// conditional if its findings differ, or if a finding's Condition rules out every
	// counterexample. The ledger counts it for no paper.
	Ours Kind = "ours"
)

// The bars for a heuristic, in per cent. The lower is what a coin would score. The upper
// leaves room for the odd run that sampling turns round.
const (
	holdsFrom  = 80
	failsBelow = 50
)

func (k Kind) known() bool { return slices.Contains([]Kind{"", Theorem, Heuristic, Erratum, Ours}, k) }

func (k Kind) ours() bool { return k == Ours || k == "" }

// judge is the rule for one finding of a card of this kind.
func (k Kind) judge(f Finding, t Tally) (Verdict, error) {
	narrowed := f.Condition != "" || t.AgreeWithin+t.ContradictWithin < t.decided()
	switch {
	case narrowed && !k.ours():
		return "", errors.New("a paper's claim takes no Condition; " +
			"put its hypotheses in the Statement, and the cases outside them in Remarks")
	case k == Heuristic:
		return byShare(t), nil
	case t.Contradict == 0:
		return Holds, nil
	case f.Condition != "" && t.ContradictWithin == 0 && t.AgreeWithin > 0:
		return Conditional, nil
	}
	return Fails, nil
}

// verdict joins the findings of a card of this kind.
func (k Kind) verdict(findings []Summary) Verdict {
	first := findings[0].Verdict
	switch {
	case k == Heuristic:
		return byShare(total(findings))
	case !slices.ContainsFunc(findings, func(s Summary) bool { return s.Verdict != first }):
		return first
	case k.ours():
		return Conditional
	}
	return Fails
}

func byShare(t Tally) Verdict {
	switch {
	case 100*t.Agree >= holdsFrom*t.decided():
		return Holds
	case 100*t.Agree < failsBelow*t.decided():
		return Fails
	}
	return Conditional
}
