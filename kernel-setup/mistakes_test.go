package main

import (
	"strings"
	"testing"
)

func TestMistakesAreExplainedAtTheirLine(t *testing.T) {
	p := newLibraryProject(t)
	mistakes := []struct{ cell, want string }{
		{"%%\nnb.Shwo(1)", "line 3: undefined: nb.Shwo\n    nb.Shwo(1)"},
		{"func show() { nb.Show(mat.NewDense(1, 1, nil)) }", ""},
		{"%%\nshow()\nnb.Shwo(mat.NewDnese())",
			"line 4: undefined: nb.Shwo\n    nb.Shwo(mat.NewDnese())\nline 4: undefined: mat.NewDnese\n"},
		{"%%\ndf := data.Penguins()\nfmt.Println(df.Col(\"Species\").Float())",
			`panic: unknown column name "Species": did you mean "species"?`},
		{"%%\nnb.Show(df)", "df was declared after %% in an earlier cell"},
		{"nb.Show(1)", "Statements must come after a line with only %%"},
		{"%%\nfor range 2 {\n\tnb.Show(1)", "line 3: this { is never closed"},
		{"func load() int {\n\treturn nb.Must(strconv.Atoi(`x`))\n}\nvar n = load()", "forget it with: %rm n"},
		{"%%\nnb.Show(1)", "forget it with: %rm n"},
		{"%rm n\n%%\nnb.Show(1)", ""},
	}
	var cells []string
	for _, m := range mistakes {
		cells = append(cells, "//| error: true\n"+m.cell)
	}
	p.notebook("a", cells...)
	p.renderWithLibrary("a", 0)
	for i, cell := range p.cells("site/a.ipynb") {
		var traceback []string
		for _, out := range cell.Outputs {
			traceback = append(traceback, out.Traceback...)
		}
		got := strings.Join(traceback, "\n")
		want := mistakes[i].want
		if !strings.Contains(got, want) || (want == "") != (got == "") || strings.Contains(got, "main.go") {
			t.Errorf("%s\nfails with\n%s\nwant %q", mistakes[i].cell, got, want)
		}
	}
}
