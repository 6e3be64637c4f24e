package nb_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// usersModule writes a module of the user's own.
func usersModule(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir+"/go.mod", "module example.com/mine\n\ngo 1.26\n")
	write(t, dir+"/mine.go", `package mine

import (
	"os"
	"time"
)

const Bias = 0

func Load(path string) string {
	b, _ := os.ReadFile(path)
	return string(b)
}

func Stamp() int64 { return stamp() }

func stamp() int64 { return time.Now().Unix() }

func Square() func(float64) float64 { return func(x float64) float64 { return x * x } }

func Times(k float64) func(float64) float64 { return func(x float64) float64 { return k * x } }
`)
	write(t, dir+"/knobs/knobs.go", "package knobs\n\nvar Rate = 1\n\nfunc Step() int { return Rate }\n")
	write(t, dir+"/state/state.go", `package state

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/rml-notebooks/robustml/rml/table"
)

var random = rand.New(rand.NewPCG(1, 2))

func Draw() int { return random.Int() }

var Rows = sync.OnceValue(func() int {
	t, _ := table.Read(context.Background(), "rows.csv", table.Options{Header: 1})
	return t.Len()
})
`)
	write(t, dir+"/dial/dial.go", "package dial\n\nvar scale = 1\n\nfunc init() { Set(1) }\n\nfunc Set(s int) { scale = s }\n\nfunc Scale() int { return scale }\n")
	return dir
}

// libraryCopy copies the library, and adds the package rml/toy.
func libraryCopy(t *testing.T) string {
	t.Helper()
	from, to := libraryRoot(t), t.TempDir()
	check(t, os.CopyFS(to+"/rml", os.DirFS(from+"/rml")))
	check(t, os.CopyFS(to+"/internal", os.DirFS(from+"/internal")))
	write(t, to+"/go.mod", read(t, from+"/go.mod"))
	write(t, to+"/go.sum", read(t, from+"/go.sum"))
	write(t, to+"/rml/toy/toy.go", `package toy

import (
	_ "embed"

	"github.com/rml-notebooks/robustml/rml/toy/inner"
)

//go:embed table.csv
var table string

func Bias() int { return len(table) + inner.Bias }
`)
	write(t, to+"/rml/toy/table.csv", "")
	write(t, to+"/rml/toy/inner/inner.go", "package inner\n\nconst Bias = 0\n")
	return to
}

func TestKeepFollowsEdits(t *testing.T) {
	t.Parallel()
	notebook, library, mine := t.TempDir(), libraryCopy(t), usersModule(t)
	k := newKernel(t, notebook, library, mine)
	source := read(t, "testdata/fit/main.go")
	want := func(after, arg, want string) {
		t.Helper()
		if got := k.output(arg); got != want {
			t.Errorf("after %s: got %q, want %q", after, got, want)
		}
	}
	editFile := func(path, old, replacement string) { write(t, path, edit(t, read(t, path), old, replacement)) }

	k.compile(source)
	want("nothing", "1", "fit 21")
	want("a first run", "1", "21")
	want("new data", "2", "fit 41")
	want("a return to the old data", "1", "21")

	source = edit(t, source, "Error by depth", "Bias by depth")
	source = edit(t, source, "func double(x int) int { return 2 * x }", "// Twice x.\nfunc double(x int) int {\n\treturn 2 * x // a comment\n}\n\nfunc other() {}")
	source = edit(t, source, "\tl := ", "\tfunc() { other() }()\n\tl := ")
	write(t, library+"/rml/viz/viz.go", "package viz\n")
	k = newKernel(t, notebook, library, mine).compile(source)
	want("a new title, comments, unrelated code and a restart", "1", "21")

	for _, e := range []struct{ what, old, replacement, want string }{
		{"a function", "2 * x", "3 * x", "fit 31"},
		{"a constant", "offset = 1", "offset = 2", "fit 32"},
		{"an input's method", "s.by * x", "s.by*x + 1", "fit 33"},
		{"an input's function", "x + 0", "x + 1", "fit 34"},
	} {
		source = edit(t, source, e.old, e.replacement)
		k.compile(source)
		want("editing "+e.what, "1", e.want)
	}

	editFile(library+"/rml/toy/inner/inner.go", "0", "1")
	k.compile(source)
	want("editing the library", "1", "fit 35")

	editFile(mine+"/mine.go", "Bias = 0", "Bias = 1")
	k.compile(source)
	want("editing the user's package", "1", "fit 36")

	// The program is now older than its files, whatever their dates say. Its
	// result must not be kept as theirs.
	write(t, library+"/rml/toy/table.csv", "x")
	check(t, os.Chtimes(library+"/rml/toy/table.csv", time.Time{}, time.Unix(1, 0)))
	c := k.cell("1")
	if err := c.Run(); err != nil || c.stdout.String() != "fit 36\n" || !strings.Contains(c.stderr.String(), "has changed since") {
		t.Errorf("after an edit that is not compiled: %v, %q and %q", err, &c.stdout, &c.stderr)
	}
	k.compile(source)
	want("editing embedded data", "1", "fit 37")
	want("all the edits", "1", "37")
}

