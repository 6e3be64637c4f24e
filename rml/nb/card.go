package nb

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/rml-notebooks/robustml/rml/claim"
	"github.com/rml-notebooks/robustml/rml/internal/markup"
)

// showCard displays a card as Markdown, with its report beside it for the ledger.
func showCard(c claim.Card) {
	r := Must(c.Report())
	display(r.String(), bundle{
		protocol.MIMETextMarkdown: cardMarkdown(r),
		claim.MediaType:           string(Must(json.Marshal(r))),
	}, nil)
}

// headings introduce the statement of each kind of card.
var headings = map[claim.Kind]string{
	"":              "The claim",
	claim.Theorem:   "The paper states",
	claim.Heuristic: "The paper argues",
	claim.Erratum:   "The paper prints",
	claim.Ours:      "Our own statement",
}

func cardMarkdown(r claim.Report) string {
	var b strings.Builder
	text := markup.Markdown
	verdict, count, _ := strings.Cut(r.Outcome(), ",")
	fmt.Fprintf(&b, "**%s** · **%s**%s\n\n*%s:* %s\n",
		text(r.Title), strings.ToUpper(verdict), count, headings[r.Kind], text(r.Statement))
	if r.SameErrorAs != "" {
		fmt.Fprintf(&b, "\nThis is the same error as that of `%s`, and is counted once.\n", r.SameErrorAs)
	}
	finding := func(prefix string, s claim.Summary) {
		if s.Reading != "" {
			prefix += text(s.Reading) + ": "
		}
		fmt.Fprintf(&b, "\n%s**%s**.", prefix, text(s.Outcome()))
		if s.Condition != "" {
			fmt.Fprintf(&b, " Of the cases that meet this condition, %d agree and none contradicts.", s.Total().AgreeWithin)
		}
		b.WriteString("\n\n| evidence | agree | contradict | undecided | for example |\n|:--|--:|--:|--:|:--|\n")
		for _, t := range s.Evidence {
			fmt.Fprintf(&b, "| %s | %d | %d | %d | %s |\n", text(t.Source), t.Agree, t.Contradict, t.Undecided, text(t.Example))
		}
		if s.Control != "" {
			fmt.Fprintf(&b, "| *control, built to fail* | | *1* | | %s |\n", text(s.Control))
		}
	}
	for _, s := range r.Findings {
		finding("", s)
	}
	for _, s := range r.Remarks {
		finding("*Remark, outside the claim:* ", s)
	}
	for _, s := range r.Repairs {
		finding("*Repair:* ", s)
	}
	return b.String()
}
