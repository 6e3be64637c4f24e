package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/rml-notebooks/robustml/rml/audit"
	"github.com/rml-notebooks/robustml/rml/internal/output"
)

// summaryVersion is that of the file that --summary writes.
const summaryVersion = 1

// An auditSummary is what --summary writes. Its keys may be added to, but never changed.
type auditSummary struct {
	Version    int        `json:"version"`
	Labelled   int        `json:"labelled"`
	Flagged    int        `json:"flagged"`
	Verified   int        `json:"verified"`
	Corrected  int        `json:"corrected"`
	WrongShare wrongShare `json:"wrong_share"`
	Outlook    outlook    `json:"outlook"`
	Notices    []string   `json:"notices"`
}

type wrongShare struct {
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Reason  string  `json:"reason"`
	Sampled int     `json:"sampled"`
	Skipped int     `json:"skipped"`
}

type outlook struct {
	Rows   int     `json:"rows"`
	Errors float64 `json:"errors"`
	Width  float64 `json:"width"`
}

// checkSummary finds, before the work is done, any reason not to write --summary. It may replace
// an earlier summary unasked.
func (c *auditCommand) checkSummary() error {
	if c.Summary == "" {
		return nil
	}
	if c.Summary == "-" || same(c.Summary, c.Out) {
		return fmt.Errorf("--summary needs a file of its own, and %q is not one; name one such as summary.json", c.Summary)
	}
	if err := output.Check(c.Summary, c.files()...); err != nil || c.Overwrite || isStream(c.Summary) {
		return err
	}
	content, _ := os.ReadFile(c.Summary) // if it cannot be read, there is nothing to lose
	var earlier auditSummary
	if len(content) > 0 && (json.Unmarshal(content, &earlier) != nil || earlier.WrongShare.Reason == "") {
		return fmt.Errorf("%q exists, and holds something else; name another file, or pass --overwrite", c.Summary)
	}
	return nil
}

func (c *auditCommand) writeSummary(r *audit.Report) error {
	corrected := len(r.With(audit.Corrected))
	return writeJSON(c.Summary, auditSummary{
		Version: summaryVersion, Labelled: len(r.Rows) - len(r.With(audit.Unlabelled)), Flagged: len(r.With(audit.Wrong)),
		Verified: len(r.With(audit.Confirmed)) + corrected, Corrected: corrected,
		WrongShare: wrongShare(r.Range), Outlook: outlook(r.Outlook), Notices: append([]string{}, r.Notices...),
	})
}

// writeJSON writes a summary, unless the path is empty.
func writeJSON[S auditSummary | consensusSummary](path string, summary S) error {
	if path == "" {
		return nil
	}
	content, err := json.MarshalIndent(summary, "", "  ")
	if err != nil {
		return err
	}
	return output.Write(path, append(content, '\n'))
}
