package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

func TestRenderInPlace(t *testing.T) {
	p := newProject(t)
	p.env = []string{"GOFLAGS=-tags=mine -trimpath -mod=mod", "GOWORK=off"}
	p.write("rml/tagged.go", "package rml\n\nvar Tagged bool\n")
	p.write("rml/mine.go", "//go:build mine\n\npackage rml\n\nfunc init() { Tagged = true }\n")
	p.write("notebooks/part/beside.txt", "beside")
	p.notebook("part/one", "# The answer\n\n$x^2$", "func twice(n int) int { return 2 * n }", "", `%%
text, _ := os.ReadFile("beside.txt")
_, file, _, _ := runtime.Caller(0)
info, _ := debug.ReadBuildInfo()
stripped := slices.Contains(info.Settings, debug.BuildSetting{Key: "-ldflags", Value: "-s -w"})
fmt.Println(twice(rml.Answer), string(text), os.Getenv("RML_HEADLESS"), rml.Tagged, filepath.IsAbs(file), stripped)`)
	const file = "notebooks/part/one.ipynb"

	p.run("check", 1, file+": its outputs were not stored by render")
	p.run("render --in-place --no-execute", 1, "leave out one")
	p.run("render --in-place", 0, "index.html")
	p.contains(p.cells(file)[3].Outputs[0].Text, "84 beside 1 true true true\n")
	p.contains(p.read("site/index.html"), `href="part/one.html"`, "The answer")
	p.contains(p.read("site/part/one.html"), "84 beside", "<svg")
	first := p.read(file)
	p.contains(first, `"mine": "kept"`)
	if p.read("site/part/one.ipynb") != first {
		t.Error("the site's notebook differs from the stored one")
	}
	p.run("check", 0, file+": ok")

	if out := p.run("render "+file+" --in-place --force", 0, "(forced)"); strings.Contains(out, "Set-up") {
		t.Errorf("set-up ran twice:\n%s", out)
	}
	if p.read(file) != first {
		t.Error("a second render changed the notebook")
	}

	p.write(file, strings.Replace(first, "2 * n", "3*n", 1))
	p.run("check", 1, "its code has changed", "cell 2, line 1 is not gofmt-clean")
}

// The real library, with no import lines, and a proxy that must hear nothing.
func TestCellsUseTheLibraryOffline(t *testing.T) {
	p := newProject(t)
	p.notebook("real", `%%
var _ rml.Progress
var frame dataframe.DataFrame = data.Wine()
nb.Printf("%d rows, mean %v", frame.Nrow(), stat.Mean([]float64{1, 2}, nil))`)
	p.notebook("first", "!true")
	p.renderWithLibrary("first", 0) // Set-up may use the network.

	var requests atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	p.env = []string{"GOPROXY=" + proxy.URL}
	p.renderWithLibrary("real", 0)
	p.contains(p.read("site/real.html"), "178 rows, mean 1.5")
	if n := requests.Load(); n > 0 {
		t.Errorf("the cell made %d requests for modules", n)
	}
}

func TestCardsReachTheLedger(t *testing.T) {
	p := newLibraryProject(t)
	const card = `%%
cases := claim.Cases("sums", claim.Check(1+1 == 3, "two"))
nb.Show(claim.Card{ID: "my-sum", Statement: "1 + 1 > 2", Findings: []claim.Finding{{Evidence: []claim.Evidence{cases}}}})`
	p.notebook("first", card)
	p.notebook("second", "# Again", card)
	p.notebook("third", "# No card")
	p.renderWithLibrary("first", 0)
	p.renderWithLibrary("second", 1, "the claim my-sum is also in", "render the whole book")
	p.renderWithLibrary("third", 0)
	p.contains(p.read("site/first.html"), `id="my-sum"`)
	p.contains(p.read("site/claims.json"), `"id": "my-sum"`, `"verdict": "fails"`, `"page": "first.html"`)
}

