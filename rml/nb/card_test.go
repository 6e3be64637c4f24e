package nb

import (
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/claim"
)

func TestCardKeepsTextAsText(t *testing.T) {
	const text = "<b>a|b</b> *$x$*"
	repair := claim.Finding{Control: claim.Check(false, text), Evidence: []claim.Evidence{claim.Cases("", claim.Check(true, ""))}}
	finding := claim.Finding{Reading: text, Condition: text, Evidence: []claim.Evidence{
		claim.Cases(text, claim.Check(true, text), claim.Check(false, text).Given(false)),
	}}
	got := cardMarkdown(Must(claim.Card{ID: "a", Title: text, Statement: text, Findings: []claim.Finding{finding}, Repairs: []claim.Finding{repair}}.Report()))
	if strings.Count(got, "&lt;b&gt;a&#124;b") != 7 || strings.Contains(got, "$") || !strings.Contains(got, "**CONDITIONAL**") || !strings.Contains(got, "| 1 | 1 | 0 |") {
		t.Errorf("got:\n%s", got)
	}
}
