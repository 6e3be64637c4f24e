package memo

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

const header = `package main

import (
	"context"
	"math/rand/v2"
	"example.com/go-odd"
	"example.com/plot"
	"github.com/rml-notebooks/robustml/rml/nb"
)

var _, _, _, _ = context.WithCancel, rand.N, odd.Fit, plot.Title

func use(...any) (s struct{ i int }) { return s }
`

// stubs stand in for the imported packages.
var stubs = map[string]string{
	"context":            "package context; type Context interface{ Err() error }; func WithCancel(Context) (Context, func())",
	"math/rand/v2":       "package rand; func N(int) int",
	"example.com/go-odd": "package odd; func Fit()",
	"example.com/plot":   "package plot; type Map map[int]int; func Title(string)",
	nbPath: `package nb; import "context"; type File string; func Context() context.Context
		func Keep[F any](F, ...any) int { return 0 }`,
}

type stubImporter map[string]*types.Package

func (s stubImporter) Import(path string) (*types.Package, error) { return s[path], nil }

// parse returns a program, and the line that has the marker.
func parse(t *testing.T, text, marker string) (p *Program, file string, line int) {
	t.Helper()
	imported := stubImporter{}
	p = &Program{info: &debug.BuildInfo{}, fset: token.NewFileSet(), graph: inputs.Graph{}, importer: imported}
	dir := t.TempDir()
	file = filepath.Join(dir, "main.go")
	read := func(path, text string) *unit {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		u, err := p.check(path, dir, fixture.Must(inputs.Parse(p.fset, dir, []string{"main.go"})))
		if err != nil {
			t.Fatalf("%v, in\n%s", err, text)
		}
		return u
	}
	for _, path := range slices.Sorted(maps.Keys(stubs)) {
		imported[path] = read(path, stubs[path]).pkg
		p.graph[path] = &inputs.Package{ImportPath: path, Name: imported[path].Name(), Standard: true}
	}
	text = header + text + "\nvar _ nb.File"
	p.home = read("main", text)
	before, _, _ := strings.Cut(text, marker)
	return p, file, 1 + strings.Count(before, "\n")
}

func find(t *testing.T, text string) *reach {
	t.Helper()
	p, file, line := parse(t, text, "nb.Keep")
	r := fixture.Must(p.reachOfCall(file, line))
	r.finish()
	return r
}

const notebook = `
type learner struct{ depth int; part }
type part struct{}
type alias = part
type other struct{}

const (
	first = iota * 2
	second
	title = "Error"
	shadowed = 100
)

func (l learner) Fit() int { return l.grow() + shadowed }
func (l *learner) grow() int { return 11 }
func (l learner) draw() { plot.Title("Learner") }
func (*alias) Prune() int { return 12 }
func (other) Fit() int { return 13 }
func even(n int) bool { return n == 0 || !even(n-1) }
func unused() int { return 14 }

func main() {
	const shadowed = 120
	plot.Title("Sweep")
	scale := func(x int) int { return 15 * x }
	nb.Keep(func() (int, error) {
		unused := []int{1, 2}
		if even(second) { return rand.N(unused[0]), nil }
		return scale(learner{depth: shadowed}.Fit()), nil
	})
}
`

func TestWhichEditsMatter(t *testing.T) {
	original := find(t, notebook)
	if !maps.Equal(original.packages, map[string]bool{"math/rand/v2": true}) {
		t.Errorf("got the packages %v", original.packages)
	}
	for _, c := range []struct {
		matters bool
		edits   []string
	}{
		{false, []string{`"Error"`, `"Bias"`}},
		{false, []string{`"Sweep"`, `"Bias"`}},
		{false, []string{`"Learner"`, `"Bias"`}},
		{false, []string{"13", "0"}},
		{false, []string{"14", "0"}},
		{false, []string{"{1, 2}", "{\n1, // one\n2,\n}", "{ return 11 }", "{\n\n/* eleven */ return 11\n}"}},
		{true, []string{"{1, 2}", "{2, 1}"}},
		{true, []string{"11", "0"}},
		{true, []string{"return 12", "return 0"}},
		{true, []string{"15", "0"}},
		{true, []string{"n-1", "n-2"}},
		{true, []string{"depth int", "depth int8"}},
		{true, []string{"iota * 2", "iota * 3"}},
		{true, []string{"\tsecond\n", "\tbetween\n\tsecond\n"}},
		{true, []string{"100", "120", "120", "100"}},
	} {
		edited := strings.NewReplacer(c.edits...).Replace(notebook)
		if changed := !slices.Equal(find(t, edited).code, original.code); edited == notebook || changed != c.matters {
			t.Errorf("%q: the hash changed: %v", c.edits, changed)
		}
	}
}

