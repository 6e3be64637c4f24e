package markup

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

var pieces = append(strings.Split("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ a1é\n", ""),
	"http://a.com", "www.a.com", "a@b.com", "<b>", "&amp;", "**", "---", "    ", "1. ", "- ", "[a](b)", `\(`)

// Goldmark is the judge: escaped text must come out as the same text, in no element.
func TestMarkdownStaysText(t *testing.T) {
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	ours := strings.NewReplacer("<span>", "", "</span>", "", "<br>", "\n")
	element := regexp.MustCompile(`(?s)^<p>(.*)</p>\n$|<td>(.*)</td>`)
	fixture.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")
		if strings.TrimSpace(text) == "" {
			return
		}
		escaped := Markdown(text)
		if strings.Contains(escaped, "$") || strings.Contains(escaped, `\(`) {
			t.Fatalf("%q could start a formula", escaped)
		}
		for _, source := range []string{escaped, "| h |\n|---|\n| " + escaped + " |"} {
			var page strings.Builder
			if err := converter.Convert([]byte(source), &page); err != nil {
				t.Fatal(err)
			}
			got := ours.Replace(strings.Join(append(element.FindStringSubmatch(page.String()), "", "")[1:], ""))
			if strings.Contains(got, "<") || strings.TrimSpace(html.UnescapeString(got)) != strings.TrimSpace(text) {
				t.Fatalf("%q became %q", source, &page)
			}
		}
	})
}

func TestLaTeXSetsSymbolsAsFormulas(t *testing.T) {
	if got, want := LaTeX("γ ≤ 2, R², λόγος"), `\ensuremath{\gamma} \ensuremath{\le} 2, R², λόγος`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLaTeX(t *testing.T) {
	got := LaTeX("[a] 5% of $x_1^2$ & \\b{#}\n~<|\x1b")
	want := `{[}a{]} 5\% of \$x\_1\textasciicircum{}2\$ \& \textbackslash{}b\{\#\} \textasciitilde{}\textless{}\textbar{}U+001B`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
