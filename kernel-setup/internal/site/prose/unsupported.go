package prose

import (
	"regexp"
	"strings"
)

// unsupported lists other tools' markup, which is shown as plain text. Each pattern
// sees a text whose formulas have gone, and whose code is cut down to how it starts.
var unsupported = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{
		regexp.MustCompile("(?m)^[ \t>]*(```+|~~~+) *\\{[^.#\n][^\n]*"),
		"is a directive or a block to run: write a block between lines of :::, or use a code cell",
	},
	{regexp.MustCompile("(?m)^[ \t>]*(```+|~~~+) *mermaid"), "is a diagram that needs a script: save it as an image"},
	{
		regexp.MustCompile(`(?m)^[ \t>]*(([-*+]|[0-9]+\.) +)?:::+[^\n]*`),
		`is not a block that the site knows: write ::: {.callout-note} on a line of its own`,
	},
	{regexp.MustCompile("\\{[a-z][a-z:-]*\\}`"), "is a MyST role: write @key for a citation or a reference"},
	{regexp.MustCompile(`(?m)^\([\w:-]+\)=[ \t]*$`), "is a MyST target: end the heading with {#sec-name}"},
	{regexp.MustCompile("`\\{(python|r|julia|go)\\} "), "is code to run within a sentence: let a cell print the value"},
	{regexp.MustCompile(`\{\{[<%] *\w*`), "is a shortcode"},
	{
		regexp.MustCompile(`(?m)^(!!!|\?\?\?) \w+|^\.\. [\w-]+::`),
		"is an admonition or a directive: write ::: {.callout-note}",
	},
	{
		regexp.MustCompile(`(?m)^\+[-=:]{3,}\+|^ *-{3,} +-{3,}`),
		"is part of a grid table or a simple table: put | between the columns",
	},
	{
		regexp.MustCompile(`(?m)^(\(@\w*\)|#\.) |^[ >]*\(?[ai][.)] .*\n+[ >]*\(?(b|ii)[.)] `),
		"starts a kind of list that the site lacks: write 1. or -",
	},
	{regexp.MustCompile(`(?m)^\| [^|\n]*\n\| [^|\n]*$`), "is a line block: end each line with a backslash"},
	{
		regexp.MustCompile(`\$\$`),
		"starts or ends a formula that has no other end in its paragraph: remove any blank line from it",
	},
	{
		regexp.MustCompile(`(?:^|[\s~(])\\([a-zA-Z]{2,}(\[[^\]]*\])?\{|(newpage|clearpage|pagebreak|noindent|maketitle)\b)`),
		"is LaTeX outside a formula: write it in Markdown",
	},
	{
		regexp.MustCompile(`\\[(\[][^\n]*(\\[a-zA-Z]{2,}|[_^=][^\n]*\\[)\]])`),
		"looks like a formula: put it between dollar signs",
	},
}

// warnOfUnsupported warns of the first few uses of each kind of markup that is not supported.
func (p parser) warnOfUnsupported(words string) {
	const few = 5
	for _, u := range unsupported {
		for _, found := range u.pattern.FindAllString(words, few) {
			p.warn("%.40q is not understood. It %s", strings.TrimSpace(found), u.advice)
		}
	}
}
