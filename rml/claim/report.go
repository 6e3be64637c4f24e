package claim

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
)

// MediaType marks the output of a notebook cell that holds a [Report] as JSON. It
// is a text type because the kernel passes on no other.
const MediaType = "text/vnd.robustml.claim"

// version 2 of the JSON form adds kind, remarks and same_error_as.
const version = 2

// A Report is a card with its cases counted and its verdicts computed.
type Report struct {
	Version   int       `json:"version"` // of the JSON form
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Kind      Kind      `json:"kind,omitempty"` // empty if the card gave none
	Statement string    `json:"statement"`
	Verdict   Verdict   `json:"verdict"`
	Findings  []Summary `json:"findings"`
	Remarks   []Summary `json:"remarks,omitempty"`
	Repairs   []Summary `json:"repairs,omitempty"`
	// SameErrorAs is that of the card, if the verdict is Fails.
	SameErrorAs string `json:"same_error_as,omitempty"`
}

// oldestVersion returns the first version that can hold the report, so that an older
// renderer refuses only the cards that it would misread.
func (r Report) oldestVersion() int {
	if r.Kind == "" && len(r.Remarks) == 0 && r.SameErrorAs == "" {
		return 1
	}
	return version
}

// A Summary reports a [Finding].
type Summary struct {
	Reading   string  `json:"reading,omitempty"`
	Verdict   Verdict `json:"verdict,omitempty"`   // a remark has none
	Condition string  `json:"condition,omitempty"` // only if the verdict rests on it
	Evidence  []Tally `json:"evidence"`
	Control   string  `json:"control,omitempty"` // if it holds, how the check failed when it should
}

// A Tally counts the cases from one source.
type Tally struct {
	Source     string `json:"source"`
	Agree      int    `json:"agree"`
	Contradict int    `json:"contradict"`
	Undecided  int    `json:"undecided"`
	// Of those that agree and contradict, how many meet the condition.
	AgreeWithin      int `json:"agree_within"`
	ContradictWithin int `json:"contradict_within"`
	// Example is what was seen in one case: a contradiction, if there is one.
	Example string `json:"example,omitempty"`
}

func (t Tally) decided() int { return t.Agree + t.Contradict }

// Count says in how many of the decided cases the statement was right.
func (t Tally) Count() string { return fmt.Sprintf("right in %d of %d", t.Agree, t.decided()) }

// ParseReport reads a report from its JSON form.
func ParseReport(data []byte) (Report, error) {
	var r Report
	err := json.Unmarshal(data, &r)
	if r.Version > version {
		return Report{}, fmt.Errorf("claim: the card has version %d, and this build reads up to %d; update rml",
			r.Version, version)
	}
	unknown := func(s Summary) bool { return !slices.Contains([]Verdict{Holds, Conditional, Fails}, s.Verdict) }
	if err != nil || r.Version < 1 || !wellFormedID.MatchString(r.ID) ||
		r.Title == "" || r.Statement == "" || len(r.Findings) == 0 || !r.Kind.known() ||
		slices.ContainsFunc(slices.Concat(r.Findings, r.Repairs, []Summary{{Verdict: r.Verdict}}), unknown) {
		return Report{}, fmt.Errorf("claim: the card %q is damaged; run its cell again", r.ID)
	}
	return r, nil
}

// Total adds up the cases of all the findings.
func (r Report) Total() Tally { return total(r.Findings) }

func total(findings []Summary) Tally {
	var all Summary
	for _, s := range findings {
		all.Evidence = append(all.Evidence, s.Evidence...)
	}
	return all.Total()
}

// Outcome returns the verdict as the ledger words it. That of a heuristic has its count,
// and a slip of the pen is called an erratum.
func (r Report) Outcome() string {
	switch {
	case r.Kind == Heuristic:
		return string(r.Verdict) + ", " + r.Total().Count()
	case r.Kind == Erratum && r.Verdict == Fails:
		return string(Erratum)
	}
	return string(r.Verdict)
}

// Frame returns a line for each source of evidence under each finding, repair and remark.
// A remark's verdict is empty.
func (r Report) Frame() dataframe.DataFrame {
	type line struct {
		Reading    string `dataframe:"reading"`
		Verdict    string `dataframe:"verdict"`
		Source     string `dataframe:"source"`
		Agree      int    `dataframe:"agree"`
		Contradict int    `dataframe:"contradict"`
		Undecided  int    `dataframe:"undecided"`
		Example    string `dataframe:"example"`
	}
	var lines []line
	for _, s := range slices.Concat(r.Findings, r.Repairs, r.Remarks) {
		for _, t := range s.Evidence {
			lines = append(lines, line{s.Reading, string(s.Verdict), t.Source, t.Agree, t.Contradict, t.Undecided, t.Example})
		}
	}
	return dataframe.LoadStructs(lines)
}

// Evidence sums up the findings, remarks and repairs in a sentence each.
func (r Report) Evidence() string {
	var sentences []string
	for _, s := range r.Findings {
		sentences = append(sentences, s.String())
	}
	for _, s := range r.Remarks {
		sentences = append(sentences, "Remark. "+s.String())
	}
	for _, s := range r.Repairs {
		sentences = append(sentences, "Repair. "+s.String())
	}
	return strings.Join(sentences, "\n")
}

// String returns the title, the verdict, the statement and the evidence.
func (r Report) String() string {
	return fmt.Sprintf("%s: %s\n%s\n%s", r.Title, r.Outcome(), r.Statement, r.Evidence())
}

// Total adds up the tallies. Its example is the first contradiction, if any.
func (s Summary) Total() Tally {
	var all Tally
	for _, t := range s.Evidence {
		if all.Contradict == 0 && t.Contradict > 0 {
			all.Example = t.Example
		}
		all.Agree += t.Agree
		all.Contradict += t.Contradict
		all.Undecided += t.Undecided
		all.AgreeWithin += t.AgreeWithin
		all.ContradictWithin += t.ContradictWithin
	}
	return all
}

// Outcome returns the verdict, or the condition under which the statement holds. For a
// remark it returns the count.
func (s Summary) Outcome() string {
	switch {
	case s.Condition != "":
		return "holds if " + s.Condition
	case s.Verdict == "":
		return s.Total().Count()
	}
	return string(s.Verdict)
}

// String returns the reading, its outcome and the counts.
func (s Summary) String() string {
	t := s.Total()
	text := fmt.Sprintf("%s (agree %d, contradict %d, undecided %d", s.Outcome(), t.Agree, t.Contradict, t.Undecided)
	if t.Example != "" {
		text += "; for example, " + t.Example
	}
	if s.Reading != "" {
		text = s.Reading + ": " + text
	}
	return text + ")."
}
