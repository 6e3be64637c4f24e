// Package bibtex reads a bibliography, and words its entries for a reader.
package bibtex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// An Entry is one work.
type Entry struct {
	Letter string // Follows its year, to tell it from another work of the same authors and year.
	Key    string
	Fields map[string]string // TeX, by the field's name in lower case.
}

// maxValue is the length of the longest field, in bytes.
const maxValue = 1 << 20

var (
	opening = regexp.MustCompile(`^@\s*([a-zA-Z]+)\s*([{(])`)
	word    = regexp.MustCompile(`^[^\s\pZ"#%(),={}]+`)
	blank   = regexp.MustCompile(`^([\s\pZ]|%.*)*`)
)

type parser struct {
	rest    string
	macros  map[string]string
	entries map[string]Entry
}

// Parse returns the entries of a BibTeX file by their keys. Text between entries
// is ignored, as is a line after a per cent sign. An error names the line.
func Parse(text string) (map[string]Entry, error) {
	p := &parser{rest: text, macros: map[string]string{}, entries: map[string]Entry{}}
	for month := range strings.FieldsSeq("jan feb mar apr may jun jul aug sep oct nov dec") {
		p.macros[month] = month
	}
	for p.take(blank); p.rest != ""; p.take(blank) {
		start := len(text) - len(p.rest)
		m := opening.FindStringSubmatch(p.rest)
		if m == nil {
			p.rest = p.rest[1:]
			continue
		}
		p.rest = p.rest[len(m[0]):]
		end := "}"
		if m[2] == "(" {
			end = ")"
		}
		if err := p.entry(strings.ToLower(m[1]), end); err != nil {
			return nil, fmt.Errorf("the entry at line %d: %w", strings.Count(text[:start], "\n")+1, err)
		}
	}
	return p.entries, nil
}

func (p *parser) take(pattern *regexp.Regexp) string {
	found := pattern.FindString(p.rest)
	p.rest = p.rest[len(found):]
	return found
}

// skip passes over the sign, if it comes next.
func (p *parser) skip(sign string) (found bool) {
	p.take(blank)
	p.rest, found = strings.CutPrefix(p.rest, sign)
	p.take(blank)
	return found
}

func (p *parser) entry(kind, end string) error {
	switch kind {
	case "comment", "preamble":
		_, err := p.until(end[0])
		return err
	case "string":
		return p.fields(p.macros, end)
	}
	p.take(blank)
	e := Entry{Key: p.take(word), Fields: map[string]string{}}
	if e.Key == "" || !p.skip(",") {
		return errors.New("it must start with a key and a comma")
	}
	if _, ok := p.entries[e.Key]; ok {
		return fmt.Errorf("an earlier entry has the key %q: give each its own", e.Key)
	}
	p.entries[e.Key] = e
	return p.fields(e.Fields, end)
}

func (p *parser) fields(into map[string]string, end string) error {
	for !p.skip(end) {
		name := strings.ToLower(p.take(word))
		if name == "" || !p.skip("=") {
			return fmt.Errorf("expected NAME = VALUE or a closing %s", end)
		}
		value, err := p.value()
		if err != nil {
			return fmt.Errorf("its %q: %w", name, err)
		}
		into[name] = value
		if !p.skip(",") && p.rest != "" && !strings.HasPrefix(p.rest, end) {
			return fmt.Errorf("a comma or a brace is missing after its %q", name)
		}
	}
	return nil
}

// value reads pieces that are joined by #.
func (p *parser) value() (string, error) {
	var value strings.Builder
	for more := true; more; more = p.skip("#") {
		piece, err := p.piece()
		if err != nil {
			return "", err
		}
		value.WriteString(piece)
		if value.Len() > maxValue {
			return "", fmt.Errorf("it is longer than %d MB", maxValue>>20)
		}
	}
	return strings.Join(strings.Fields(value.String()), " "), nil
}

func (p *parser) piece() (string, error) {
	var found bool
	p.rest, found = strings.CutPrefix(p.rest, "{")
	if found {
		return p.until('}')
	}
	p.rest, found = strings.CutPrefix(p.rest, `"`)
	if found {
		return p.until('"')
	}
	name := p.take(word)
	if value, ok := p.macros[strings.ToLower(name)]; ok {
		return value, nil
	}
	if name == "" {
		return "", errors.New("it has no value")
	}
	return name, nil // A number, or a name that only a style file knows.
}

// until reads up to the first end that lies outside braces.
func (p *parser) until(end byte) (string, error) {
	depth := 0
	for i := 0; i < len(p.rest); i++ {
		switch c := p.rest[i]; {
		case c == end && depth == 0:
			text := p.rest[:i]
			p.rest = p.rest[i+1:]
			return text, nil
		case c == '{':
			depth++
		case c == '}':
			depth--
		case strings.HasPrefix(p.rest[i:], `\"`):
			i++
		}
	}
	return "", fmt.Errorf("a closing %c is missing", end)
}
