package nb

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/rml-notebooks/robustml/rml/claim"
	"github.com/rml-notebooks/robustml/rml/nb/internal/markup"
)

// showCard displays a card as Markdown, with its report beside it for the ledger.
func showCard(c claim.Card) {
	r := Must(c.Report())
	display(r.String(), bundle{
		protocol.MIMETextMarkdown: cardMarkdown(r),
		claim.MediaType:           string(Must(json.Marshal(r))),
	}, nil)
}

func cardMarkdown(r claim.Report) string {
	var b strings.Builder
	text := markup.Markdown
	fmt.Fprintf(&b, "**%s** · **%s**\n\n*The claim:* %s\n", text(r.Title), strings.ToUpper(string(r.Verdict)), text(r.Statement))
	finding := func(prefix string, s claim.Summary) {
		if s.Reading != "" {
			prefix += text(s.Reading) + ": "
		}
		fmt.Fprintf(&b, "\n%s**%s**.", prefix, text(s.Outcome()))
		if s.Verdict == claim.Conditional {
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
	for _, s := range r.Repairs {
		finding("*Repair:* ", s)
	}
	return b.String()
}
