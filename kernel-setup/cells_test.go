package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A declaration has a %s in its text for each of its names.
type declaration struct {
	text  string
	names []string
	gone  bool // Whether every name has been declared again.
}

func (d declaration) String() string {
	text := d.text
	for _, name := range d.names {
		text = strings.Replace(text, "%s", name, 1)
	}
	return text
}

// forms are ways to declare names. Each call of next gives another number, so order shows.
var forms = []string{
	"var %s = next()",
	"var %s, %s = pair()",
	"var %s, %s, %s int = triple()",
	"var (\n\t%s, %s = pair()\n)",
	"var %s, %s int",
	"var %s = func() int {\n\treturn next() + limit\n}()",
	"const %s = 7",
	"const %s, %s = \"a\", 2.5",
	"const (\n\t%s = iota\n\t%s\n\t%s\n)",
	"const (\n\t%s = 1 << (10 * iota)\n\t%s\n\t%s = \"b\"\n\t%s\n)",
	"const (\n\t%s, %s uint8 = iota, 10 * iota\n\t%s, %s\n)",
	"func init() { n = 2*n + next() }",
}

const prelude = `var n int
const limit = 1000
func next() int { n++; return n }
func pair() (int, int) { return next(), -next() }
func triple() (int, int, int) { return next(), next(), next() }
`

// randomCells returns declarations cut into cells, and one program that declares the same. In
// that, a name that is declared again is blank, and a declaration with none left is gone.
func randomCells(rng *rand.Rand) (cells []string, program, body string) {
	var all []*declaration
	for range 3 {
		free := strings.Split("a b c d e f g h i j k l _ _ _ _ _", " ")
		rng.Shuffle(len(free), func(i, j int) { free[i], free[j] = free[j], free[i] })
		var cell []string
		for range 4 {
			d := &declaration{text: forms[rng.IntN(len(forms))]}
			count := strings.Count(d.text, "%s")
			d.names = slices.Clone(free[:count])
			free = free[count:]
			for _, earlier := range all {
				earlier.replace(d.names)
			}
			all = append(all, d)
			cell = append(cell, d.String())
		}
		cells = append(cells, strings.Join(cell, "\n")+"\n")
	}
	printed := []string{"n"}
	var kept []string
	for _, d := range all {
		if !d.gone {
			kept = append(kept, d.String())
			printed = append(printed, slices.DeleteFunc(slices.Clone(d.names), isBlank)...)
		}
	}
	return cells, strings.Join(kept, "\n") + "\n", "fmt.Println(" + strings.Join(printed, ", ") + ")"
}

func (d *declaration) replace(names []string) {
	for i, name := range d.names {
		if !isBlank(name) && slices.Contains(names, name) {
			d.names[i] = "_"
			d.gone = !slices.ContainsFunc(d.names, func(name string) bool { return !isBlank(name) })
		}
	}
}

func isBlank(name string) bool { return name == "_" }

func TestCellsPrintWhatTheSameProgramPrints(t *testing.T) {
	p := newProject(t)
	const seeds = 8
	var cells, want []string
	for seed := range uint64(seeds) {
		declarations, program, body := randomCells(rand.New(rand.NewPCG(seed, 0)))
		declarations[0] = "%reset\n" + prelude + declarations[0]
		declarations[len(declarations)-1] += "%%\n" + body
		cells = append(cells, declarations...)

		p.write("whole/main.go", fmt.Sprintf("package main\nimport \"fmt\"\n%s%sfunc main() { %s }\n", prelude, program, body))
		run := exec.CommandContext(t.Context(), "go", "run", "./whole")
		run.Dir = p.root
		out, err := run.CombinedOutput()
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, out)
		}
		want = append(want, string(out))
	}
	p.notebook("a", cells...)
	p.run("render --in-place", 0)
	ran := p.cells("notebooks/a.ipynb")
	each := len(cells) / seeds
	for seed := range seeds {
		got := ran[(seed+1)*each-1].Outputs[0].Text
		if got != want[seed] {
			t.Errorf("seed %d: got %swant %sfrom\n%s", seed, got, want[seed], strings.Join(cells[seed*each:][:each], "----\n"))
		}
	}
}

func TestPrintedLettersStayWhole(t *testing.T) {
	p := newProject(t)
	p.notebook("a", "%%\nfor _, b := range []byte(`λ€`) {\n"+
		"os.Stdout.Write([]byte{b})\nos.Stderr.Write([]byte{b})\ntime.Sleep(20 * time.Millisecond)\n}")
	p.run("render --in-place", 0)
	printed := map[string]string{}
	for _, out := range p.cells("notebooks/a.ipynb")[0].Outputs {
		printed[out.Name] += out.Text
	}
	if printed["stdout"] != "λ€" || printed["stderr"] != "λ€" {
		t.Errorf("printed %q", printed)
	}
}

func TestFailingCommandsFailTheRender(t *testing.T) {
	p := newProject(t)
	p.notebook("shell", "!false")
	p.notebook("script", "%%bash\nexit 3")
	p.notebook("unknown", "%matplotlib inline")
	p.run("render", 1, "3 notebooks failed", "the shell command failed: exit status 1", "exit status 3",
		"%matplotlib is not a command")
}
