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

const version = 1

// A Report is a card with its cases counted and its verdicts computed.
type Report struct {
	Version   int       `json:"version"` // of the JSON form
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Statement string    `json:"statement"`
	Verdict   Verdict   `json:"verdict"`
	Findings  []Summary `json:"findings"`
	Repairs   []Summary `json:"repairs,omitempty"`
}

// A Summary reports a [Finding].
type Summary struct {
	Reading   string  `json:"reading,omitempty"`
	Verdict   Verdict `json:"verdict"`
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

// ParseReport reads a report from its JSON form.
func ParseReport(data []byte) (Report, error) {
	var r Report
	err := json.Unmarshal(data, &r)
	if r.Version > version {
		return Report{}, fmt.Errorf("claim: the card has version %d, and this build reads up to %d; update rml", r.Version, version)
	}
	unknown := func(s Summary) bool { return !slices.Contains([]Verdict{Holds, Conditional, Fails}, s.Verdict) }
	if err != nil || r.Version < 1 || !wellFormedID.MatchString(r.ID) || r.Title == "" || r.Statement == "" || len(r.Findings) == 0 ||
		slices.ContainsFunc(slices.Concat(r.Findings, r.Repairs, []Summary{{Verdict: r.Verdict}}), unknown) {
		return Report{}, fmt.Errorf("claim: the card %q is damaged; run its cell again", r.ID)
	}
	return r, nil
}

// Frame returns a line for each source of evidence under each reading.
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
	for _, s := range slices.Concat(r.Findings, r.Repairs) {
		for _, t := range s.Evidence {
			lines = append(lines, line{s.Reading, string(s.Verdict), t.Source, t.Agree, t.Contradict, t.Undecided, t.Example})
		}
	}
	return dataframe.LoadStructs(lines)
}

// Evidence sums up the findings and repairs in a sentence each.
func (r Report) Evidence() string {
	var sentences []string
	for _, s := range r.Findings {
		sentences = append(sentences, s.String())
	}
	for _, s := range r.Repairs {
		sentences = append(sentences, "Repair. "+s.String())
	}
	return strings.Join(sentences, "\n")
}

// String returns the title, the verdict, the statement and the evidence.
func (r Report) String() string {
	return fmt.Sprintf("%s: %s\n%s\n%s", r.Title, r.Verdict, r.Statement, r.Evidence())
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

// Outcome returns the verdict, with its condition if it has one.
func (s Summary) Outcome() string {
	if s.Verdict == Conditional {
		return "holds if " + s.Condition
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
