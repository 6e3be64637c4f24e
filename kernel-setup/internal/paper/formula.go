package paper

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/tex"
)

var environment = regexp.MustCompile(`\\(begin|end)\{(?:(align|gather)|equation|multline)\*?\}`)

// simplifyFormula renames a formula, since Pandoc has a meaning of its own for "math". In a
// table, a caption or a heading there is no room to display one, so it is set in the line.
func simplifyFormula(n *html.Node) {
	display := dom.HasClass(n, "display")
	cramped := slices.ContainsFunc(slices.Collect(n.Ancestors()), func(around *html.Node) bool {
		return around.DataAtom == atom.Table || dom.HasClass(around, "caption") || dom.Level(around) > 0
	})
	if display && !cramped {
		dom.SetAttribute(n, "class", "formula display")
		return
	}
	dom.SetAttribute(n, "class", "formula")
	if !display {
		return
	}
	source := tex.Tag.ReplaceAllString(dom.Attribute(n, "aria-label"), `\quad\text{($1)}`)
	source = environment.ReplaceAllStringFunc(source, func(boundary string) string {
		m := environment.FindStringSubmatch(boundary)
		return `\` + m[1] + "{" + cmp.Or(m[2], "gather") + "ed}"
	})
	dom.SetAttribute(n, "aria-label", `\displaystyle `+source)
	for label := range n.ChildNodes() {
		dom.SetAttribute(label, "data-number", "fixed") // References then keep their words.
	}
}

// measures matches how far a formula's picture goes below the line, and its height, in exes.
var measures = regexp.MustCompile(`vertical-align: (-?[0-9.]+)[^>]* height="([0-9.]+)ex"`)

const (
	exInEms = 0.442 // In MathJax's font.
	// rules styles the lines of an array, as the site's style sheet does.
	rules = `<style>[data-line], [data-frame] { fill: none; stroke-width: 70px }</style></svg>`
)

// drawFormulas makes a picture, as the site would, of each formula that the filters have set
// aside because Pandoc cannot convert it for Typst. For formula-1.tex, it writes formula-1.typ.
func (r run) drawFormulas() error {
	for i := 1; ; i++ {
		name := "formula-" + strconv.Itoa(i)
		request, err := r.read(name + ".tex")
		if errors.Is(err, os.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		style, source, _ := strings.Cut(string(request), "\n")
		picture, err := tex.Formula{Source: source, TeX: source, Display: style == "display"}.Typeset()
		if err != nil {
			return err
		}
		m := measures.FindStringSubmatch(picture)
		if m == nil {
			return fmt.Errorf("the formula %s has no size: write it another way", source)
		}
		box := fmt.Sprintf("#box(baseline: -(%s) * %gem, image(%q, height: %s * %[2]gem))",
			m[1], exInEms, name+".svg", m[2])
		if err := r.write(name+".svg", []byte(strings.TrimSuffix(picture, "</svg>")+rules)); err != nil {
			return err
		}
		if err := r.write(name+".typ", []byte(box)); err != nil {
			return err
		}
	}
}
