package prose

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// attributes are Pandoc's {#id .class key="value"}.
type attributes struct {
	id      string
	classes []string
	values  map[string]string
	html    bool // They were written as <a id="…"></a>, which JupyterLab and GitHub hide.
}

const oneAttribute = `#([^\s{}]+)|\.([\pL][^\s{}]*)|([a-z][\w-]*)=(?:"([^"]*)"|'([^']*)'|([^\s{}"']+))|-`

var (
	attributePattern = regexp.MustCompile(oneAttribute)
	braces           = regexp.MustCompile(`^\{\s*(?:(?:` + oneAttribute + `)\s*)+\}`)
	emptyAnchor      = regexp.MustCompile(`^<a (?:id|name)="([^\s"]+)"> ?</a>`)
)

// attributesAt reads the attributes that start s, and returns their length, or 0.
func attributesAt(s string) (a attributes, length int) {
	if m := emptyAnchor.FindStringSubmatch(s); m != nil && KindOf(m[1]) != "" {
		return attributes{id: m[1], html: true}, len(m[0])
	}
	source := braces.FindString(s)
	a.values = map[string]string{}
	for _, m := range attributePattern.FindAllStringSubmatch(source, -1) {
		switch {
		case m[1] != "":
			a.id = m[1]
		case m[3] != "":
			a.values[m[3]] = cmp.Or(m[4], m[5], m[6])
		default:
			a.classes = append(a.classes, cmp.Or(m[2], "unnumbered"))
		}
	}
	return a, len(source)
}

// leadingAttributes takes the attributes that start a node of text, which may be nil, out of it.
func (p parser) leadingAttributes(n *html.Node) attributes {
	if n == nil {
		return attributes{}
	}
	before, first, after, _ := p.lifted.cut(n.Data)
	if first.kind != attributeList || strings.TrimSpace(before) != "" {
		return attributes{}
	}
	n.Data = after
	return first.attributes
}

// finalAttributes takes the attributes that end an element out of it.
func (p parser) finalAttributes(n *html.Node) attributes {
	if n.LastChild == nil {
		return attributes{}
	}
	words := n.LastChild.Data
	at := max(0, strings.LastIndex(words, p.lifted.word))
	if _, last, after, _ := p.lifted.cut(words[at:]); last.kind == attributeList && strings.TrimSpace(after) == "" {
		n.LastChild.Data = strings.TrimRight(words[:at], " \n")
		return last.attributes
	}
	return attributes{}
}

// take returns a value, and removes it.
func (a *attributes) take(key string) string {
	value := a.values[key]
	delete(a.values, key)
	return value
}

// takeClass reports whether there is such a class, and removes it.
func (a *attributes) takeClass(class string) bool {
	found := slices.Contains(a.classes, class)
	a.classes = slices.DeleteFunc(a.classes, func(c string) bool { return c == class })
	return found
}

// warnOfRest warns of the classes and values that nothing has taken.
func (p parser) warnOfRest(a attributes) {
	rest := slices.Sorted(maps.Keys(a.values))
	for _, class := range a.classes {
		rest = append(rest, "."+class)
	}
	if len(rest) > 0 {
		p.warn("these attributes have no effect: %s", strings.Join(rest, ", "))
	}
}

var finalLabel = regexp.MustCompile(`(\{#[^{}]*\}|<a (id|name)="[^"]*"> ?</a>)\s*$`)

// CutLabel returns a caption without the label that ends it, and that label, if it has one.
func CutLabel(caption string) (words, label string) {
	source := finalLabel.FindString(caption)
	if a, n := attributesAt(source); n > 0 {
		return strings.TrimSpace(strings.TrimSuffix(caption, source)), a.id
	}
	return strings.TrimSpace(caption), ""
}
