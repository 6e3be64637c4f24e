package main

import (
	"bufio"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// tree returns the content of each file under a folder.
func (p *project) tree(name string) map[string]string {
	p.Helper()
	files := map[string]string{}
	must(p.T, fs.WalkDir(os.DirFS(p.path(name)), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[file] = p.read(filepath.Join(name, file))
		}
		return err
	}))
	return files
}

// edit replaces text in a file.
func (p *project) edit(name, from, to string) {
	p.Helper()
	p.contains(p.read(name), from)
	p.write(name, strings.Replace(p.read(name), from, to, 1))
}

// printed returns what the last cell of a notebook printed.
func (p *project) printed(name string) string {
	p.Helper()
	cells := p.cells(name)
	return cells[len(cells)-1].Outputs[0].Text
}

func (p *project) origin(name string) *notebook.Origin {
	p.Helper()
	nb, _, err := notebook.ReadFile(p.path(name))
	must(p.T, err)
	return nb.Origin()
}

func TestOnlyWhatChangedRuns(t *testing.T) {
	p := newProject(t)
	p.write("notebooks/beside.txt", "one")
	p.notebook("reads", "# First words", "%%\ntext, _ := os.ReadFile(\"beside.txt\")\nfmt.Print(string(text), rml.Answer)")
	p.notebook("prose", "# Prose")
	p.run("render --in-place", 0)
	first := p.tree("site")
	p.run("render", 0, "2 notebooks unchanged")
	if out := p.run("render --no-execute", 0); strings.Contains(out, "stale") {
		t.Errorf("fresh outputs were called stale:\n%s", out)
	}
	p.run("render notebooks/prose.ipynb", 0, "1 notebook unchanged")
	if !maps.Equal(first, p.tree("site")) {
		t.Error("the site depends on how it was rendered")
	}

	p.edit("notebooks/reads.ipynb", "First words", "Other words")
	p.write("unused/unused.go", "package unused\n")
	p.run("render", 0, "2 notebooks unchanged")
	p.contains(p.read("site/reads.html"), "Other words", "one42")

	p.write("notebooks/beside.txt", "two")
	p.run("render --no-execute", 0, `reads.ipynb may be stale: "beside.txt" has changed`)
	p.run("render", 0, `reads.ipynb  ("beside.txt" changed)`, "1 notebook unchanged")
	p.contains(p.read("site/reads.html"), "two42")

	// A failure publishes nothing, but the run that succeeded is not repeated.
	good := p.tree("site")
	p.edit("rml/rml.go", "42", "43")
	p.notebook("prose", "%%\nos.Exit(1)")
	p.run("render", 1, "a package that it uses changed", "1 notebook failed")
	if !maps.Equal(good, p.tree("site")) {
		t.Error("a failed render changed the site")
	}
	p.run("render --no-execute --out stored", 0, "a package that it uses has changed", "prose.ipynb may be stale")
	must(t, os.Remove(p.path("notebooks/prose.ipynb")))
	p.run("render", 0, "1 notebook unchanged")
	p.contains(p.read("site/reads.html"), "two43")
	if p.exists("site/prose.html") {
		t.Error("the page of a notebook that has gone is still there")
	}

	p.run("export notebooks/reads.ipynb", 0, "1 notebook unchanged", "reads.html")
	p.contains(p.read("reads.html"), "two43")
}

func TestForceRenewsKeptResults(t *testing.T) {
	p := newLibraryProject(t)
	// The order of a map is an input that nb.Keep cannot see.
	p.notebook("a", `%%
fmt.Print(nb.Keep(func() ([]int, error) {
	set := map[int]bool{}
	for i := range 100 {
		set[i] = true
	}
	return slices.Collect(maps.Keys(set)), nil
}), "1")`)
	render := func(from, to, flags string) string {
		p.edit("notebooks/a.ipynb", from, to)
		p.renderWithLibrary("a"+flags, 0)
		order, _, _ := strings.Cut(p.printed("site/a.ipynb"), "]")
		return order
	}
	old, again := render("%%", "%%", ""), render(`\"1\"`, `\"2\"`, "")
	forced, later := render("%%", "%%", " --force"), render(`\"2\"`, `\"3\"`, "")
	if again != old || forced == old || later != forced {
		t.Errorf("four renders printed\n%s\n%s\n%s\n%s", old, again, forced, later)
	}
}

