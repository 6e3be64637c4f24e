package paper

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

var required = flag.Bool("typeset", false, "fail, and do not skip, if Pandoc, Typst, pdflatex or Poppler is missing")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachWay makes a PDF of a manuscript with Typst and with LaTeX, and checks each.
func eachWay(t *testing.T, manuscript func(*testing.T) *html.Node, check func(t *testing.T, pdf, warnings string)) {
	t.Parallel()
	_, noLaTeX := exec.LookPath("pdflatex")
	_, noPoppler := exec.LookPath("pdftotext")
	if noLaTeX != nil || noPoppler != nil || tools.Pandoc.Find(t.Context(), t.TempDir()) == "" || tools.Typst.Find(t.Context(), t.TempDir()) == "" {
		if *required {
			t.Fatal("a program is missing from PATH")
		}
		t.Skip("this needs Pandoc, Typst, pdflatex and Poppler on PATH")
	}
	t.Run("Typst", func(t *testing.T) {
		var log strings.Builder
		content, _, err := Press{Log: &log}.Typeset(t.Context(), manuscript(t), "paper.pdf")
		must(t, err)
		again, _, err := Press{Log: io.Discard}.Typeset(t.Context(), manuscript(t), "paper.pdf")
		if err != nil || !bytes.Equal(content, again) {
			t.Errorf("a second PDF differs: %v", err)
		}
		file := filepath.Join(t.TempDir(), "paper.pdf")
		must(t, os.WriteFile(file, content, 0o644))
		check(t, file, log.String())
	})
	t.Run("LaTeX", func(t *testing.T) {
		var log strings.Builder
		source, files, err := Press{Log: &log}.Typeset(t.Context(), manuscript(t), "paper.tex")
		must(t, err)
		dir := t.TempDir()
		must(t, os.Mkdir(filepath.Join(dir, "paper-figures"), 0o755))
		files["paper.tex"] = source
		for name, content := range files {
			must(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
		}
		output(t, dir, "pdflatex", "-halt-on-error", "paper.tex")
		if last := output(t, dir, "pdflatex", "-halt-on-error", "paper.tex"); strings.Contains(last, "undefined") || strings.Contains(last, "multiply") {
			t.Errorf("a reference is broken:\n%s", last)
		}
		check(t, filepath.Join(dir, "paper.pdf"), log.String())
	})
}

func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

// reads checks that a PDF has each of the pieces, whatever its spaces, and returns its text.
func reads(t *testing.T, pdf string, pieces ...string) string {
	t.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	text := output(t, "", "pdftotext", "-raw", pdf, "-")
	for _, piece := range pieces {
		if !strings.Contains(squeeze(text), squeeze(piece)) {
			t.Errorf("no %q in\n%s", piece, text)
		}
	}
	return text
}

// rivers returns the manuscript of a short paper that uses every kind of markup.
func rivers(hideCode bool) func(*testing.T) *html.Node {
	return func(t *testing.T) *html.Node {
		b, err := book.Load("testdata")
		must(t, err)
		nb, _, err := notebook.ReadFile(b.Chapters[0].Path)
		must(t, err)
		manuscript, err := site.Manuscript(b, []site.Page{{Chapter: b.Chapters[0], Notebook: nb, HideCode: hideCode}}, io.Discard)
		must(t, err)
		return manuscript
	}
}

// chapters returns the manuscript of notebooks that have one Markdown cell each.
func chapters(sources ...string) func(*testing.T) *html.Node {
	return func(t *testing.T) *html.Node {
		b, err := book.Load(t.TempDir())
		must(t, err)
		var pages []site.Page
		for i, source := range sources {
			quoted, err := json.Marshal(source)
			must(t, err)
			nb, err := notebook.Parse([]byte(`{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ` + string(quoted) + `}]}`))
			must(t, err)
			name := string(rune('a' + i))
			pages = append(pages, site.Page{Chapter: book.Chapter{Name: name, Path: filepath.Join(b.Root, name+".ipynb")}, Notebook: nb})
		}
		manuscript, err := site.Manuscript(b, pages, io.Discard)
		must(t, err)
		return manuscript
	}
}

func TestPaper(t *testing.T) {
	eachWay(t, rivers(false), func(t *testing.T, pdf, _ string) {
		reads(t, pdf, "A field study", "An institute", "It costs $5 and $10.", "As Zed (1990) says, and others (see Zed, 1990, p. 3; Why et al., 2000)",
			"By Equation 1, (2), (3) and Eq. 2. See Section 2, Figure 2, Table 2, Table 1, Figure 1, Theorem 1", "(4)", "(8)",
			"And a second paragraph.", "Defined in a later cell.", "2.1 Boxes", "Theorem 1 (Flow)", "Think.", "Table 2 Computed rates.",
			"nb.Show", "column29", "35800", "References", "Water & 5%")
		if listed := output(t, "", "pdfimages", "-list", pdf); strings.Count(listed, "\n") > 2 {
			t.Errorf("a figure is not in vectors:\n%s", listed)
		}
	})
}

func TestTextStaysTextWithCodeHidden(t *testing.T) {
	eachWay(t, rivers(true), func(t *testing.T, pdf, _ string) {
		text := reads(t, pdf, `\input{secret} $x$ #panic("a") <b> @zed`, "= a_b & 5% ]", `\end{verbatim} \end{Highlighting}`,
			"#let x = 1, @home", "// no /* comment */", "50% of a", "Figure 2 A curve")
		if strings.Contains(text, "nb.Show") {
			t.Error("the code shows")
		}
	})
}

func TestBook(t *testing.T) {
	first := "# First[^1]\n\nSee @eq-a, @tbl-a, [the part](b.ipynb#Part), [the item](b.ipynb#item) and [the next](b.ipynb).\n\n## Part\n\n[^1]: On the title."
	second := "# Second\n\n#### Part\n\n- <a id=\"item\"></a>One[^1]\n\n$$\\text{\\input{secret}}$$ {#eq-a}\n\n" +
		"| + a | - b |\n|-|-|\n| 1. c | / d: e |\n\n: Signs.[^1] {#tbl-a}\n\n[^1]: Another."
	eachWay(t, chapters(first, second), func(t *testing.T, pdf, warnings string) {
		reads(t, pdf, "Contents", "See Equation 2.1, Table 2.1, the part", "On the title.", "1.1 Part", "2.1 Part", "Another.", "+ a - b", "1. c / d: e")
		if strings.Contains(warnings, "lack") {
			t.Error(warnings)
		}
	})
}

func TestAwkwardContent(t *testing.T) {
	source := "# A\n\n中 $\\widehat{MSE}$ $a \\llap{b}$ $\\mathbb{1}$\n\n$$\\operatorname*{arg\\,max}_x f$$ {#eq-a}\n\n$$a \\\\ b \\tag{$\\ast$}$$\n\n" +
		"| a |\n|-|\n| $$x^2$$ {#eq-b} |\n\n: Of $$y$$. {#tbl-a}\n\n$$z$$ {#eq-c}\n\nSee @eq-b and @eq-c, bell\a.\n\n" +
		"<table><tr><td><table><tr><td>inner</td></tr></table></td></tr></table>\n\n- 1\n  - 2\n    - 3\n      - 4\n        - fifth"
	eachWay(t, chapters(source), func(t *testing.T, pdf, warnings string) {
		if text := reads(t, pdf, "See Equation 2 and Equation 3, bell.", "inner", "fifth"); strings.Contains(text, `llap`) || strings.Contains(text, "rgb") {
			t.Errorf("markup shows in\n%s", text)
		}
		if strings.HasSuffix(t.Name(), "LaTeX") != strings.Contains(warnings, "LaTeX's fonts lack 中") {
			t.Errorf("the warnings are %q", warnings)
		}
	})
}
