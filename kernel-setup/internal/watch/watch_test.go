package watch

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench is a module, and stands in for the kernel of its notebooks.
type bench struct {
	*testing.T
	root      string
	toolchain *Toolchain
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, root: t.TempDir()}
	b.write("go.mod", "module example.org/mine\n\ngo 1.26.0\n")
	kit, err := tools.Find(t.Context(), b.root, t.TempDir(), io.Discard)
	must(t, err)
	b.toolchain, err = NewToolchain(t.Context(), kit)
	must(t, err)
	return b
}

func (b *bench) write(name, content string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(b.root, name)
	}
	must(b.T, os.MkdirAll(filepath.Dir(name), 0o755))
	must(b.T, os.WriteFile(name, []byte(content), 0o644))
}

// run builds and runs a program as GoNB would.
func (b *bench) run(source string) *Run {
	b.toolchain.byName = hashLocalPackages(b.root)
	w, scratch := b.toolchain.Watch(&notebook.Notebook{}, b.root), b.TempDir()
	env, err := w.Prepare(scratch)
	must(b.T, err)
	dir := filepath.Join(scratch, "gonb_1")
	b.write(dir+"/go.mod", "module gonb_1\n\ngo 1.26.0\n\nrequire example.org/mine v0.0.0\n\nreplace example.org/mine => "+b.root)
	b.write(dir+"/main.go", "package main\n"+source)
	for _, args := range [][]string{{"go", "build", "-C", dir}, {dir + "/gonb_1"}} {
		cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
		cmd.Dir = b.root
		cmd.Env = append(append(cmd.Environ(), "TMPDIR="+scratch, "GOWORK=off"), env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	w.Ran(1)
	run, err := w.Finish(b.Context())
	must(b.T, err)
	return run
}

func (b *bench) changed(r *Run) string {
	b.toolchain.byName = hashLocalPackages(b.root)
	g, err := b.toolchain.Load(b.Context(), r.Imports)
	must(b.T, err)
	return r.Changed(b.toolchain, g)
}

func TestEachInputIsNoticed(t *testing.T) {
	b := newBench(t)
	files := map[string]string{
		"a/a.go":    "package a\n\nimport (\"os\"; _ \"example.org/mine/b\")\n\nvar Early, _ = os.ReadFile(\"early\" + \".txt\")\n",
		"b/b.go":    "package b\n\nimport _ \"embed\"\n\n//go:embed table\nvar table string\n",
		"b/table":   "1",
		"early.txt": "1",
		"many/one":  "1",
		"spare/one": "1",
		"a/figure":  "",
	}
	for name, content := range files {
		b.write(name, content)
	}
	run := b.run(`import ("os"; "path/filepath"; "example.org/mine/a")
func main() {
	_ = a.Early
	os.Stat("spare/optional")
	os.Getenv("SETTING")
	os.ReadDir("many")
	os.Stat("a")
	os.WriteFile("a/figure", nil, 0o600)
	os.WriteFile(filepath.Join(os.TempDir(), "scratch"), nil, 0o600)
}`)
	for _, c := range []struct{ file, want string }{
		{"unread", ""}, {"unused/c.go", ""}, {"b/b_test.go", ""}, {"many/one", ""},
		{"early.txt", `"early.txt" changed`}, {"spare/optional", `"optional" changed`}, {"many/two", `"many" changed`},
		{"a/figure", `"figure" changed`}, {"own/a/a.go", "a package with the name of one that it uses changed"},
		{"b/table", "a package that it uses changed"}, {"b/new.go", "a package that it uses changed"},
	} {
		b.write(c.file, "package "+c.file[:1])
		if got := b.changed(run); got != c.want {
			t.Errorf("after writing %s: %q, want %q", c.file, got, c.want)
		}
		if old, ok := files[c.file]; ok {
			b.write(c.file, old)
		} else {
			must(t, os.Remove(filepath.Join(b.root, c.file)))
		}
	}
	t.Setenv("SETTING", "")
	if got := b.changed(run); !strings.Contains(got, "SETTING") {
		t.Errorf("after setting a variable: %q", got)
	}
	b.toolchain.Sum += "later"
	if got := b.changed(run); !strings.HasPrefix(got, "Go") {
		t.Errorf("after changing Go: %q", got)
	}
}

func TestWhatCannotBeTrackedIsNamed(t *testing.T) {
	b := newBench(t)
	b.write("a/a.go", "package a\n\nimport clock \"time\"\n\nvar Now = clock.Now\n")
	b.write("edited", "")
	b.write("removed", "")
	run := b.run(`import ("math/rand/v2"; "os"; _ "example.org/mine/a")
func main() {
	rand.IntN(2)
	for _, name := range []string{"made", "edited", "a/notes.go"} {
		os.WriteFile(name, []byte("package a"), 0o600)
		os.ReadFile(name)
	}
	os.ReadFile("made")
	os.ReadFile("edited")
	os.ReadFile("removed")
	os.Remove("removed")
	os.Open("/dev/zero")
}`)
	got := strings.Join(run.Untracked, "\n")
	for _, want := range []string{
		"cell 1 uses rand.IntN", "cell 1 reads files with os.ReadFile, by names that are not constants",
		"package example.org/mine/a uses clock.Now", "a package was edited while it ran",
		`runs: "made"`, `runs: "edited"`, `runs: "removed"`, `not a readable file: "zero"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if !strings.HasPrefix(b.changed(run), inputs.Doubt) {
		t.Error("the run would be reused")
	}
}

func TestAnOldLibraryIsNotTrusted(t *testing.T) {
	b := newBench(t)
	b.toolchain.oldLibrary = true
	if got := b.changed(b.run("func main() {}")); !strings.Contains(got, "kernel-setup update") {
		t.Errorf("got %q", got)
	}
}

func TestCommands(t *testing.T) {
	for source, untracked := range map[string]bool{
		"%%\nx := 7 % 2\n_ = !true": false, "%% --flag": false, "%rm a": false,
		"var a int\n!date": true, "//gonb:!date": true, "%%bash\ndate": true, "%env A b": true, "% cd ..": true,
	} {
		if got := untrackedCommand(&notebook.Cell{Source: source}); (got != "") != untracked {
			t.Errorf("%q: got %q", source, got)
		}
	}
}
