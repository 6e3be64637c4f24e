package site

import (
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

const (
	grid  = "| a | b |\n|--|--|\n| 1 | 2 |"
	works = `@book{zed, author = {A. Zed}, title = {Water}, year = 1990}`
)

// reads checks that the words of a page have the pieces, in order.
func (s built) reads(file string, pieces ...string) {
	s.Helper()
	root, err := html.Parse(strings.NewReader(string(s.files[file])))
	must(s.T, err)
	built{T: s.T, files: map[string][]byte{file: []byte(dom.Words(root))}}.holds(file, pieces...)
}

// element returns the element of a page that has an anchor.
func (s built) element(file, id string) *html.Node {
	s.Helper()
	root, err := html.Parse(strings.NewReader(string(s.files[file])))
	must(s.T, err)
	for n := range root.Descendants() {
		if dom.Attribute(n, "id") == id {
			return n
		}
	}
	s.Fatalf("%s has no anchor %s", file, id)
	return nil
}

func TestLabelsAndReferences(t *testing.T) {
	s := module{"a.png": "file",
		"a.ipynb": cellsOf(text("# First {#sec-first}\n\n" +
			`@sec-first, @sec-deep, @eq-a, \eqref{eq:b}, $\eqref{eq:c}$, \ref{eq:c}, @fig-image, @fig-drawn, @Fig-block, @tbl-hand, @tbl-shown, ` +
			"@tbl-later, @thm-a, [Fig. @fig-drawn], [-@tbl-hand].")),
		"b.ipynb": cellsOf(
			text("# Second\n\n## One\n\n## Aside {-}\n\n## Two\n\n### Deep {#sec-deep}\n\n$$a$$ {#eq-a}\n\n"+
				`\begin{align}b\label{eq:b}\\ \overset{\eqref{eq:c}}{=}\\ c\tag{*}\label{eq:c}\end{align}`+
				"\n\n![An *image*.](a.png){#fig-image width=50%}\n\n"+grid+"\n: By hand. {#tbl-hand}\n\n::: {#thm-a}\n## Name\nTrue.\n:::"),
			code("//| label: fig-drawn\n//| fig-cap: Drawn, $x$.\n//| fig-alt: Seen\ndraw()", plot("")),
			code("%%\n// | label: tbl-shown\n// | tbl-cap: Shown.\nshow()", display(object{"text/markdown": grid}), display(object{"text/markdown": grid})),
			text("Table: Later. {#tbl-later}\n\n::: {#fig-block}\n![](a.png)\n\nA block.\n:::")),
	}.build(t)
	s.reads("a.html", "Chapter 1, Section 2.2.1, Equation 2.1, (2.2), (*), *, Figure 2.1, Figure 2.2, Figure 2.3, Table 2.1, Table 2.2, "+
		"Table 2.3, Theorem 2.1, Fig. 2.2, 2.1.")
	s.reads("b.html", "2.1 One", "Aside", "2.2 Two", "2.2.1 Deep", "Figure 2.1 An image.", "Table 2.1 By hand.", "Theorem 2.1 (Name)",
		"Figure 2.2 Drawn", "Table 2.2 Shown.", "Table 2.3 Later.", "Figure 2.3 A block.")
	s.holds("b.html", `aria-label="a\tag{2.1}"`, `\overset{\text{(*)}}`, `style="width: 50%"`, `alt="Seen"`)
	if page := string(s.files["b.html"]); strings.Contains(page, "{#") || strings.Contains(page, "fig-cap") || strings.Contains(page, ":::") {
		t.Error("the page shows markup")
	}
	s.warns()
}

func TestFormsThatReadCleanlyElsewhere(t *testing.T) {
	s := module{"references.bib": works,
		"a.ipynb": cellsOf(text(`[The figure](b.ipynb#fig-a), [Eq (9)](b.ipynb#eq-a), [Table 7](#tbl-a), [these rates](b.ipynb#tbl-a), ` +
			`[the lemma](b.ipynb#lem-a), [section](b.ipynb#sec-a), [flow](b.ipynb#flow), ([Zed's book](references.bib#zed)). [Again](b.ipynb#fig-a "embed")`)),
		"b.ipynb": cellsOf(text("# B\n\n## Part <a id=\"sec-a\"></a>\n\n$$a$$ <a id=\"eq-a\"></a>\n\n"+grid+"\n\nTable: Rates. <a id=\"tbl-a\"></a>\n\n"+
			"> **Lemma (Small $x$).** <a id=\"lem-a\"></a> True.\n\n> **Proof.** Clear.\n\n> [!WARNING]\n> Deep.\n\n> **Proposition 5.** Theirs.\n\n[Back](#Part)"),
			code("a", plot("one"), showing(report("Flow", "holds"))), text(`Figure: A. <a id="fig-a"></a>`)),
	}.build(t)
	s.reads("a.html", "Figure 2.1, Eq (2.1), Table 2.1, these rates, Lemma 2.1, Section 2.1, flow holds, (Zed’s book).", "A. Zed (1990)")
	if link := s.element("a.html", "flow"); dom.Attribute(link, "href") != "b.html#flow" {
		t.Error("the claim's anchor, on a page that mentions it, does not lead to its card")
	}
	s.holds("a.html", `href="#ref-zed"`, `<a class="repeat" href="b.html#fig-a">`)
	s.holds("b.html", `class="box theorem lemma"`, `class="box theorem proof"`, `class="box callout warning"`, "<blockquote>")
	s.warns()
}

func TestCitations(t *testing.T) {
	s := module{"own.bib": works, "a.ipynb": cellsOf(text("---\nbibliography: own.bib\n---\nZed [-@zed, p. 2] and @zed [p. 3]."))}.build(t)
	s.reads("a.html", "Zed (1990, p. 2) and Zed (1990, p. 3).", "Water")
}

func TestFootnotes(t *testing.T) {
	s := module{"references.bib": works, "a.ipynb": cellsOf(
		text("# Title[^far]\n\nOne[^1] two^[Inline [@zed].] one[^1] [^none] [site][target].\n\n[^1]: First.\n\n    More."),
		text("Three[^1].\n\n[^1]: Third.\n[^far]: Far.\n[^idle]: Idle.\n\n[target]: https://example.org"),
	)}.build(t)
	s.reads("a.html", "One2 two3 one2 [^none] site.", "Three4.", "Far.", "First. More.", "Inline (Zed, 1990).", "Third.")
	s.holds("a.html", `<a href="https://example.org">site`)
	s.holds(indexFile, "Third.")
	s.warns("cell 1: the footnote [^none] has no text", "cell 2: the footnote [^idle] is left out")
}

func TestBlocksMayHoldCells(t *testing.T) {
	s := module{"a.ipynb": cellsOf(
		text("# A\n\n::: {#exr-a}\nTry.\n\n::: {.callout-tip collapse=\"true\" title=\"A *hint*\"}\nRun:"),
		code("answer()").with("id", "answer"),
		text(":::\n\nStill.\n:::\n\nAfter.\n\n1. Item\n\n   ::: solution\n   So.\n   :::"),
		text("Last.").with("id", "last"),
	)}.build(t)
	if got := dom.Words(s.element("a.html", "exr-a")); !strings.HasPrefix(got, "Exercise 1") || !strings.HasSuffix(got, "answer() Still.") {
		t.Errorf("the exercise holds %q", got)
	}
	if around := s.element("a.html", "cell-answer").Parent; around.Data != "details" || !strings.HasPrefix(dom.Words(around), "A hint") {
		t.Errorf("the code lies in a %s", around.Data)
	}
	if around := s.element("a.html", "cell-last").Parent; around.Data != "main" {
		t.Errorf("the last cell lies in a %s", around.Data)
	}
	s.holds("a.html", "<li>", `<details class="box theorem solution">`, "</details>", "</li>")
	s.warns()
}

func TestFrontMatter(t *testing.T) {
	matter := "---\ntitle: 'Rivers: *a study*'\nsubtitle: Of flow\nauthor:\n  - name: The team <b>\n    affiliation: An institute\n  - The lab\n" +
		"date: 2024-05-01\nabstract: We *measure*.\nexecute:\n  echo: false\ntoc: true\n---\n"
	for _, kind := range []string{"raw", "markdown"} {
		b, pages := module{"a.ipynb": cellsOf(text(matter).with("cell_type", kind), text("# Start"),
			code("//| label: fig-a\n//| fig-cap: Kept.\nSECRET", plot("")), code("//| echo: true\nshownCode"))}.load(t)
		s := build(t, b, pages...)
		s.holds("a.html", "<title>Rivers: a study", "Of flow", "The team &lt;b&gt; (An institute), The lab · 2024-05-01", "We <em>measure</em>.",
			`<h2 id="Start">`, "Kept.", "shownCode")
		s.lacks("SECRET")
		s.warns("cell 1: this front matter has no effect: toc")

		var err error
		pages[0].Notebook, err = notebook.Parse(s.files["a.ipynb"])
		must(t, err)
		if !maps.EqualFunc(s.files, build(t, b, pages...).files, slices.Equal) {
			t.Error("the download gives another site")
		}
	}
	module{"a.ipynb": cellsOf(text("---\ntitle: a: b\n---"))}.fails(t, "cell 1: its front matter cannot be read")
	module{"a.ipynb": cellsOf(text("---\nA heading\n---"))}.build(t).holds("a.html", "<hr/>", "A heading")
}

func TestUnsupportedMarkupIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"```{note}\nA\n```":             "```{note}",
		":::{warning}\nA":               ":::{warning}",
		"See {ref}`a`.":                 "{ref}",
		"(a)=\n# A":                     "(a)=",
		"{{< include a.qmd >}}":         "shortcode",
		"It is `{python} 1 + 1`.":       "within a sentence",
		"!!! note\n    A":               "admonition",
		"+---+---+\n| a | b |":          "grid table",
		`As \cite{zed} says.`:           "LaTeX outside a formula",
		`So \(\alpha\).`:                "dollar signs",
		"::: {.panel-tabset}\nA\n:::":   "no effect: .panel-tabset",
		"[a]{.smallcaps}":               "{.smallcaps} follows no heading",
		"::: {.callout-note}\nA":        "never ends",
		"(a) one\n(b) two":              "kind of list",
		"$$a\n\nb$$":                    "blank line",
		"A\n\n:::":                      "ends no block",
		"![a](https://example.org/a)":   "is shown as a link",
		"[a](..)":                       "keeps only its words",
		"A ![](a.png){#fig-a} in line.": "has no number",
	} {
		s := module{"a.png": "file", "a.ipynb": cellsOf(text("# A"), text(source))}.build(t)
		s.warns(want)
		if !strings.HasPrefix(s.warnings, "Warning: notebooks/a.ipynb: cell 2: ") {
			t.Errorf("%q gives %s", source, s.warnings)
		}
	}
	module{"a.ipynb": cellsOf(
		text("`\\cite{a}`, $\\mathrm{a}$, C:\\data{1}, f(x){y}, a ~ b ~ c\n\n````\n```{note}\n:::\n```\n````"),
		object{"cell_type": "raw", "source": "raw"},
		code("//| fig-width: 3\n//| fig-cap: None\na"),
	)}.build(t).warns("cell 2: a raw cell", "cell 3: these options have no effect: fig-width", "cell 3: it shows no figure")
}

