package main

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
)

// review returns what makes --out ready to be filled in, or nil if it is no workbook.
func (c *auditCommand) review(s rml.Schema, summary string, similar func(row int) ([]int, error)) *table.Review {
	if !strings.EqualFold(filepath.Ext(c.Out), ".xlsx") || isStream(c.Out) {
		return nil
	}
	return &table.Review{
		Label: c.Label, Verified: c.Verified, Classes: s.Classes, First: s.Texts(), Similar: similar,
		Summary: summary, Next: c.nextRound(),
	}
}

// nextRound returns the command that reads the workbook back. It keeps the flags that say what the
// columns are for, and drops those that say how the first file was written.
func (c *auditCommand) nextRound() string {
	words := []string{"rml audit", shellQuote(c.Out)}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, shellQuote(value))
			}
		}
	}
	add("--label", c.Label)
	add("--annotators", c.Annotators...)
	add("--verified", cmp.Or(c.Verified, table.VerifiedColumn))
	add("--task", c.Task)
	add("--ignore", c.Ignore...)
	add("--keep", c.Keep...)
	add("--categorical", c.Categorical...)
	add("--numeric", c.Numeric...)
	add("--text", c.Text...)
	add("--group", c.Group)
	add("--probabilities", c.Probabilities)
	add("--prediction", c.Prediction)
	if c.SplitDuplicates {
		words = append(words, "--split-duplicates")
	}
	if c.AllRows {
		words = append(words, "--all-rows")
	}
	if c.Seed != 0 {
		add("--seed", strconv.FormatUint(c.Seed, 10))
	}
	add("--out", nextName(c.Out))
	return strings.Join(words, " ")
}

var roundSuffix = regexp.MustCompile(`(?i)(?:-round(\d{1,6}))?\.xlsx$`)

// nextName returns a-round2.xlsx for a.xlsx, and a-round3.xlsx for that.
func nextName(path string) string {
	suffix := roundSuffix.FindStringSubmatch(path)
	round, _ := strconv.Atoi(cmp.Or(suffix[1], "1"))
	return strings.TrimSuffix(path, suffix[0]) + "-round" + strconv.Itoa(round+1) + ".xlsx"
}

// invite says how to go on from a workbook, if one was written.
func invite(a *app, r *table.Review) {
	if r != nil {
		a.say("Enter the true labels in the workbook's yellow column, save it, and run:\n  %s", r.Next)
	}
}
