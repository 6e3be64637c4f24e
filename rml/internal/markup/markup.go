// Package markup escapes text so that Markdown and LaTeX print it as it is.
package markup

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Markdown escapes s for a paragraph or a table cell of GitHub-flavoured
// Markdown with dollar math.
func Markdown(s string) string {
	s = markdown.Replace(Visible(s))
	s = webAddress.ReplaceAllString(s, `$1\.`)
	s = bullet.ReplaceAllString(s, `$1\$2`)
	s = numbered.ReplaceAllString(s, `$1\$2`)
	if rest, ok := strings.CutPrefix(s, "    "); ok {
		s = "&#32;   " + rest // four spaces would open a code block
	}
	return s
}

var (
	// MathJax looks for its delimiters after Markdown has removed the escapes,
	// but never across an element. So dollars and backslashes each get one.
	markdown = strings.NewReplacer(
		"$", "<span>&#36;</span>", `\`, "<span>&#92;</span>", "\n", "<br>",
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", "[", "&#91;", "]", "&#93;",
		"*", `\*`, "_", `\_`, "`", "&#96;", "~", `\~`, "#", `\#`, "@", `\@`, "://", `\://`,
	)
	webAddress = regexp.MustCompile(`(?i)(www)\.`)
	bullet     = regexp.MustCompile(`^( *)([-+] |[-=][-= ]*$|\+$)`)
	numbered   = regexp.MustCompile(`^( *\d+)([.)]( |$))`)
)

// LaTeX escapes s for a cell of a LaTeX table. Letters outside ASCII stay as
// they are, but for the symbols that pdfLaTeX knows only in a formula, such as a lone γ.
func LaTeX(s string) string {
	return symbolic.ReplaceAllStringFunc(latex.Replace(Visible(s)), func(match string) string {
		if formula, ok := symbols[match]; ok {
			return `\ensuremath{` + formula + "}"
		}
		return match
	})
}

var (
	// symbolic matches a Greek word whole, so that it stays a word.
	symbolic = regexp.MustCompile(`\p{Greek}+|[\p{Sm}\p{No}ℓ]`)
	symbols  = map[string]string{
		"α": `\alpha`, "β": `\beta`, "γ": `\gamma`, "δ": `\delta`, "ε": `\epsilon`, "ζ": `\zeta`,
		"η": `\eta`, "θ": `\theta`, "ι": `\iota`, "κ": `\kappa`, "λ": `\lambda`, "μ": `\mu`,
		"ν": `\nu`, "ξ": `\xi`, "π": `\pi`, "ρ": `\rho`, "σ": `\sigma`, "τ": `\tau`,
		"υ": `\upsilon`, "φ": `\phi`, "χ": `\chi`, "ψ": `\psi`, "ω": `\omega`, "Γ": `\Gamma`,
		"Δ": `\Delta`, "Θ": `\Theta`, "Λ": `\Lambda`, "Ξ": `\Xi`, "Π": `\Pi`, "Σ": `\Sigma`,
		"Φ": `\Phi`, "Ψ": `\Psi`, "Ω": `\Omega`, "ℓ": `\ell`, "∞": `\infty`, "≤": `\le`,
		"≥": `\ge`, "≠": `\ne`, "≈": `\approx`, "−": `-`, "₀": `_0`, "₁": `_1`,
		"₂": `_2`,
	}
)

// Brackets and stars are braced because, at the start of a row, they would be
// read as arguments of the \\ before them.
var latex = strings.NewReplacer(
	`\`, `\textbackslash{}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`,
	"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "`", `\textasciigrave{}`,
	"&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`,
	"[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}", "\n", " ",
)

// Visible returns s with line ends as \n, tabs as spaces, and other control
// characters spelt out.
func Visible(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case r == '\n' || r == '\r':
			b.WriteByte('\n')
		case r == '\t':
			b.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			fmt.Fprintf(&b, "%U", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