func TestBadLabels(t *testing.T) {
	for source, want := range map[string]string{
		"@eq-gone":                                   "nothing has the label {#eq-gone}",
		`$a \eqref{gone}$`:                           "nothing has the label {#gone}",
		`$$a\label{x}$$ $$b\label{x}$$`:              "the label x is also in",
		`\eqref{eq:1}`:                               "the label eq:1 is in both",
		"[Zed](references.bib#gone)":                 `references.bib has no entry "gone"`,
		"![A](a.png){#fig-a}\n\n[[figure:fig-a]]":    "fig-a is not a figure that a cell draws",
		"## A {#sec-shared}\n\n[a](#sec-shared) too": "the label sec-shared is also in",
	} {
		own := cellsOf(text(`$$a\label{eq:1}$$ \eqref{eq:1}`))
		m := module{"a.png": "file", "references.bib": works, "a.ipynb": cellsOf(text("# A {#sec-shared}")), "b.ipynb": own, "c.ipynb": own}
		m.build(t)
		m["d.ipynb"] = cellsOf(text(source))
		m.fails(t, "d.ipynb: cell 1: "+want)
	}
}

func TestBoundBook(t *testing.T) {
	b, pages := study().load(t)
	pages[1].HideCode = true
	file, err := Bind(b, pages, io.Discard)
	must(t, err)
	s := built{T: t, files: map[string][]byte{"any.html": file}}
	s.checkLinks()
	s.reads("any.html", "Rivers <b>", "We found", "Welcome", "Figure 2.1", "Quick.", "References", "Water")
	s.lacks("PRIVATE", ">rate<")
	ids := s.attributes("any.html", "id")
	if slices.Sort(ids); len(slices.Compact(slices.Clone(ids))) < len(ids) {
		t.Errorf("an anchor is repeated among %q", ids)
	}
}