func TestAmbientInputsAndOutputs(t *testing.T) {
	p := newLibraryProject(t)
	p.env = []string{"TZ=UTC"}
	p.notebook("zone", "%%\nfmt.Print(time.Date(2024, 1, 1, 0, 0, 0, 0, time.Local).Unix())")
	p.renderWithLibrary("zone", 0)
	p.renderWithLibrary("zone", 0, "1 notebook unchanged")
	p.env = []string{"TZ=Asia/Tokyo"}
	p.renderWithLibrary("zone", 0, `"TZ" changed`)

	p.notebook("draw", "import \"gonum.org/v1/gonum/stat/distuv\"\n\n%%\nfmt.Print(distuv.Normal{Sigma: 1}.Rand())")
	p.renderWithLibrary("draw", 0, "will run again, because cell 1 uses distuv.Normal")

	p.notebook("saves", `%%
name := strings.ToLower("LINE.SVG")
nb.Check(viz.Plot(viz.Line([]float64{0, 1}, []float64{0, 1})).Save(name))`)
	p.renderWithLibrary("saves", 0)
	p.renderWithLibrary("saves", 0, "1 notebook unchanged")
	must(t, os.Remove(p.path("notebooks/line.svg")))
	p.renderWithLibrary("saves", 0, `"line.svg" changed`)
}

func TestARunFromAReportStillNamesItsFiles(t *testing.T) {
	p := newProject(t)
	p.write("notebooks/beside.txt", "one")
	p.notebook("a", "const n = 1\n\n%%\nos.ReadFile(\"beside.txt\")")
	p.edit("notebooks/a.ipynb", `"cell_type":"code",`, `"cell_type":"code","metadata":{"tags":["parameters"]},`)
	p.run("render --set n=1 --out report", 0)
	if data := p.origin("report/a.ipynb").Data; len(data) != 1 || data[0].Path != "" {
		t.Errorf("the report's data is %+v", data)
	}
	p.run("render --in-place", 0, "1 notebook unchanged")
	p.write("notebooks/beside.txt", "two")
	p.run("render --no-execute", 0, `"beside.txt" has changed`)
}

func TestTestCellsAreWatched(t *testing.T) {
	p := newProject(t)
	p.notebook("tests", "%test\nfunc TestA(t *testing.T) { os.ReadFile(\"later\") }")
	p.run("render", 0)
	p.write("notebooks/later", "")
	p.run("render", 0, `"later" changed`)
}

func TestReportOnAUsersFile(t *testing.T) {
	p := newProject(t)
	p.write("rml/nb/nb.go", "package nb\n\ntype File string\n")
	p.notebook("report", "import \"example.org/book/rml/nb\"\n\nconst file nb.File = \"\"\nconst label = \"y\"",
		"%%\ntext, _ := os.ReadFile(string(file))\nfmt.Print(string(text), label)")
	p.edit("notebooks/report.ipynb", `"cell_type":"code",`, `"cell_type":"code","metadata":{"tags":["parameters"]},`)
	p.write("mine/my table.csv", "rows ")
	before := p.tree("notebooks")
	p.run("render --set lable=x", 1, "choose from file, label")

	const label = "a,b=\"`\n!touch ran\n%% \\"
	cmd := p.command("render", "../notebooks/report.ipynb", "--set", "file=my table.csv", "--set", "label="+label)
	cmd.Dir = p.path("mine")
	out, err := cmd.CombinedOutput()
	page := regexp.MustCompile(`reports/report-my-table-\w+/report`).Find(out)
	if err != nil || page == nil {
		t.Fatalf("%v\n%s", err, out)
	}
	download := "mine/" + string(page) + ".ipynb"
	if got := p.printed(download); got != "rows "+label {
		t.Errorf("the cell printed %q", got)
	}
	if p.exists("site") || !maps.Equal(before, p.tree("notebooks")) {
		t.Error("the report touched the book")
	}
	for name, content := range p.tree("mine/reports") {
		if strings.Contains(content, filepath.Dir(p.root)) {
			t.Errorf("%s shows a path of this machine", name)
		}
	}
	p.run("render "+download+" --out again", 0)
	if got := p.printed("again/report.ipynb"); got != "rows "+label {
		t.Errorf("the download printed %q", got)
	}
}

