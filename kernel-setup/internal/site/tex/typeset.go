package tex

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	mathjax "github.com/d2lang/mathjax-go"
	"golang.org/x/text/unicode/norm"
)

// texError matches the message in the picture that MathJax draws for bad TeX.
var texError = regexp.MustCompile(`data-mjx-error="([^"]*)"`)

// Typeset returns the formula as an SVG picture.
func (f Formula) Typeset() (string, error) {
	options := mathjax.DefaultOptions()
	options.Display = f.Display
	picture, err := mathjax.RenderWithOptions(mend(enclose(f.TeX)), options)
	if err != nil {
		return "", fmt.Errorf("bad TeX in %s: %w", f.Source, err)
	}
	if m := texError.FindStringSubmatch(picture); m != nil {
		message := html.UnescapeString(m[1])
		if strings.HasPrefix(message, "Undefined control sequence") {
			message += ` (define it first, with \newcommand)`
		} else if !f.Display {
			message += ` (for a plain dollar sign, write \\$)`
		}
		return "", fmt.Errorf("bad TeX in %s: %s", f.Source, message)
	}
	return picture, nil
}

// Characters returns the letters and signs that a typeset formula shows.
func Characters(picture string) string {
	var text strings.Builder
	for _, rest := range strings.Split(picture, ` data-c="`)[1:] {
		code, _, _ := strings.Cut(rest, `"`)
		if r, err := strconv.ParseInt(code, 16, 32); err == nil && (r < 0x2061 || r > 0x2064) { // Those are invisible.
			text.WriteRune(rune(r))
		}
	}
	return norm.NFKC.String(text.String())
}

var (
	// stacked matches the commands that put one thing over or under another.
	stacked = regexp.MustCompile(`^\\(bar|stackrel|(over|under)(line|brace|set|leftarrow|rightarrow))$`)
	// operator matches the signs before which dots are centred.
	operator = regexp.MustCompile(`^\s*([-+=<>]|\\(times|cdot|le|leq|ge|geq)\b)`)
	// verbal matches the commands whose argument is words.
	verbal = regexp.MustCompile(`^\\(text[a-z]{0,2}|[hm]box|tag)$`)
	digit  = regexp.MustCompile(`^\s*[0-9]`)
	// token matches the next command or character of TeX.
	token = regexp.MustCompile(`^(?s)\s*(\\[a-zA-Z]+|\\.|.)`)
)

// mend rewrites common TeX that MathJax reads and mathjax-go does not. The port
// lacks \dots. It also takes a stack for a script, so without more braces it
// refuses \underbrace{a}_b and sets the index of \bar x_i under the x. And it
// reads a comma or a stop as part of a number, which sets that of x_1, in the index.
// It leaves no space after a bare fraction, and prints the dollar signs and backslashes in a \text.
func mend(tex string) string {
	var out strings.Builder
	argument := func() string {
		n := argumentLength(tex)
		text := mend(tex[:n])
		tex = tex[n:]
		return text
	}
	for {
		command := token.FindString(tex)
		if command == "" {
			return out.String() + tex
		}
		tex = tex[len(command):]
		name := strings.TrimSpace(command)
		switch {
		case name == `\dots` && operator.MatchString(tex):
			command = `\cdots`
		case name == `\dots`:
			command = `\ldots`
		case name == ",":
			command = " , "
		case (name == "_" || name == "^") && digit.MatchString(tex):
			index := digit.FindString(tex)
			command, tex = command+"{"+index+"}", tex[len(index):]
		case verbal.MatchString(name):
			n := argumentLength(tex)
			command += mendWords(name, tex[:n])
			tex = tex[n:]
		case name == `\frac`:
			command = "{" + command + argument() + argument() + "}"
		}
		if !stacked.MatchString(name) {
			out.WriteString(command)
			continue
		}
		stack := command + argument()
		if strings.HasSuffix(name, "set") || name == `\stackrel` {
			stack += argument()
		}
		next := token.FindString(tex)
		switch script := strings.TrimSpace(next); {
		case name == `\underbrace` && script == "_", name == `\overbrace` && script == "^":
			tex = tex[len(next):]
			stack = strings.Replace(name, "brace", "set", 1) + "{" + argument() + "}{" + stack + "}"
		case script == "_", script == "^", script == "'":
			stack = "{" + stack + "}"
		}
		out.WriteString(stack)
	}
}

var inlineFormula = regexp.MustCompile(`\\.|\$[^$]+\$`)

// mendWords ends a command's words before each formula in them, and starts them again after it.
func mendWords(command, words string) string {
	if command == `\tag` {
		return words
	}
	return inlineFormula.ReplaceAllStringFunc(words, func(match string) string {
		if slices.Contains([]string{`\%`, `\&`, `\_`, `\#`}, match) {
			return match[1:]
		} else if match[0] != '$' {
			return match
		}
		return "}{" + mend(match[1:len(match)-1]) + "}" + command + "{"
	})
}

var boundary = regexp.MustCompile(`\\(begin|end)\{[a-zA-Z]+\*?\}`)

// enclose puts braces round a matrix or the like that lies within another
// environment, which would otherwise take its rows and columns for its own.
func enclose(tex string) string {
	depth := 0
	return boundary.ReplaceAllStringFunc(tex, func(b string) string {
		if strings.HasPrefix(b, `\begin`) {
			depth++
			if depth > 1 {
				return "{" + b
			}
			return b
		}
		depth--
		if depth > 0 {
			return b + "}"
		}
		return b
	})
}

// argumentLength returns the length of the token or group in braces that starts tex.
func argumentLength(tex string) int {
	for n, depth := 0, 0; ; {
		t := token.FindString(tex[n:])
		n += len(t)
		switch strings.TrimSpace(t) {
		case "{":
			depth++
		case "}":
			depth--
		}
		if depth <= 0 || t == "" {
			return n
		}
	}
}