// renderWithLibrary renders one of the project's notebooks into its site, from
// the module that has the real library.
func (p *project) renderWithLibrary(name string, code int, want ...string) {
	p.Helper()
	name, flags, _ := strings.Cut(name, " ")
	cmd := p.command("render", p.path("notebooks/"+name+".ipynb"), "--out", p.path("site"))
	cmd.Args = append(cmd.Args, strings.Fields(flags)...)
	cmd.Dir = ".."
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("exit code %d, want %d\n%s", got, code, out)
	}
	p.contains(string(out), want...)
}

func TestOutputsArriveWholeAndInOrder(t *testing.T) {
	p := newLibraryProject(t)
	p.notebook("many", `import "github.com/janpfeifer/gonb/gonbui"
%%
gonbui.UpdateHtml("kept", "early")
gonbui.UpdateHtml("progress", "working")
for i := range 300 {
	gonbui.DisplayMarkdown(fmt.Sprint(i))
}
gonbui.UpdateHtml("progress", "")
gonbui.Sync()`, `%%
for i := range 20000 {
	fmt.Println(i)
	fmt.Fprintln(os.Stderr, -i)
}`, `%%
gonbui.UpdateHtml("kept", "late")
gonbui.Sync()`)
	cmd := p.command("render", p.path("notebooks"), "--out", p.path("site"))
	cmd.Dir = ".." // This module requires gonbui.
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	cells := p.cells("site/many.ipynb")
	if a, b, c := len(cells[0].Outputs), len(cells[1].Outputs), len(cells[2].Outputs); a != 301 || b != 2 || c != 0 {
		t.Fatalf("the cells have %d, %d and %d outputs, want 301, 2 and 0", a, b, c)
	}
	p.contains(cells[0].Outputs[0].Data.Text("text/html"), "late")
	for i, out := range cells[0].Outputs[1:] {
		if got := out.Data.Text("text/markdown"); out.Type != notebook.Display || got != fmt.Sprint(i) {
			t.Fatalf("display %d is %q", i, got)
		}
	}
	var stdout, stderr strings.Builder
	for i := range 20000 {
		fmt.Fprintln(&stdout, i)
		fmt.Fprintln(&stderr, -i)
	}
	if cells[1].Outputs[0].Text != stdout.String() || cells[1].Outputs[1].Text != stderr.String() {
		t.Error("printed lines were lost or reordered")
	}
	if strings.Contains(p.read("site/many.ipynb"), "display_id") {
		t.Error("a display identifier was stored")
	}
}

func TestFailuresAreNamedAndOthersFinish(t *testing.T) {
	p := newProject(t)
	p.notebook("compile", "# Title", "%%\nfmt.Println(1)\nmissing()")
	p.notebook("panic", "func at(a []int) int {\n\treturn a[3]\n}", "%%\nat(nil)", `!touch reached`)
	p.notebook("exit", "%%\nfmt.Fprintln(os.Stderr, \"no such column\")\nos.Exit(3)")
	p.notebook("crash", spawn+"syscall.Kill(os.Getppid(), syscall.SIGKILL)\ntime.Sleep(time.Hour)")
	p.notebook("edited", "!echo >> edited.ipynb")
	p.notebook("fetch", "import \"example.org/absent\"\n%%\nabsent.Call()")
	p.env = []string{"GOPROXY=off"}
	p.notebook("good", "!echo survived")
	panicked, edited := p.read("notebooks/panic.ipynb"), p.read("notebooks/edited.ipynb")

	p.run("render --in-place", 1, "6 notebooks failed, so nothing was published",
		"an import cannot be fetched",
		"compile.ipynb: cell 2 (`fmt.Println(1)`): does not compile\n    cell 2, line 3: undefined: missing\n        missing()",
		"panic.ipynb: cell 2 (`at(nil)`): panic: runtime error: index out of range", "at cell 1, line 2: return a[3]",
		"exit.ipynb: cell 1", "exit status 3\n    no such column",
		"crash.ipynb: cell 1", "the kernel died (signal: killed)",
		"edited.ipynb: it was edited while it ran")
	p.contains(p.cells("notebooks/good.ipynb")[0].Outputs[0].Text, "survived")
	if p.read("notebooks/panic.ipynb") != panicked || p.read("notebooks/edited.ipynb") != edited+"\n" {
		t.Error("a notebook that failed or was edited has been overwritten")
	}
	if p.exists("notebooks/reached") || p.exists("site") {
		t.Error("a notebook went on after a failure, or a site was written")
	}
	p.leftNothing()
}