// The second run finds its result kept, and so loads no table and draws no number.
func TestOriginSurvivesKeep(t *testing.T) {
	p := newLibraryProject(t)
	p.notebook("kept", `%%
const seed = 7
nb.Keep(func() (int, error) {
	fmt.Println("computed")
	split, err := rml.Holdout(nb.Must(rml.FromFrame(data.Wine(), "label")), 0.3, seed)
	return split.Train.Len(), err
})
fmt.Println("first")`)
	p.renderWithLibrary("kept", 0)
	first := p.origin("site/kept.ipynb")
	if first.Seeds != "7" || len(first.Data) != 1 || first.Data[0].Name != "wine" || first.Untracked != nil {
		t.Errorf("the origin is %+v", first)
	}
	p.contains(strings.Join(first.Versions, ", "), "Go 1.", "GoNB v0.", "rml sources ", "gota v0.")

	p.edit("notebooks/kept.ipynb", "first", "second")
	p.renderWithLibrary("kept", 0)
	if got := p.printed("site/kept.ipynb"); got != "second\n" {
		t.Errorf("the second run printed %q", got)
	}
	if diff := cmp.Diff(first, p.origin("site/kept.ipynb")); diff != "" {
		t.Error(diff)
	}
}

// The cell lists one file, and reads two.
func TestKeepHidesNoFileFromRender(t *testing.T) {
	p := newLibraryProject(t)
	p.write("notebooks/listed", "a")
	p.write("notebooks/computed", "b")
	p.notebook("reads", `func read(name string) string {
	return nb.Keep(func() (string, error) {
		text, err := os.ReadFile(strings.ToLower(name))
		return string(text), err
	}, name, nb.File("listed"))
}

%%
fmt.Print(read("LISTED"), read("COMPUTED"))`)
	p.renderWithLibrary("reads", 0)
	p.write("notebooks/computed", "c")
	p.renderWithLibrary("reads", 0, "by names that are not constants")
	if got := p.printed("site/reads.ipynb"); got != "ac" {
		t.Errorf("the cell printed %q", got)
	}
}

func TestServeFollowsEdits(t *testing.T) {
	p := newProject(t)
	p.notebook("a", "# First words")
	cmd := p.command("render", "--serve")
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	address := regexp.MustCompile(`http://127.0.0.1:\d+/`).FindString(line)
	shows := func(path, want string) {
		p.eventually(path+" shows "+want, func() bool {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address+path, nil)
			must(t, err)
			response, err := http.DefaultClient.Do(request)
			must(t, err)
			body, err := io.ReadAll(response.Body)
			must(t, err)
			must(t, response.Body.Close())
			return strings.Contains(string(body), want)
		})
	}
	shows("a.html", "First words")
	p.notebook("a", `# Not $\nosuch$`)
	shows(".preview/state", "nosuch")
	shows("a.html", "First words")
	p.notebook("a", "# Other words")
	shows("a.html", "Other words")
	must(t, cmd.Process.Signal(syscall.SIGINT))
	must(t, cmd.Wait())
}

// BenchmarkUnchangedBook times the command that a user types, after a first
// render that may take minutes.
func BenchmarkUnchangedBook(b *testing.B) {
	site := b.TempDir()
	render := func() string {
		cmd := exec.CommandContext(b.Context(), "go", "run", "./kernel-setup", "render", "--out", site)
		cmd.Dir = ".."
		out, err := cmd.CombinedOutput()
		if err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	render()
	for b.Loop() {
		if out := render(); strings.Contains(out, "\nrun ") || !strings.Contains(out, "unchanged") {
			b.Fatalf("a notebook ran again:\n%s", out)
		}
	}
}