func TestUnlistedVariables(t *testing.T) {
	const declarations = `
type point struct{ x, y int }
var ctx, seed = nb.Context(), 1
var link = func() int { return seed }
var swapped = func() {}
func swap() { swapped = nil }
func helper() int { return link() }
func f(x int, path string, cfg struct{ x, y point }, inner context.Context) {
	timed, cancel := context.WithCancel(inner)
	for i := range 3 {
		use(i, timed, cancel)
		`
	for call, want := range map[string]string{
		"nb.Keep(func() { use(x, i, cfg.x) })":                   "x i cfg",
		"nb.Keep(func() { use(x, i, cfg.x) }, x, &i, cfg)":       "",
		"nb.Keep[func()](func() { use(cfg.x.y) }, cfg.x)":        "",
		"nb.Keep(func() { use(cfg.x, cfg.y) }, cfg.x)":           "cfg",
		"nb.Keep(func() { use(x) }, x+1)":                        "x",
		"nb.Keep(func() { use(path) }, nb.File(path))":           "",
		"nb.Keep(func() { x := x + 1; use(x) })":                 "x",
		"nb.Keep(func() { x := 1; use(x, use().i) })":            "",
		"nb.Keep(func() { use([]*point{{x: 1}}, point{x: 1}) })": "",
		"nb.Keep(func() { use(map[int]int{x: 1, seed: 2}) })":    "x seed",
		"nb.Keep(func() { use(plot.Map{x: 1}) })":                "x",
		"nb.Keep(func() { use(ctx, inner, timed) })":             "",
		"nb.Keep(func() { use(cancel) })":                        "cancel",
		"nb.Keep(helper)":                                        "seed",
		"nb.Keep(helper, seed)":                                  "",
		"seed := 2; nb.Keep(helper, seed)":                       "seed",
		"nb.Keep(func() { swapped() })":                          "swapped",
		"g := func() { use(x) }; nb.Keep(g)":                     "x",
		"g := func() {}; g, h := nil, 1; nb.Keep(g, h)":          "g",
	} {
		if got := strings.Join(find(t, declarations+call+"}}").unlisted, " "); got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

func TestAssignmentsOutside(t *testing.T) {
	const program = "func g() any { return 1 }\nfunc f(n int, rows []struct{ x int }) { nb.Keep(func() { %s }, n, rows) }"
	for body, want := range map[string]string{
		"n++":                   "n",
		"rows[0].x = 1":         "rows",
		"for n = range rows {}": "n",
		"for n := range rows { n++ }; _, err := 1, g(); _ = err":                           "",
		"switch n := g().(type) { case int: n = 1; use(n) }; func(rows int) { rows++ }(1)": "",
	} {
		if got := find(t, fmt.Sprintf(program, body)).assigned; got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestPackageWithAnUnexpectedName(t *testing.T) {
	if got := find(t, "func f() { nb.Keep(odd.Fit) }").packages; !got["example.com/go-odd"] {
		t.Errorf("got %v", got)
	}
}

func TestUntraceableCalls(t *testing.T) {
	for _, text := range []string{
		"func f() { use(nb.Keep(1), nb.Keep(2)) }",
		"func f() { keep := nb.Keep[int]; keep(1) }",
		"func f[T any]() { nb.Keep(new(T)) }",
		"type box[T any] int; func (b box[T]) f() { nb.Keep(new(T)) }",
	} {
		p, file, line := parse(t, text, "nb.Keep")
		if _, err := p.reachOfCall(file, line); err == nil {
			t.Errorf("%s: no error", text)
		}
	}
}

func TestLiterals(t *testing.T) {
	code := func(text string) ([]string, error) {
		p, file, line := parse(t, text, "here")
		frame := runtime.Frame{Function: "main.f.func1", File: file, Line: line}
		u, literal, err := p.literalOf(reflect.ValueOf(func() {}), frame)
		if err != nil {
			return nil, err
		}
		r := p.newReach()
		r.add(u, literal)
		return r.code, nil
	}
	one := fixture.Must(code("func f() { const here = 1; use(func() { use(here) }) }"))
	two := fixture.Must(code("func f() { const here = 2; use(func() { use(here) }) }"))
	if slices.Equal(one, two) {
		t.Error("literals over different constants have the same code")
	}
	inner := fixture.Must(code("func f() { use(func() {\nuse(func() {\nuse(`here`)\n})\n}) }"))
	if strings.Count(inner[0], "func") != 1 {
		t.Errorf("found %q, and not the literal that has the line to itself", inner[0])
	}
	for _, text := range []string{
		"func f(here int) { use(func() { use(here) }) }",
		"func f() { use(func() { use(`here`) }, func() { use(2) }) }",
		"func f() { use(func() {\nuse(`here`, func() {})\n}) }",
		"func f[here any]() { use(func() { use(new(here)) }) }",
	} {
		if _, err := code(text); err == nil {
			t.Errorf("%s: no error", text)
		}
	}
}

func TestReachOfAValue(t *testing.T) {
	code := func(other string) []string {
		p, _, _ := parse(t, "type mine struct{}\nfunc (mine) Fit() { help() }\nfunc help() {}\n"+other, "")
		r := p.newReach()
		r.allMethods = true
		r.useName("main", "mine")
		r.finish()
		return r.code
	}
	if !slices.Equal(code(""), code("func unused() {}")) {
		t.Error("code that is out of reach counts")
	}
	if slices.Equal(code(""), code("func (mine) hidden() {}")) {
		t.Error("an unexported method does not count")
	}
}

func half(x int) int { return x / 2 }

func TestAFunctionIsNotTakenForOneThatItInlines(t *testing.T) {
	frame := frameOf(reflect.ValueOf(func(x int) int { return half(x) + 1 }))
	if importPath, name := splitName(frame.Function); !strings.HasSuffix(importPath, "/memo") || token.IsIdentifier(name) {
		t.Errorf("the literal is %q in %q", name, importPath)
	}
}