func TestFullDiskSaysWhatToDo(t *testing.T) {
	p := newProject(t)
	p.notebook("a", "%%\nlog.Fatal(syscall.ENOSPC)")
	p.run("render", 1, "A disk is full: make room")
}

func TestHungCell(t *testing.T) {
	p := newProject(t)
	// A shell cell needs no compiler, so a short limit is safe on a busy machine.
	p.notebook("hung", "# Title", "!trap '' INT TERM; sleep 600 & echo $PPID $$ $! > pids; wait")
	p.run("render --cell-timeout 3s", 1, "hung.ipynb: cell 2", "still running after 3s", "--cell-timeout")
	p.leftNothing()
}

func TestNothingOutlivesRender(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newProject(t)
			// GoNB would start the user's gopls where it could not be stopped.
			p.write("bin/gopls", "#!/bin/sh\ntouch \"$0.ran\"\n")
			bin := filepath.Join(p.tools, "bin")
			must(t, os.Symlink(p.path("bin"), bin))
			p.env = []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
			p.notebook("long", spawn+"time.Sleep(time.Hour)")

			cmd := p.command("render")
			must(t, cmd.Start())
			p.eventually("the cell runs", func() bool { return p.exists("notebooks/pids") })
			must(t, cmd.Process.Signal(signal))
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
				t.Errorf("render ended with %v, want code %d", err, code)
			}
			p.leftNothing()
			if p.exists("site") || p.exists("bin/gopls.ran") {
				t.Error("render wrote a site or started gopls")
			}
		})
	}
}

func TestRenderRefusesBadArguments(t *testing.T) {
	p := newProject(t)
	p.run("render", 1, "there is no notebook or folder")
	p.notebook("a", "!touch ran")
	p.run("render nosuch.ipynb", 1, "there is no notebook or folder nosuch.ipynb")
	p.run("render a", 1, "did you mean notebooks/a.ipynb?")
	p.run("render go.mod", 1, "go.mod is not a notebook")
	p.run("render --jobs=-1", 1, "cannot be negative")
	p.run("render --out go.mod", 1, "choose another folder with --out")
	p.run("render --out notebooks", 1, "a.ipynb was not written by render")
	p.run("render --set seed", 1, "write NAME=VALUE")
	p.run("render --set seed=1", 1, "there are no parameters")
	p.run("render --set seed=1 --in-place", 1, "would store your values")
	p.run("render --no-execute --force", 1, "runs nothing")
	p.run("render --serve --in-place", 1, "while you edit them")
	p.write("mine.html", "my own page")
	p.run("export notebooks/a.ipynb --out mine.html", 1, "mine.html was not written by export")
	p.notebook("tex", "# Fine", `# Not $\nosuch$`)
	p.run("render", 1, "tex.ipynb: cell 2", `\nosuch`)
	p.write("notebooks/broken.ipynb", "{\n\"cells\": [")
	p.write("notebooks/kernel.ipynb", `{"cells": [], "nbformat": 4, "metadata": {"kernelspec": "python"}}`)
	p.run("render", 1, "broken.ipynb: not valid JSON at line 2", `kernel.ipynb: damaged notebook: "kernelspec"`)
	if os.Geteuid() != 0 { // Root may write anywhere.
		must(t, os.Mkdir(p.path("locked"), 0o555))
		p.run("render --out locked/site", 1, "cannot write to locked/site")
	}
	if p.exists("notebooks/ran") {
		t.Error("the notebook ran although it could not be published")
	}
}
