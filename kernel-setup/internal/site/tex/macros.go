package tex

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Macros are the commands that a page's formulas have defined so far, by name.
// MathJax has them, and mathjax-go does not.
type Macros map[string]macro

type macro struct {
	arguments int
	body      string
}

// NewMacros returns those that every page starts with: common commands that mathjax-go
// lacks or gets wrong. It rules a binomial, and lets the size of a fraction spread.
func NewMacros() Macros {
	return Macros{
		`\bm`: {1, `\boldsymbol{#1}`}, `\pmb`: {1, `\boldsymbol{#1}`}, `\pmod`: {1, `\quad(\mathrm{mod}\ #1)`},
		`\Bbb`: {1, `\mathbb{#1}`}, `\mathbbm`: {1, `\mathbb{#1}`},
		`\mathds`: {1, `\mathbb{#1}`}, `\emph`: {1, `\textit{#1}`},
		`\nicefrac`: {2, `{#1}/{#2}`}, `\llbracket`: {0, `[\![`}, `\rrbracket`: {0, `]\!]`},
		`\tfrac`: {2, `{\textstyle\frac{#1}{#2}}`}, `\dfrac`: {2, `{\displaystyle\frac{#1}{#2}}`},
		`\binom`: {2, `{{#1}\choose{#2}}`}, `\tbinom`: {2, `{\textstyle\binom{#1}{#2}}`},
		`\dbinom`: {2, `{\displaystyle\binom{#1}{#2}}`},
	}
}

// These limits stop a macro that calls itself.
const (
	maxExpansions = 1000
	maxLength     = 64 << 10
)

var (
	// definition matches the start of a definition, up to its body.
	definition = regexp.MustCompile(`^\s*\\(newcommand|renewcommand|def|DeclareMathOperator)\b(\*?)` +
		`\s*\{?\s*(\\[a-zA-Z]+)\s*\}?\s*(?:\[([0-9])\]|((?:#[1-9])*))\s*`)
	parameter = regexp.MustCompile(`\\.|#[1-9]`)

	startsWithLetter = regexp.MustCompile(`^[a-zA-Z]`)
	endsWithCommand  = regexp.MustCompile(`\\[a-zA-Z]+$`)
)

// Expand takes in the definitions of a formula, and returns it without them or any macro.
func (ms Macros) Expand(f Formula) (Formula, error) {
	var out strings.Builder
	rest, last := f.TeX, ""
	argument := func() string {
		n := argumentLength(rest)
		text := strings.TrimSpace(rest[:n])
		rest = rest[n:]
		if strings.HasPrefix(text, "{") {
			text = strings.TrimSuffix(text[1:], "}")
		}
		return text
	}
	for expansions := 0; rest != ""; {
		if d := definition.FindStringSubmatch(rest); d != nil && strings.HasPrefix(rest[len(d[0]):], "{") {
			rest = rest[len(d[0]):]
			count, _ := strconv.Atoi(d[4]) // It is 0 if there is no number.
			m := macro{count + len(d[5])/2, argument()}
			if d[1] == "DeclareMathOperator" {
				m.body = `\operatorname` + d[2] + "{" + m.body + "}"
			}
			ms[d[3]] = m
			continue
		}
		next := token.FindString(rest) // Even a last space is one.
		rest = rest[len(next):]
		m, ok := ms[strings.TrimSpace(next)]
		if !ok {
			out.WriteString(strings.TrimPrefix(join(last, next), last))
			last = next
			continue
		}
		values := map[string]string{}
		for i := range m.arguments {
			values["#"+strconv.Itoa(i+1)] = argument()
		}
		rest = join(m.fill(values), rest)
		expansions++
		if expansions > maxExpansions || len(rest)+out.Len() > maxLength {
			return f, fmt.Errorf("bad TeX in %s: its macros never end, or are too long", f.Source)
		}
	}
	f.TeX = out.String()
	return f, nil
}

// fill returns the macro's body with the values in the places of #1, #2 and so on.
func (m macro) fill(values map[string]string) string {
	text, at := "", 0
	for _, p := range parameter.FindAllStringIndex(m.body, -1) {
		if value, ok := values[m.body[p[0]:p[1]]]; ok {
			text = join(join(text, m.body[at:p[0]]), value)
			at = p[1]
		}
	}
	return join(text, m.body[at:])
}

// join puts two pieces of TeX together, with a space if a command would run into a letter.
func join(a, b string) string {
	if startsWithLetter.MatchString(b) && endsWithCommand.MatchString(a) {
		return a + " " + b
	}
	return a + b
}