func TestKeep(t *testing.T) {
	t.Parallel()
	notebook := t.TempDir()
	k := newKernel(t, notebook, libraryRoot(t), usersModule(t)).compile(read(t, "testdata/keep/main.go"))
	kept := func() []string {
		files, err := filepath.Glob(notebook + "/cache/results/*")
		check(t, err)
		return files
	}
	// wantFitOnce checks that a cell computes, and then gives the same without computing.
	wantFitOnce := func(want string, args ...string) {
		t.Helper()
		for _, want := range []string{want, strings.ReplaceAll(want, "fit ", "")} {
			if got := k.output(args...); got != want {
				t.Errorf("cell %q: got %q, want %q", args, got, want)
			}
		}
	}

	for name, message := range map[string]string{
		"error":           "Error: no rows",
		"unlisted":        "add arg, global after it",
		"missing file":    "absent.csv: no such file",
		"setting":         "changes knobs.Rate",
		"closure":         "captures the variable k",
		"package closure": "captures the variable k",
		"method value":    "is bound to a receiver",
		"assigns":         "assigns to global",
		"draws":           "changed while the function ran",
		"shows":           "return it and show it afterwards",
		"unexported":      "main.hidden has the unexported field score",
		"function result": "the result cannot be kept",
		"lossy":           "it comes back changed",
	} {
		k.wantFailure(name, message)
	}
	for _, name := range []string{"interrupt", "deaf"} {
		c := k.cell(name)
		if err := c.Run(); c.ProcessState.ExitCode() != 130 || c.stderr.String() != "interrupted\n" {
			t.Errorf("cell %q: %v with %q, want an interruption", name, err, &c.stderr)
		}
	}
	if files := kept(); files != nil {
		t.Errorf("failed cells kept %v", files)
	}

	const results = "fit [NaN] [1e-09] [1e-09 NaN] {2} &{3} <nil> [[1 1e-09] [<nil> <nil>]]"
	wantFitOnce(results, "results", "2")
	file := kept()[0]
	write(t, file, edit(t, read(t, file), "small", "smell"))
	wantFitOnce(results, "results", "2")
	wantFitOnce(results, "results", "2.0000000001")

	wantFitOnce("fit 2\nfit 2\nfit 16\nfit 3\nfit 5", "functions")

	write(t, notebook+"/empty", "")
	for _, content := range []string{"one", "two"} {
		write(t, notebook+"/table.csv", content)
		write(t, notebook+"/tables/a", content)
		for _, name := range []string{"file", "folder", "file read by a package"} {
			wantFitOnce("fit "+content, name)
		}
	}

	for _, content := range []string{"x\n1\n", "x\n1\n2\n"} {
		write(t, notebook+"/rows.csv", content)
		wantFitOnce(fmt.Sprint("fit ", strings.Count(content, "\n")-1), "file read by the library", "ROWS.CSV")
		wantFitOnce(fmt.Sprint("fit ", strings.Count(content, "\n")-1), "file read beforehand")
		wantFitOnce(fmt.Sprint("fit ", len(content)), "file named by a constant")
	}

	for _, value := range []string{"one", "two"} {
		for _, want := range []string{"fit " + value + "\n", value + "\n"} {
			c := k.cell("environment")
			c.Env = append(c.Env, "SETTING="+value)
			if err := c.Run(); err != nil || c.stdout.String() != want {
				t.Errorf("with SETTING=%s: %v and %q, want %q", value, err, &c.stdout, want)
			}
		}
	}

	for name, doubt := range map[string]string{
		"clock":                      "uses time.Now",
		"clock in a package":         "uses time.Now",
		"unseeded":                   "uses distuv.UnitNormal",
		"unlisted file":              "reads files with os.ReadFile",
		"generator in a package":     "state.random, which can change",
		"unseeded input":             "uses distuv.Normal",
		"setting by a call":          "dial.scale, which can change",
		"computed name in a package": "as nb.File(path)",
	} {
		for range 2 {
			c := k.cell(name)
			if err := c.Run(); err != nil || c.stdout.String() != "fit " || !strings.Contains(c.stderr.String(), doubt) {
				t.Errorf("cell %q: %v, %q and %q; want it computed, and a warning of %q", name, err, &c.stdout, &c.stderr, doubt)
			}
		}
	}

	c := k.cell("file")
	c.Env = append(c.Env, "RML_CACHE="+notebook+"/table.csv")
	if err := c.Run(); err != nil || c.stdout.String() != "fit two\n" || !strings.Contains(c.stderr.String(), "this result is not kept") {
		t.Errorf("with no place to write: %v, %q and %q; want the result and a warning", err, &c.stdout, &c.stderr)
	}
}

// BenchmarkKeepHit times a whole process that finds a small result.
func BenchmarkKeepHit(b *testing.B) {
	k := newKernel(b, b.TempDir(), libraryRoot(b), usersModule(b)).compile(read(b, "testdata/keep/main.go"))
	k.output("results", "2")
	for b.Loop() {
		k.output("results", "2")
	}
}
