package main

import (
	"strings"
	"testing"
)

// tag gives a tag to the cell of a notebook whose source starts with the given text.
func (p *project) tag(name, start, tag string) {
	p.Helper()
	file, source := "notebooks/"+name+".ipynb", `"source":"`+start
	p.contains(p.read(file), source)
	p.write(file, strings.Replace(p.read(file), source, `"metadata":{"tags":["`+tag+`"]},`+source, 1))
}

func TestSkippedCells(t *testing.T) {
	p := newProject(t)
	write := func(sketch string) {
		p.notebook("a", "//| label: first\n//| fig-cap:\n//|   - One.\nvar n = 1", "var n = 2", "%%\n//| eval: false\n"+sketch,
			"//| label: last\n%%\n//| echo: true\nfmt.Println(\"n is\", n)")
	}
	write("not Go at all")
	p.tag("a", "var n = 2", "skip-execution")
	p.run("render --in-place", 0)
	p.contains(p.read("site/a.html"), "n is 1", "not Go at all")
	p.run("check", 0)
	if out := p.run("render --no-execute", 0); strings.Contains(out, "stale") {
		t.Errorf("the outputs are called stale:\n%s", out)
	}

	write("nor is this")
	p.tag("a", "var n = 2", "skip-execution")
	p.run("render", 0, "1 notebook unchanged")
	p.contains(p.read("site/a.html"), "n is 1", "nor is this")

	write("nor is this")
	p.run("render", 0, "new code")
	p.contains(p.read("site/a.html"), "n is 2")
}

func TestCellsThatMayFail(t *testing.T) {
	p := newProject(t)
	write := func() {
		p.notebook("a", "func at(a []int, _ *int) int { return a[3] }",
			"//| error: true\n%%\nfmt.Println(\"before\")\nat(nil, new(int))",
			"%%\n//| error: true\nmissing()",
			"%%\nb(,)",
			"//| error: true\n%%\nwd, _ := os.Getwd()\nfmt.Fprintln(os.Stderr, \"2031/01/02 03:04:05 no\", wd+\"/a.csv\", os.TempDir(), filepath.Dir(wd))\nos.Exit(3)",
			"//| error: true\n%%\nfmt.Println(\"no failure\")")
	}
	write()
	p.tag("a", `%%\nb(`, "raises-exception")
	p.run("render --in-place", 0)
	const file = "notebooks/a.ipynb"
	for i, want := range []string{
		1: "panic: runtime error: index out of range [3] with length 0\n" +
			"  at an earlier cell, line 1: func at(a []int, _ *int) int { return a[3] }\n" +
			"  called from line 4: at(nil, new(int))",
		2: "line 3: undefined: missing\n    missing()",
		3: "line 2: expected operand, found ','\n    b(,)",
		4: "no ./a.csv … …\nexit status 3",
	} {
		var got []string
		for _, out := range p.cells(file)[i].Outputs {
			got = append(got, out.Traceback...)
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("cell %d shows %q, want %q", i+1, got, want)
		}
	}
	p.contains(p.read("site/a.html"), "\nbefore", "index out of range", "\nno failure")
	p.run("check", 0)
	p.run("render", 0, "1 notebook unchanged")
	first := p.read(file)
	p.run("render --in-place --force", 0)
	if p.read(file) != first {
		t.Errorf("a second run changed the notebook from\n%s\nto\n%s", first, p.read(file))
	}

	write()
	p.run("render", 1, "cell 4", "does not compile")
}

func TestNoTagExcusesAHungOrDeadKernel(t *testing.T) {
	p := newProject(t)
	p.notebook("hung", "!sleep 600")
	p.tag("hung", "!sleep", "raises-exception")
	p.notebook("dead", "!kill -9 $PPID")
	p.tag("dead", "!kill", "raises-exception")
	p.run("render --cell-timeout 3s", 1, "still running after 3s", "the kernel died")
}
