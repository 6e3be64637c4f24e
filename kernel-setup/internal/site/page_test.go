package site

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

type object = map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func prose(source string) object { return object{"cell_type": "markdown", "source": source} }

func pageOf(t *testing.T, c book.Chapter, cells ...object) (*Sheet, error) {
	t.Helper()
	data, err := json.Marshal(object{"nbformat": 4, "cells": cells})
	must(t, err)
	nb, err := notebook.Parse(data)
	must(t, err)
	return NewPage(c, nb)
}

var picture = regexp.MustCompile(`<span class="math( display)?" role="math" aria-label="([^"]*)"><svg.*?</svg></span>`)

// outline is a page's body with each formula shown as ⟦TeX⟧ or ⟦TeX display⟧.
func outline(p *Sheet) string {
	return strings.TrimSpace(picture.ReplaceAllString(p.body, "⟦$2$1⟧"))
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"$a_1 * b_2 * c$ and *this*":             "<p>⟦a_1 * b_2 * c⟧ and <em>this</em></p>",
		"$$\na\n- b\n$$":                         "<p>⟦\na\n- b\n display⟧</p>",
		`\begin{align}a&=b\end{align}`:           `<p>⟦\begin{align}a&amp;=b\end{align} display⟧</p>`,
		`$\text{if $x$}$, $\{y\}$`:               `<p>⟦\text{if $x$}⟧, ⟦\{y\}⟧</p>`,
		"| a |\n|--:|\n| $|x|$ |":                `<td align="right">⟦|x|⟧</td>`,
		"| a |\n|--|\n| b |":                     `<div class="scroll"><table>`,
		"> $$\n> a\n> $$":                        "⟦\na\n display⟧",
		"costs $5\n\nor $6":                      "<p>costs $5</p>\n<p>or $6</p>",
		`\$5 or \\$6 or \\$7`:                    "<p>$5 or $6 or $7</p>",
		"<span>&#36;</span>a<span>&#36;</span>":  "<span>$</span>a<span>$</span>",
		"`$HOME` and ``$`x`` and $y$":            "<code>$HOME</code> and <code>$`x</code> and ⟦y⟧",
		"```\n$a\n```\n$b$":                      "<pre><code>$a\n</code></pre>\n<p>⟦b⟧</p>",
		"    $a$ < b":                            "<pre><code>$a$ &lt; b\n</code></pre>",
		"formula0x $a$":                          "<p>formula0x ⟦a⟧</p>",
		"```go\nvar a = \"<\"\n```":              `<span class="keyword">var</span> a = <span class="string">&#34;&lt;&#34;</span>`,
		"## Two words\n## Two words":             `<h2 id="Two-words">Two words</h2>` + "\n" + `<h2 id="Two-words-2">`,
		"[next](../part/b.ipynb#Two-words)":      `<a href="../part/b.html#Two-words">`,
		"[far](https://example.org/b.ipynb)":     `<a href="https://example.org/b.ipynb">`,
		"![a plot](https://example.org/p.png)":   `<p><a href="https://example.org/p.png">a plot</a></p>`,
		"a<script>b()</script><b onclick=c()>d":  "<p>a<b>d</b></p>",
		"</main></div><style>p{}</style><p>left": "<p>left</p>",
	} {
		p, err := pageOf(t, book.Chapter{}, prose(source))
		must(t, err)
		if got := outline(p); !strings.Contains(got, want) || strings.Contains(got, "</main>") {
			t.Errorf("%q gives\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestMend(t *testing.T) {
	for tex, want := range map[string]string{
		`\bar f_c + \bar x^2 + \bar y `:        `{\bar f}_c +{ \bar x}^2 + \bar y `,
		`\overline{\bar\mu_i}^2`:               `{\overline{{\bar\mu}_i}}^2`,
		`\underbrace{\{a\}^2}_{\text{bias}}+b`: `\underset{{\text{bias}}}{\underbrace{\{a\}^2}}+b`,
		`1,\dots,n+\dots+m`:                    `1,\ldots,n+\cdots+m`,
		`\overbrace a^n`:                       `\overset{n}{\overbrace a}`,
		`\overset{a}{b}_i \barwedge_j`:         `{\overset{a}{b}}_i \barwedge_j`,
	} {
		if got := mend(tex); got != want {
			t.Errorf("mend(%s) = %s, want %s", tex, got, want)
		}
		if _, err := (formula{tex: tex, display: true}).typeset(); err != nil {
			t.Error(err)
		}
	}
}

func TestFaultsNameTheCell(t *testing.T) {
	for source, want := range map[string]string{
		`$\frac{1}{2$`:            `cell 2: bad TeX in $\frac{1}{2$: Missing close brace`,
		`$$\nosuch$$`:             `cell 2: bad TeX in $$\nosuch$$: Undefined control sequence \nosuch`,
		"![](gone.png)":           "cell 2: missing image",
		"![](notes.txt)":          `cell 2: "notes.txt" is not the name of an image`,
		"![](attachment:one.png)": `cell 2: the cell has no attached image "one.png"`,
	} {
		if _, err := pageOf(t, book.Chapter{}, prose("Fine"), prose(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestCodeOutputsAndImages(t *testing.T) {
	var file bytes.Buffer
	must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 800, 600))))
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "my plot.png"), []byte("file"), 0o644))
	display := func(data, metadata object) object {
		return object{"output_type": "display_data", "data": data, "metadata": metadata}
	}
	pasted := prose("Text first.\n\n# The *title* of $k$\n\n![near](my%20plot.png) ![pasted](attachment:a.png)\n\n# Later")
	pasted["attachments"] = object{"a.png": object{"image/png": "AAAA"}}

	p, err := pageOf(t, book.Chapter{Path: filepath.Join(dir, "a.ipynb")},
		object{"cell_type": "code", "source": "%%\nif a < 1 {}", "outputs": []object{
			{"output_type": "stream", "name": "stdout", "text": "10%\r\x1b[1m<b>$x$</b>\r\n"},
			display(object{"image/png": file.Bytes(), "text/plain": `A "curve"`}, object{"image/png": object{"width": 400}}),
			display(object{"text/markdown": "# Not the title", "text/plain": "unused"}, nil),
			display(object{"text/html": "<p>$1 or $2</p><script>unused</script>"}, nil),
		}},
		object{"cell_type": "raw", "source": "unused"}, pasted)
	must(t, err)
	for _, want := range []string{
		"<span class=\"magic\">%%\n</span></span><span class=\"line\"><span class=\"keyword\">if</span> a &lt; <span class=\"number\">1</span> {}",
		"<pre class=\"stdout\">\n&lt;b&gt;$x$&lt;/b&gt;</pre>",
		`<img alt="A &#34;curve&#34;" width="400" height="300" src="data:image/png;base64,iVBOR`,
		"<p>$1 or $2</p>",
		`<img alt="near" src="data:image/png;base64,ZmlsZQ=="/>`,
		`<img alt="pasted" src="data:image/png;base64,AAAA"/>`,
	} {
		if !strings.Contains(p.body, want) {
			t.Errorf("no %s in\n%s", want, outline(p))
		}
	}
	if strings.Contains(p.body, "unused") || p.Title != "The title of k" {
		t.Errorf("title %q, body\n%s", p.Title, outline(p))
	}
}

func TestHighlightKeepsEachLineAndItsDepth(t *testing.T) {
	const code = "%%\nif a {\n\n\tb(`one\n\t\ttwo`) /* c\n*/\n}"
	got := highlight(code)
	if text := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(got, ""); text != code {
		t.Errorf("the text has become %q", text)
	}
	var depths []string
	for _, m := range regexp.MustCompile(`class="line"(?: style="--depth:(\d)")?`).FindAllStringSubmatch(got, -1) {
		depths = append(depths, m[1])
	}
	if strings.Join(depths, ",") != ",,,1,2,," {
		t.Errorf("the lines have depths %q in\n%s", depths, got)
	}
}
