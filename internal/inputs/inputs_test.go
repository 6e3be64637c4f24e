package inputs

import (
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/internal/trail"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestScan(t *testing.T) {
	const distuv = `import "gonum.org/v1/gonum/stat/distuv"; `
	for source, want := range map[string]string{
		`import "net/http"; var _ = http.Get`:               "ambient http.Get",
		`import "hash/maphash"; var _ = maphash.MakeSeed()`: "ambient maphash.MakeSeed",
		`import "notyet"; var _ = notyet.Written`:           "ambient notyet.Written",
		`import . "time"`:                                              "ambient time",
		`import . "math"`:                                              "",
		`import "os"; var _ = os.Stdin`:                                "ambient os.Stdin",
		`import "os"; var _, _ = os.Getwd()`:                           "variable PWD",
		`import "log"; func f() { log.Print(); log.Fatal() }`:          "logs log.Print",
		`import "time"; var _ = time.Second`:                           "",
		`import "time"; var _ = time.Local`:                            "variable TZ",
		`import "runtime"; var _ = runtime.NumCPU()`:                   "variable GOMAXPROCS",
		`import "math/rand/v2"; var _ = rand.New(rand.NewPCG(1, 2)).N`: "",
		`import r "math/rand/v2"; var _ = r.N(2)`:                      "ambient r.N",

		`import "os"; const a = "x"; var _, _ = os.ReadFile(a + ".csv")`:              "read x.csv",
		`import ("os"; "path/filepath"); var _, _ = os.Open(filepath.Join("a"))`:      "read a",
		`import ("os"; "x/nb"); const a nb.File = "f"; var _, _ = os.Open(string(a))`: "read f",
		`import "os"; const a = "x"; func f(a string) { os.ReadFile(a) }`:             "unnamed os.ReadFile",
		`import "os"; var read = os.ReadFile`:                                         "unnamed os.ReadFile",
		`import "os"; func f(a string) { os.Create(a); os.Create("b") }`:              "wrote b",
		`import "os"; func f(a string) { os.Getenv("A"); os.Getenv(a) }`:              "variable A, ambient os.Getenv",
		`import "os"; var _, _ = os.OpenFile("a", os.O_CREATE|os.O_WRONLY, 0)`:        "wrote a",
		`import "text/template"; var _, _ = template.New("").ParseFiles("a")`:         "unnamed ParseFiles",

		distuv + `var _ = distuv.NewCategorical(w, src)`:             "",
		distuv + `var _ = distuv.NewCategorical(w, nil)`:             "ambient distuv.NewCategorical",
		distuv + `var _ = distuv.Normal{Sigma: 1}.Rand()`:            "ambient distuv.Normal",
		distuv + `var _ = distuv.UnitNormal.Rand()`:                  "ambient distuv.UnitNormal",
		distuv + `var d = distuv.Normal{Src: nil}`:                   "ambient distuv.Normal",
		distuv + `var _ = distuv.Normal{Src: src}.Rand()`:            "",
		distuv + `var _ = distuv.Normal{}.CDF(distuv.UnitNormal.Mu)`: "",

		`import "github.com/janpfeifer/gonb/cache"; var _ = cache.Reset`:        "ambient cache.Reset",
		`import "github.com/janpfeifer/gonb/gonbui"; var _ = gonbui.DisplayPNG`: "",
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte("package a; "+source), 0o600))
		fset := token.NewFileSet()
		files, err := Parse(fset, dir, []string{"a.go"})
		must(t, err)
		var got []string
		for _, note := range (Graph{"x/nb": {Name: "nb"}}).ScanFiles(fset, files...) {
			got = append(got, string(note.Kind)+" "+note.Value)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestPatternsAreWellFormed(t *testing.T) {
	for _, rule := range rules {
		for pattern := range strings.FieldsSeq(rule.patterns) {
			if _, err := path.Match(pattern, ""); err != nil || !strings.Contains(pattern, ".") {
				t.Errorf("%q matches no name: %v", pattern, err)
			}
		}
	}
}

// The library is not scanned, so each of its files that reads must leave a note.
func TestTheLibraryEarnsItsTrust(t *testing.T) {
	exempt := []string{
		"rml/internal/memo", "internal/cache", "internal/inputs", "internal/trail", "internal/atomicfile", // the bookkeepers
		"rml/nb",       // It looks at the clock and at RML_HEADLESS to show progress.
		"rml/external", // Whatever names it is ambient.
	}
	g, err := Go{Command: "go", Dir: "../.."}.Load(t.Context(), []string{"./rml/...", "./data"})
	must(t, err)
	var public []string
	for importPath, p := range g {
		if Under(importPath, Library) && p.Name != "main" && !strings.Contains(importPath, "/internal/") {
			public = append(public, importPath)
		}
	}
	noting := 0
	for _, p := range g.Reach(public) {
		name, ours := strings.CutPrefix(p.ImportPath, Library+"/")
		if !ours || slices.Contains(exempt, name) {
			continue
		}
		fset := token.NewFileSet()
		files, err := Parse(fset, p.Dir, p.GoFiles)
		must(t, err)
		for i, file := range files {
			content, err := os.ReadFile(filepath.Join(p.Dir, p.GoFiles[i]))
			must(t, err)
			for _, note := range g.ScanFiles(fset, file) {
				reads := note.Kind == Unnamed || note.Kind == trail.Read || note.Value == "os.Getenv"
				switch {
				case reads && regexp.MustCompile(`trail\.Add\(|output\.Check\(`).Match(content):
					noting++
				case reads, note.Value == "time.Now", strings.HasPrefix(note.Value, "rand."):
					t.Errorf("%s/%s uses %s, and leaves no note", name, p.GoFiles[i], note.Value)
				}
			}
		}
	}
	if noting == 0 {
		t.Error("the scan found no reader")
	}
}

func TestTheZoneIsMoreThanItsVariable(t *testing.T) {
	usual := time.Local
	t.Cleanup(func() { time.Local = usual })
	time.Local = time.FixedZone("here", 0)
	in := Observe([]trail.Note{{Kind: trail.Variable, Value: zoneVariable}}, time.Now())
	if in.Changed() != "" {
		t.Error(in.Changed())
	}
	time.Local = time.FixedZone("here", 3600)
	if !strings.Contains(in.Changed(), "TZ") {
		t.Errorf("an hour to the east: %q", in.Changed())
	}
}

func TestUnpinnedImportIsUntracked(t *testing.T) {
	imports := []string{"example.org/absent"}
	g, err := Go{Command: "go", Dir: "../..", Env: []string{"GOPROXY=off"}}.Load(t.Context(), imports, "-mod=readonly")
	must(t, err)
	if _, got := g.ScanPackages(imports); len(got) != 1 || !strings.Contains(got[0], "go.mod does not provide") {
		t.Errorf("got %q", got)
	}
}
