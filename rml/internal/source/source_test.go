package source

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const header = `package main

import (
	"context"
	"math/rand/v2"
	"example.com/go-odd"
	"example.com/plot"
	"github.com/rml-notebooks/robustml/rml/nb"
)
`

func parse(t *testing.T, text, marker string) (p *Program, line int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "main.go")
	text = header + text
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := Parse(path)
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := strings.Cut(text, marker)
	return p, 1 + strings.Count(before, "\n")
}

func find(t *testing.T, text string) Findings {
	t.Helper()
	p, line := parse(t, text, "nb.Keep")
	r, err := p.Call("main.go", line)
	if err != nil {
		t.Fatal(err)
	}
	return r.Finish()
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
	const shadowed = 200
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
	if !slices.Equal(original.Packages, []string{"math/rand/v2"}) {
		t.Errorf("got the packages %q", original.Packages)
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
		{true, []string{"12", "0"}},
		{true, []string{"15", "0"}},
		{true, []string{"n-1", "n-2"}},
		{true, []string{"depth int", "depth int8"}},
		{true, []string{"iota * 2", "iota * 3"}},
		{true, []string{"\tsecond\n", "\tbetween\n\tsecond\n"}},
		{true, []string{"100", "200", "200", "100"}},
	} {
		edited := strings.NewReplacer(c.edits...).Replace(notebook)
		if changed := !bytes.Equal(find(t, edited).Sum, original.Sum); edited == notebook || changed != c.matters {
			t.Errorf("%q: the hash changed: %v", c.edits, changed)
		}
	}
}

func TestUnlistedVariables(t *testing.T) {
	const declarations = `
type point struct{ x int }
var ctx, seed = nb.Context(), 1
var link = func() int { return seed }
var swapped = func() {}
func swap() { swapped = nil }
func helper() int { return link() }
func f(x int, cfg point, inner context.Context) {
	timed, cancel := context.WithCancel(inner)
	valued := context.WithValue(inner, 1, 2)
	for i := range 3 {
		`
	for call, want := range map[string]string{
		"nb.Keep(func() { use(x, i, cfg.x) })":                   "x i cfg",
		"nb.Keep(func() { use(x, i, cfg.x) }, x, &i, cfg)":       "",
		"nb.Keep[int](func() { use(cfg.x.y) }, cfg.x)":           "",
		"nb.Keep(func() { use(cfg.x, cfg.y) }, cfg.x)":           "cfg",
		"nb.Keep(func() { use(x) }, x+1)":                        "x",
		"nb.Keep(func() { use(x) }, nb.File(x))":                 "",
		"nb.Keep(func() { x := x + 1; use(x) })":                 "x",
		"nb.Keep(func() { x := 1; use(x, use().i) })":            "",
		"nb.Keep(func() { use([]*point{{x: 1}}, point{x: 1}) })": "",
		"nb.Keep(func() { use(map[int]int{x: 1, seed: 2}) })":    "x seed",
		"nb.Keep(func() { use(plot.Map{x: 1}) })":                "x",
		"nb.Keep(func() { use(ctx, inner, timed) })":             "",
		"nb.Keep(func() { use(cancel, valued) })":                "cancel valued",
		"nb.Keep(helper)":                            "seed",
		"nb.Keep(helper, seed)":                      "",
		"seed := 2; nb.Keep(helper, seed)":           "seed",
		"nb.Keep(func() { swapped() })":              "swapped",
		"g := func() { use(x) }; nb.Keep(g)":         "x",
		"g := func() {}; g, h := nil, 1; nb.Keep(g)": "g",
	} {
		if got := strings.Join(find(t, declarations+call+"}}").Unlisted, " "); got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

func TestAssignmentsOutside(t *testing.T) {
	for body, want := range map[string]string{
		"n++":                   "n",
		"rows[0].x = 1":         "rows",
		"for n = range rows {}": "n",
		"for n := range rows { n++ }; _, err := g(); _ = err":                      "",
		"switch n := g().(type) { case int: n = 1 }; func(rows int) { rows++ }(1)": "",
	} {
		if got := find(t, "func f(n int, rows []point) { nb.Keep(func() { "+body+" }, n, rows) }").Assigned; got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestPackageWithAnUnexpectedName(t *testing.T) {
	if got := find(t, "func f() { nb.Keep(odd.Fit) }").Packages; !slices.Contains(got, "example.com/go-odd") {
		t.Errorf("got %q", got)
	}
}

func TestUntraceableCalls(t *testing.T) {
	for _, text := range []string{
		"func f() { use(nb.Keep(a), nb.Keep(b)) }",
		"func f() { keep := nb.Keep[int]; keep(a) }",
		"func f[T any]() { nb.Keep(size[T]) }",
		"func (b box[T]) f() { nb.Keep(size[T]) }",
	} {
		p, line := parse(t, text, "nb.Keep")
		if _, err := p.Call("main.go", line); err == nil {
			t.Errorf("%s: no error", text)
		}
	}
}

func TestClosures(t *testing.T) {
	id := func(text string) (string, error) {
		p, line := parse(t, text, "func()")
		c, err := p.Closure("main.go", line)
		if err != nil {
			return "", err
		}
		return c.ID(), nil
	}
	one, err1 := id("func f() { const k = 1; use(func() { use(k) }) }")
	two, err2 := id("func f() { const k = 2; use(func() { use(k) }) }")
	if err1 != nil || err2 != nil || one == two {
		t.Errorf("closures over different constants: %v, %v, same ID: %v", err1, err2, one == two)
	}
	for _, text := range []string{
		"func f(k int) { use(func() { use(k) }) }",
		"func f() { use(func() { a() }, func() { b() }) }",
		"func f[T any]() { use(func() { size[T]() }) }",
	} {
		if _, err := id(text); err == nil {
			t.Errorf("%s: no error", text)
		}
	}
}

func TestReachOfAValue(t *testing.T) {
	reach := func(other string) Findings {
		dir := t.TempDir()
		paths := []string{filepath.Join(dir, "a.go"), filepath.Join(dir, "b.go")}
		for i, text := range []string{"type mine struct{}\nfunc (mine) Fit() { help() }\nfunc help() {}", other} {
			if err := os.WriteFile(paths[i], []byte("package main\nfunc main() {}\n"+text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		p, err := Parse(paths...)
		if err != nil {
			t.Fatal(err)
		}
		r := p.Reach()
		if r.AddFunc("main.main.func1", "a.go", 2) || !r.AddFunc("main.(*mine).Fit", "a.go", 4) {
			t.Error("found a literal that is not there, or missed a method")
		}
		return r.Finish()
	}
	plain := reach("")
	if plain.Ambiguous || !bytes.Equal(plain.Sum, reach("func unused() {}").Sum) {
		t.Error("code that is out of reach counts")
	}
	if bytes.Equal(plain.Sum, reach("func (mine) hidden() {}").Sum) {
		t.Error("an unexported method does not count")
	}
	for _, again := range []string{"func help() {}", "func (mine) Fit() {}"} {
		if !reach(again).Ambiguous {
			t.Errorf("a second %s goes unnoticed", again)
		}
	}
}
