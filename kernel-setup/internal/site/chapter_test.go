package site

import (
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

func TestFaultsNameTheCell(t *testing.T) {
	slider := func(data string) object {
		return code("a", display(object{"text/html": `<script type="application/json" class="rml-slider">` + data + "</script>"}))
	}
	for want, cell := range map[string]object{
		`cell 2: bad TeX in $\frac{1}{2$: Missing close brace`:               text(`$\frac{1}{2$`),
		`cell 2: bad TeX in $$\nosuch$$: Undefined control sequence \nosuch`: text(`$$\nosuch$$`),
		`cell 2: bad TeX in $\no$`:                                           text(`Figure: With no figure yet, $\no$.`),
		"cell 2: missing image":                                              text("![](gone.png)"),
		`cell 2: "notes.txt" is not the name of an image`:                    text("![](notes.txt)"),
		`cell 2: the cell has no attached image "one.png"`:                   text("![](attachment:one.png)"),
		`cell 2: "tags" has the wrong form`:                                  text("").with("metadata", object{"tags": "remove-cell"}),
		"cell 2: in its output: the image/png image is damaged":              code("a", display(object{png: "AAAA"})),
		"cell 2: in its output: the slider has version 2":                    slider(`{"version":2,"frames":1}`),
		"cell 2: in its output: the slider is damaged":                       slider(`{"version":1,"start":1,"frames":[{}]}`),
	} {
		m := module{"a.ipynb": cellsOf(text("Gone").tagged("remove-cell"), cell)}
		_, pages := m.load(t)
		if err := Check(pages[0]); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		m.fails(t, "notebooks/a.ipynb: "+want)
	}
}

func TestMacrosLastForOnePage(t *testing.T) {
	m := module{"a.ipynb": cellsOf(text(`$\def\R{\mathbb R}$`), text(`$\R$`))}
	m.build(t).holds("a.html", `aria-label="\mathbb R"`)
	m["b.ipynb"] = cellsOf(text(`$\R$`))
	m.fails(t, "b.ipynb: cell 1: bad TeX")
}

func TestCodeOutputsAndImages(t *testing.T) {
	s := module{"my plot.png": "file", "a.ipynb": cellsOf(
		code("%%\nif a < 1 {}",
			stdout("10%\r\x1b[1m<b>$x$</b>\r\n"),
			plot(`A "curve"`).with("metadata", object{png: object{"width": 400}}),
			display(object{"text/markdown": "# Not the title, @nor [[claim:this]]", "text/plain": "unwanted"}),
			display(object{"text/html": "<p>$1 or $2</p><script>unwanted</script>"}),
		).with("id", "c1").tagged("fold-input"),
		object{"cell_type": "raw", "source": "unwanted"},
		text("Text first.\n\n# The *title* of $k$\n\n![near](my%20plot.png) ![pasted](attachment:a.png)\n\n## It's: 1\n## It's: 1").
			with("attachments", object{"a.png": object{png: "AAAA"}}),
	)}.build(t)
	s.holds("a.html", "<title>The title of k ·", "The <em>title</em> of <span", `id="cell-c1"`, `<details class="code">`, `<span class="keyword">if</span> a &lt;`,
		"<pre class=\"stdout\">\n&lt;b&gt;$x$&lt;/b&gt;</pre>",
		`class="plate plot"`, `<img alt="A &#34;curve&#34;" width="400" height="300" src="assets/images/`, ">Figure 1<",
		"@nor [[claim:this]]", "<p>$1 or $2</p>", `<img src="assets/images/`, `alt="near"`, `<img src="assets/images/`, `alt="pasted"`,
		`<h2 id="It&#39;s:-1">`, `<h2 id="It&#39;s:-1-2">`)
	if strings.Contains(string(s.files["a.html"]), "unwanted") {
		t.Error("the page shows what it should leave out")
	}
}

func TestASolutionFoldsCodeAndOutputs(t *testing.T) {
	s := module{"b.ipynb": cellsOf(text("# B"), code("working", stdout("answer")).with("id", "c").tagged("solution"))}.build(t)
	blocks := dom.Blocks(s.element("b.html", "cell-c"))
	if len(blocks) != 1 || blocks[0].Data != "details" || len(blocks[0].Attr) != 1 {
		t.Fatalf("the cell is not one closed fold: %v", blocks)
	}
	if words := dom.Words(blocks[0]); !strings.Contains(words, "working") || !strings.Contains(words, "answer") {
		t.Errorf("the fold holds %q", words)
	}
}

func TestTagsRemoveFromEverywhere(t *testing.T) {
	for _, tags := range [][3]string{
		{"remove-cell", "remove-input", "remove-output"}, {"hide_cell", "hide-code", "Hide-Output"}, {"hide-cell", "hide_input", "remove_outputs"},
	} {
		b, pages := module{"a.ipynb": cellsOf(
			text("# SECRET").tagged(tags[0]), text("SECRET").tagged(tags[1]),
			code("SECRET", stdout("SECRET"), showing(report("SECRET", "holds"))).tagged("other", tags[0]),
			code("SECRET", stdout("kept-output"), plot("")).tagged(tags[1]), text("Figure: kept-caption"),
			code("keptCode", stdout("SECRET"), plot("SECRET")).tagged(tags[2]), text("Figure: SECRET {#fig-a}\n\nkept-prose"),
		)}.load(t)
		before, err := pages[0].Notebook.Bytes()
		must(t, err)
		s := build(t, b, pages...)
		for _, file := range []string{"a.html", "a.ipynb", indexFile} {
			for _, kept := range []string{"kept-output", "kept-caption", "keptCode", "kept-prose"} {
				s.holds(file, kept)
			}
		}
		if after, _ := pages[0].Notebook.Bytes(); !slices.Equal(before, after) {
			t.Error("the author's notebook was changed")
		}

		// The site can be made again from its downloads.
		again := pages[0]
		again.Notebook, err = notebook.Parse(s.files["a.ipynb"])
		must(t, err)
		if !maps.EqualFunc(s.files, build(t, b, again).files, slices.Equal) {
			t.Error("the download gives another site")
		}

		s.files["single.html"], err = Single(b, pages[0], io.Discard)
		must(t, err)
		s.holds("single.html", "kept-output")
		s.lacks("SECRET")
		if !slices.Contains(s.attributes("single.html", "href"), "data:application/x-ipynb+json;base64,"+base64.StdEncoding.EncodeToString(s.files["a.ipynb"])) {
			t.Error("the single file has another download")
		}
	}
}

func TestFiguresAndSliders(t *testing.T) {
	fixture, err := os.ReadFile("testdata/slider-v1.html")
	must(t, err)
	m := module{
		"a.ipynb": cellsOf(text("See @fig-b and [@fig-s].")),
		"b.ipynb": cellsOf(
			code("a", plot("one"), stdout("between"), plot("two"), plot("three")),
			text("Figure: The *first*.\n\nFigure: The second,\nof $x$. {#fig-b}\n\nAfterwards."),
			code("b", display(object{"text/html": string(fixture), png: blank(8)})), text("Figure: It slides. {#fig-s}")),
	}
	s := m.build(t)
	s.holds("a.html", `See <span><a href="b.html#fig-b">Figure`+"\u00a0"+`2.2</a>`, `(<a href="b.html#fig-s">Figure`+"\u00a0"+`2.4</a>)`)
	s.holds("b.html", `alt="one"`, "Figure 2.1</a> The <em>first</em>.</figcaption>", "between", `<figure id="fig-b">`, "The second,", "<svg",
		`alt="three"`, "Figure 2.3</a></figcaption>", "<p>Afterwards.</p>",
		`data-value="&lt;1" hidden>`, `alt="low"`, `data-value="2">`, `alt="high"`, "γ = <output>2</output>", `max="1" value="1"`, "It slides.")
	if page := string(s.files["b.html"]); strings.Contains(page, "{#") || strings.Contains(page, "for JupyterLab") {
		t.Error("the page shows a label, or the slider's own HTML")
	}

	m["a.ipynb"] = cellsOf(code("a", plot("")), text("Figure: A. {#fig-b}"))
	m.fails(t, "notebooks/b.ipynb: cell 2: the label fig-b is also in notebooks/a.ipynb, cell 2")
	m["a.ipynb"] = cellsOf(code("a", plot("")), text("Figure: A.\n\nFigure: B. {#fig-new}\n\nSee @fig-new and [[claim:new]]."))
	m.fails(t, "notebooks/a.ipynb: cell 2: it has more captions (2) than the cell before it has figures (1)")

	// The next run may draw the missing figure.
	b, pages := m.load(t)
	pages[0].Stale = true
	build(t, b, pages...).holds("a.html", `class="stale"`, "<p>Figure: B.</p>", "the figure “new”")
}

func TestRepeatedFigure(t *testing.T) {
	m := module{
		"index.md":     "[[figure:fig-a]]",
		"part/a.ipynb": cellsOf(code("a", plot("<one>")), text("Figure: A. {#fig-a}")),
		"b.ipynb":      cellsOf(text("Before [[figure:fig-a]] after.")),
	}
	m.build(t).holds(Index, `<a class="repeat" href="part/a.html#fig-a"><img alt="&lt;one&gt;" width="800" height="600" src="assets/images/`)

	b, pages := m.load(t)
	build(t, b, pages[0]).holds("b.html", "Before <span></span> after.")

	m["index.md"] = "[[figure:fig-b]]"
	m.fails(t, "notebooks/index.md: no caption has the label {#fig-b}")
}