func TestPaperWithinANotebook(t *testing.T) {
	b, pages := module{
		"a.ipynb": cellsOf(text("# Notes\n\nScratch."), text("## Findings\n\n### Method\n\nKept.").tagged("paper-start")),
		"b.ipynb": cellsOf(text("# More")),
	}.load(t)
	manuscript := func(pages ...Page) string {
		root, err := Manuscript(b, pages, io.Discard)
		must(t, err)
		var out strings.Builder
		must(t, html.Render(&out, root))
		return out.String()
	}
	alone := manuscript(pages[0])
	if !regexp.MustCompile(`(?s)"title">Findings<.*<h2.*Method.*Kept`).MatchString(alone) || strings.Contains(alone, "Scratch") {
		t.Errorf("want only the paper, under its own title, and got %s", alone)
	}
	if !strings.Contains(manuscript(pages...), "Scratch") {
		t.Error("a book left out part of a chapter")
	}
}

func TestPandocHabits(t *testing.T) {
	bib := `@book{a, author = {Li, Wei and others}, title = {One}, year = 2020} @book{b, author = {Li, Wei and others}, title = {Two}, year = 2020}`
	s := module{"references.bib": bib, "a.png": "file", "a.ipynb": cellsOf(
		text("---\nauthor: [{name: {given: The, family: Team}}]\nexecute: {warning: false}\n---\n# A"),
		text("\\newcommand{\\N}{\\mathbb N}\n\n::: {.hidden}\nUNSEEN $\\def\\R{\\mathbb R}$\n:::\n\n$\\N \\R$ List<T> at 10\\ kg [see *also* @a, pp. 3--4; @{b}]. @fig-r, @fig-next.\n\n"+
			"::: {#fig-both}\n![Left](a.png){#fig-l}\n\n![Right](a.png){#fig-r}\n\nBoth.\n:::\n\n![Next](a.png){#fig-next}"),
		code("a", object{"output_type": "stream", "name": "stderr", "text": "SECRET"}),
		text("## References"),
	)}.build(t)
	s.reads("a.html", "The Team", "List<T> at 10 kg (see also Li et al., 2020a, pp. 3–4; Li et al., 2020b). Figure 1b, Figure 2.",
		"(a) Left", "(b) Right", "Figure 1 Both.", "Figure 2 Next", "Wei Li et al. (2020a). One")
	s.lacks("SECRET")
	if page := string(s.files["a.html"]); strings.Contains(page, "UNSEEN") || strings.Count(page, ">References<") != 1 {
		t.Error("the page shows a hidden block, or has two headings for its references")
	}
	s.warns()
	module{"a.ipynb": cellsOf(code(`//| fig-cap: "Rate $\alpha$"`))}.fails(t, "use single quotation marks")
}
