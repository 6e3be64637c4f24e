package render

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/jupyter"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// opening quotes the first line of a cell's code, to make the cell easy to find.
func opening(cell *notebook.Cell) string {
	for line := range strings.Lines(cell.Text()) {
		line = strings.TrimSpace(line)
		if line != "" && line != "%%" {
			if runes := []rune(line); len(runes) > 50 {
				line = string(runes[:49]) + "…"
			}
			return "`" + line + "`"
		}
	}
	return "empty"
}

// GoNB names a place by its cell's execution count.
var (
	place         = regexp.MustCompile(`Cell\[(\d+)\](?:: Line (\d+))?`)
	compilerPlace = regexp.MustCompile(`^Cell\[\d+\]: Line \d+\n`)
	colour        = regexp.MustCompile(`\x1b\[[0-9;]*m`)
)

// failedFetch matches GoNB's report that it could not get an imported module.
var failedFetch = regexp.MustCompile(`^failed to run ".*/go get[^"]*": exit status \d+`)

func explainFetch(reason string) string {
	return failedFetch.ReplaceAllString(reason, "an import cannot be fetched: check its path and the network")
}

// describe explains a cell's failure in terms of the notebook's cells and lines.
func describe(nb *notebook.Notebook, cell *notebook.Cell, err error) string {
	byNumber := func(i int) string { return fmt.Sprintf("cell %d", i+1) }
	if failure, ok := errors.AsType[*jupyter.Error](err); ok {
		problems := compilerProblems(failure)
		if problems != "" {
			return "does not compile\n" + renamePlaces(nb, problems, byNumber)
		}
	}
	report := strings.Split(explainFetch(err.Error()), "\n")
	for _, out := range cell.Outputs {
		if out.Type == notebook.Stream && out.Name == "stderr" {
			report = append(report, strings.Split(strings.TrimSpace(colour.ReplaceAllString(out.Text, "")), "\n")...)
		}
	}
	const ends = 20 // A panic's cause comes first, and a log's comes last.
	if n := len(report); n > 2*ends {
		report = slices.Replace(report, ends, n-ends, fmt.Sprintf("… %d more lines …", n-2*ends))
	}
	return renamePlaces(nb, strings.TrimSpace(strings.Join(report, "\n")), byNumber)
}

// compilerProblems returns the compiler's messages, each above its line of
// code, or "" if the failure points at no cell.
func compilerProblems(failure *jupyter.Error) string {
	if !slices.ContainsFunc(failure.Traceback, compilerPlace.MatchString) {
		return ""
	}
	var problems []string
	for _, entry := range failure.Traceback {
		lines := strings.Split(colour.ReplaceAllString(entry, ""), "\n")
		if compilerPlace.MatchString(entry) { // The place, the code, perhaps a mark under it, and the message.
			lines = []string{lines[0] + ": " + lines[len(lines)-1], "    " + strings.TrimSpace(lines[1])}
		}
		problems = append(problems, lines...)
	}
	return strings.Join(problems, "\n")
}

// renamePlaces rewrites GoNB's places in a text. Name gives the words for the cell at an index.
func renamePlaces(nb *notebook.Notebook, text string, name func(i int) string) string {
	return place.ReplaceAllStringFunc(text, func(match string) string {
		m := place.FindStringSubmatch(match)
		i := slices.IndexFunc(nb.Cells, func(c *notebook.Cell) bool { return c.Executes() && strconv.Itoa(c.Count) == m[1] })
		switch {
		case i < 0:
			return match
		case m[2] == "":
			return name(i)
		}
		return strings.TrimPrefix(name(i)+", ", thisCell+", ") + "line " + m[2]
	})
}

// thisCell goes without saying before a line's number.
const thisCell = "this cell"

// logTime matches the time that package log prints, which differs between two runs that fail alike.
var logTime = regexp.MustCompile(`(?m)^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `)

// kernelFolder matches the random name of the module in which GoNB builds cells.
var kernelFolder = regexp.MustCompile(`\bgonb_[0-9a-f]{8}\b`)

// showFailure replaces what a cell that was meant to fail wrote to standard error,
// and the kernel's report, with one error that is the same on any run and machine.
func showFailure(nb *notebook.Notebook, cell *notebook.Cell, failure *jupyter.Error, hide func(string) string) {
	var stderr strings.Builder
	cell.Outputs = slices.DeleteFunc(cell.Outputs, func(out *notebook.Output) bool {
		if out.Name == "stderr" {
			stderr.WriteString(out.Text)
		}
		return out.Name == "stderr" || out.Type == notebook.Failure
	})
	printed := strings.TrimSpace(logTime.ReplaceAllString(colour.ReplaceAllString(stderr.String(), ""), ""))

	// What follows a failed fetch depends on the network.
	cause := cmp.Or(compilerProblems(failure), explainFetch(failedFetch.FindString(failure.Value)), failure.Value)
	// A cell's number would go stale, as prose may be added without a new run.
	report := renamePlaces(nb, strings.TrimSpace(printed+"\n"+cause), func(i int) string {
		if nb.Cells[i] == cell {
			return thisCell
		}
		return "an earlier cell"
	})
	cell.Outputs = append(cell.Outputs, notebook.NewFailure(hide(kernelFolder.ReplaceAllString(report, "gonb"))))
}

// hideFolders returns a function that takes this machine's folders out of a text.
// The notebook's own becomes a dot, and any other an ellipsis.
func (r *renderer) hideFolders(j *job, scratch string) func(string) string {
	home, _ := os.UserHomeDir() // Without one, there is none to hide.
	own := filepath.Dir(absolute(j.Path))
	folders := []string{own, scratch, home, r.Kit.Root, r.Kit.LibraryDir, r.Kit.Cache,
		filepath.Dir(r.cache.Dir), filepath.Dir(filepath.Dir(r.Kit.Go))}
	for _, p := range j.params {
		if value := r.Values[p.Name]; p.IsFile() && value != "" {
			folders = append(folders, filepath.Dir(meant(value)))
		}
	}
	folders = slices.DeleteFunc(folders, func(f string) bool { return !filepath.IsAbs(f) || f == "/" })
	for _, folder := range slices.Clone(folders) {
		folders = append(folders, resolve(folder))
	}
	slices.SortFunc(folders, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return func(text string) string {
		for _, folder := range folders {
			mark := "…"
			if resolve(folder) == own {
				mark = "."
			}
			whole := regexp.MustCompile(`(^|[^\w./…-])` + regexp.QuoteMeta(folder) + `($|[^\w-])`)
			text = whole.ReplaceAllString(text, "${1}"+mark+"${2}")
		}
		return strings.ReplaceAll(text, scratch, "…")
	}
}
