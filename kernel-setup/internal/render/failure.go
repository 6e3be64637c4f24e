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

// GoNB joins the cells into one main.go, and names a place in a cell by the
// cell's execution count. These match such places in its reports.
var (
	compilerPlace = regexp.MustCompile(`^Cell\[(\d+)\]: Line (\d+)\n`)
	stackPlace    = regexp.MustCompile(`(?: \[\[ Cell \[(\d+)\] Line (\d+) \]\] )?` +
		`(/.*/gonb_\w+/main\.go):(\d+)(?: \+0x\w+)?`)
	mainFile = regexp.MustCompile(`^.*/gonb_\w+/main\.go:\d+:\d+: `)
	colour   = regexp.MustCompile(`\x1b\[[0-9;]*m`)
)

// failedFetch matches GoNB's report that it could not get an imported module.
var failedFetch = regexp.MustCompile(`^failed to run ".*/go get[^"]*": exit status \d+`)

// cause returns the kernel's reason for a failure, without the names of its own files.
func cause(reason string) string {
	reason = failedFetch.ReplaceAllString(reason, "an import cannot be fetched: check its path and the network")
	return mainFile.ReplaceAllString(reason, "")
}

// describe explains a cell's failure in terms of the notebook's cells and lines.
func describe(nb *notebook.Notebook, cell *notebook.Cell, err error) string {
	report := []string{cause(err.Error())}
	if failure, ok := errors.AsType[*jupyter.Error](err); ok {
		problems := compilerProblems(nb, failure, byNumber)
		if len(problems) > 0 {
			return "does not compile\n" + strings.Join(problems, "\n")
		}
	}
	for _, out := range cell.Outputs {
		if out.Type != notebook.Stream || out.Name != "stderr" {
			continue
		}
		text := strings.TrimSuffix(colour.ReplaceAllString(out.Text, ""), err.Error()+"\n")
		text = stackPlace.ReplaceAllStringFunc(text, func(match string) string {
			m := stackPlace.FindStringSubmatch(match)
			if m[1] == "" { // GoNB misses a place that reaches it in two pieces.
				source, _ := os.ReadFile(m[3])
				return cmp.Or(lineOf(string(source), m[4]), match)
			}
			place, code := locate(nb, m[1], m[2], byNumber)
			return place + ": " + code
		})
		report = append(report, strings.Split(strings.TrimSpace(text), "\n")...)
	}
	const ends = 20 // A panic's cause comes first, and a log's comes last.
	if n := len(report); n > 2*ends {
		report = slices.Replace(report, ends, n-ends, fmt.Sprintf("… %d more lines …", n-2*ends))
	}
	return strings.TrimSpace(strings.Join(report, "\n"))
}

// compilerProblems rewrites the compiler's messages, each above its line of
// code. It returns nothing if the failure points at no cell.
func compilerProblems(nb *notebook.Notebook, failure *jupyter.Error, name func(i int) string) []string {
	if !slices.ContainsFunc(failure.Traceback, compilerPlace.MatchString) {
		return nil
	}
	var problems []string
	for _, entry := range failure.Traceback {
		message := colour.ReplaceAllString(entry[strings.LastIndex(entry, "\n")+1:], "")
		if m := compilerPlace.FindStringSubmatch(entry); m != nil {
			place, code := locate(nb, m[1], m[2], name)
			problems = append(problems, place+": "+message, "    "+code)
		} else if message != "" && !strings.HasPrefix(message, "# gonb_") {
			problems = append(problems, message)
		}
	}
	return problems
}

// locate finds a line by its cell's execution count and its number in the cell. Name gives the
// words that start the place, for the cell at an index.
func locate(nb *notebook.Notebook, count, line string, name func(i int) string) (place, code string) {
	for i, c := range nb.Cells {
		if c.Executes() && strconv.Itoa(c.Count) == count {
			return name(i) + "line " + line, lineOf(c.Text(), line)
		}
	}
	return "line " + line, ""
}

func byNumber(i int) string { return fmt.Sprintf("cell %d, ", i+1) }

// lineOf returns the line of source with the given number, or "".
func lineOf(source, number string) string {
	lines := strings.Split(source, "\n")
	if n, err := strconv.Atoi(number); err == nil && n >= 1 && n <= len(lines) {
		return strings.TrimSpace(lines[n-1])
	}
	return ""
}

// accidents matches what differs between two runs that fail alike: the stacks
// of goroutines, the address of a fault, and the time that package log prints.
var accidents = regexp.MustCompile(`(?ms)^goroutine \d+ [^\n]*:$.*|^\[signal [^\n]*\]$|` +
	`^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `)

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
	problems := compilerProblems(nb, failure, func(i int) string {
		if nb.Cells[i] == cell {
			return ""
		}
		return "an earlier cell, "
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
