package tex

import (
	"regexp"
	"strings"
)

var (
	amountStart = regexp.MustCompile(`^[-−]?\.?[0-9]`)
	amountEnd   = regexp.MustCompile(`[0-9] ?$`)
	spacedStart = regexp.MustCompile(`^ [0-9]`)
	spaceStart  = regexp.MustCompile(`^[\s,.;)]`)
	spaceEnd    = regexp.MustCompile(`\s$`)
	wordStart   = regexp.MustCompile(`^[\pL\pN{]`)
	sentence    = regexp.MustCompile(`^ ?[0-9][^\\^_={}+<>]*\s\pL{2,}[\s,.][^\\^_={}+<>]*$`)
	variable    = regexp.MustCompile(`^(\{\w+\}|[A-Z][A-Z0-9_]+)[\w/.]*[/:_]$`)
	texCommand  = regexp.MustCompile(`\\[a-zA-Z]`)
)

// isText reports whether two dollar signs are no more than that, given what stands
// before, between and after them. In doubt they make a formula, as in JupyterLab, which
// also takes "$ x $" and "$\times$3".
func isText(before, between, after string) bool {
	before = before[max(0, len(before)-2):]
	switch {
	case amountStart.MatchString(between) && spaceEnd.MatchString(between) &&
		after != "" && !spaceStart.MatchString(after):
		return true // $5 for $\alpha$
	case strings.Contains(between, "`"), variable.MatchString(between):
		return true // $HOME/$USER
	case sentence.MatchString(between):
		return true // $5, or ($x$)
	case texCommand.MatchString(between):
		return false
	case amountStart.MatchString(between) && amountStart.MatchString(after):
		return true // $5-$10
	case spacedStart.MatchString(between) && spacedStart.MatchString(after):
		return true // US$ 5 or US$ 10
	case amountEnd.MatchString(before) && spaceStart.MatchString(between) && amountEnd.MatchString(between):
		return true // 5$ or 10$
	}
	// $HOME or $PATH
	return !spaceStart.MatchString(between) && spaceEnd.MatchString(between) && wordStart.MatchString(after)
}
