package tex

import (
	"regexp"
	"strings"
)

// An Equation is a row of a formula that has a label.
type Equation struct {
	Label, Number string
	Counted       bool // It has no \tag of its author's, so its number was the next one.
}

var (
	label = regexp.MustCompile(`\\label\s*\{([^{}]*)\}`)
	// Tag matches a \tag, and its text.
	Tag = regexp.MustCompile(`\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}`)
	// whole matches a formula that is one of the environments in which LaTeX numbers equations.
	whole = regexp.MustCompile(`(?s)^\s*(\\begin\{(equation|multline|align|alignat|flalign|gather)\*?\})` +
		`(.*)(\\end\{[a-z]+\*?\})\s*$`)
	reference = regexp.MustCompile(`\\(eq)?ref\s*\{([^{}]*)\}`)
)

// Number turns each \label of a formula into a \tag with the next number. A row
// that has a tag keeps it. Outer, unless it is empty, labels the last row.
func (f Formula) Number(outer string, next func() string) (Formula, []Equation) {
	if outer == "" && !label.MatchString(f.TeX) {
		return f, nil
	}
	begin := ""
	rows := []string{f.TeX}
	end := ""
	if m := whole.FindStringSubmatch(f.TeX); m != nil {
		begin = m[1]
		rows = []string{m[3]}
		end = m[4]
		if m[2] != "equation" && m[2] != "multline" {
			rows = splitRows(strings.TrimSuffix(strings.TrimSpace(m[3]), `\\`))
		}
	}
	if outer != "" {
		rows[len(rows)-1] += `\label{` + outer + `}`
	}
	var equations []Equation
	for i, row := range rows {
		labels := label.FindAllStringSubmatch(row, -1)
		if labels == nil {
			continue
		}
		rows[i] = label.ReplaceAllString(row, "")
		var e Equation
		if own := Tag.FindStringSubmatch(row); own != nil {
			e.Number = own[1]
		} else {
			e.Number = next()
			e.Counted = true
			rows[i] += `\tag{` + e.Number + `}`
		}
		for _, m := range labels {
			e.Label = strings.TrimSpace(m[1])
			equations = append(equations, e)
		}
	}
	f.TeX, f.Display = begin+strings.Join(rows, `\\`)+end, true
	return f, equations
}

// Stack makes a displayed formula obey a \\ that is in no environment, as LaTeX and MathJax do not.
func (f Formula) Stack() Formula {
	if f.Display && len(splitRows(f.TeX)) > 1 {
		f.TeX = `\begin{gathered}` + Tag.ReplaceAllString(f.TeX, "") + `\end{gathered}` + Tag.FindString(f.TeX)
	}
	return f
}

// splitRows cuts TeX at each \\ that is in no group or environment.
func splitRows(tex string) (rows []string) {
	start, depth := 0, 0
	for at := 0; at < len(tex); {
		next := token.FindString(tex[at:])
		at += len(next)
		switch strings.TrimSpace(next) {
		case "{", `\begin`:
			depth++
		case "}", `\end`:
			depth--
		case `\\`:
			if depth == 0 {
				rows = append(rows, tex[start:at-len(`\\`)])
				start = at
			}
		}
	}
	return append(rows, tex[start:])
}

// Refers reports whether the formula has a \ref or an \eqref.
func (f Formula) Refers() bool { return reference.MatchString(f.TeX) }

// Refer replaces each \ref and \eqref with the number that its label has.
func (f Formula) Refer(number func(label string) string) Formula {
	f.TeX = reference.ReplaceAllStringFunc(f.TeX, func(match string) string {
		m := reference.FindStringSubmatch(match)
		if m[1] == "" {
			return `\text{` + number(m[2]) + `}`
		}
		return `\text{(` + number(m[2]) + `)}`
	})
	return f
}
