package render

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/jupyter"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// accidents matches what differs between two runs that fail alike: the stacks
// of goroutines, the address of a fault, and the time that package log prints.
var accidents = regexp.MustCompile(`(?ms)^goroutine \d+ [^\n]*:$.*|^\[signal [^\n]*\]$|^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `)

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
	printed := strings.TrimSuffix(colour.ReplaceAllString(stderr.String(), ""), failure.Value+"\n")
	printed = strings.TrimSpace(accidents.ReplaceAllString(printed, ""))

	// A cell's number would go stale, as prose may be added without a new run.
	problems := compilerProblems(failure, func(count, line string) (place, code string) {
		switch i := executed(nb, count); {
		case i < 0:
			return "line " + line, ""
		case nb.Cells[i] == cell:
			return "line " + line, lineOf(cell.Text(), line)
		default:
			return "an earlier cell, line " + line, lineOf(nb.Cells[i].Text(), line)
		}
	})
	if problems == nil {
		// What follows a failed fetch depends on the network.
		problems = []string{cause(cmp.Or(failedFetch.FindString(failure.Value), failure.Value))}
	}
	report := strings.TrimSpace(printed + "\n" + strings.Join(problems, "\n"))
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
			folders = append(folders, filepath.Dir(absolute(value)))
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
