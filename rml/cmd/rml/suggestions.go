package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/column"
	"github.com/rml-notebooks/robustml/rml/internal/leakage"
	"github.com/rml-notebooks/robustml/rml/table"
)

// warnOfSuggestions warns if the labels to be scored are those that an audit suggested: its own
// column under any name, or labels that were overwritten from it.
func warnOfSuggestions(a *app, t *table.Table, label string) {
	labels, err := t.Text(label)
	if err != nil {
		return // the fault is reported when the label is read
	}
	suggested, _ := t.Text(leakage.SuggestedColumn)
	flags, _ := t.Text("rml_flag")
	flagged := func(row int) bool {
		set, _ := strconv.ParseBool(flags[row])
		return set
	}
	// An audit never suggests the label that it flags, so a flagged row with that label was changed.
	taken := 0
	for row := range min(len(flags), len(suggested)) {
		if flagged(row) && sameLabel(labels[row], suggested[row]) {
			taken++
		}
	}
	renamed := func(name string) bool { // the labels differ from another column's just where they were flagged
		original, _ := t.Text(name)
		changed := false
		for row := range labels {
			if column.Fold(original[row]) != "" && sameLabel(labels[row], original[row]) == flagged(row) {
				return false
			}
			changed = changed || flagged(row)
		}
		return changed
	}
	switch {
	case strings.EqualFold(label, leakage.SuggestedColumn),
		suggested == nil && flags != nil && slices.ContainsFunc(t.Names(), renamed):
		a.warn("the labels are %s", leakage.Suggested)
	case taken > 0:
		a.warn("%d of the labels are %s", taken, leakage.Suggested)
	}
}

// warnOfVerified warns if a review has corrected some of the labels that are about to be scored.
func warnOfVerified(a *app, t *table.Table, label string) {
	labels, _ := t.Text(label)
	verified, _ := t.Text(table.VerifiedColumn)
	corrected := 0
	for row := range min(len(labels), len(verified)) {
		if column.Fold(verified[row]) != "" && !sameLabel(labels[row], verified[row]) {
			corrected++
		}
	}
	if corrected > 0 {
		a.warn("%q corrects %d of the labels, but the scores are against %q; copy the corrections into it",
			table.VerifiedColumn, corrected, label)
	}
}

// sameLabel allows for the respelling that a trip through a spreadsheet or pandas brings.
func sameLabel(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX == nil && errY == nil {
		return x == y
	}
	return column.Fold(a) == column.Fold(b)
}
