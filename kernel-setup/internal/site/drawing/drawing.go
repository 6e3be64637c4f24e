// Package drawing makes image files of the SVG that stands in HTML. A browser runs
// and fetches nothing for an image, but it wants strict XML, which HTML is not.
package drawing

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// A Drawing is an SVG image.
type Drawing struct {
	File          []byte
	Title         string
	Width, Height float64  // In CSS pixels; 0 if it does not say.
	Blank         bool     // It draws nothing, and may only define shapes for others.
	Warnings      []string // What it cannot show as an image.
}

// FromHTML returns the drawing in a piece of HTML, if that has one svg element and nothing else to show.
func FromHTML(markup string) (d Drawing, ok bool) {
	if !opening.MatchString(markup) {
		return d, false
	}
	box := dom.Element(atom.Div, "")
	err := dom.Fill(box, markup)
	content := unwrap(box)
	if err != nil || len(content) != 1 || content[0].DataAtom != atom.Svg {
		return d, false
	}
	root := content[0]
	d = Drawing{File: encode(root), Title: title(root), Blank: !draws(root, root), Warnings: warnings(root)}
	d.Width, d.Height = size(root)
	return d, true
}

// FromFile is like [FromHTML] for the content of an SVG file, which stays as it is if it is sound.
func FromFile(file []byte) (d Drawing, ok bool) {
	d, ok = FromHTML(string(file))
	if sound(file) {
		d.File, ok = file, true
	}
	return d, ok
}

var opening = regexp.MustCompile(`(?i)<svg\b`)

// sound reports whether a browser would take the file for an SVG image.
func sound(file []byte) bool {
	decoder := xml.NewDecoder(bytes.NewReader(file))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	decoder.Entity = map[string]string{}
	for _, m := range entity.FindAllSubmatch(file, -1) {
		decoder.Entity[string(m[1])] = string(m[2])
	}
	var root xml.Name
	for {
		token, err := decoder.Token()
		if err != nil {
			return errors.Is(err, io.EOF) && root == xml.Name{Space: namespaces["svg"], Local: "svg"}
		}
		if start, ok := token.(xml.StartElement); ok {
			root = cmp.Or(root, start.Name)
		}
	}
}

// entity matches the declaration of one, as Illustrator writes them.
var entity = regexp.MustCompile(`<!ENTITY\s+(\S+)\s+"([^"]*)"`)

var wrappers = []atom.Atom{atom.Div, atom.Span, atom.P, atom.Center, atom.Figure}

// unwrap returns the nodes in a box that show something, without the boxes around them.
func unwrap(box *html.Node) (content []*html.Node) {
	for n := range box.ChildNodes() {
		switch {
		case n.Type == html.ElementNode && slices.Contains(wrappers, n.DataAtom):
			content = append(content, unwrap(n)...)
		case n.Type == html.ElementNode && n.DataAtom != atom.Style,
			n.Type == html.TextNode && strings.TrimSpace(n.Data) != "":
			content = append(content, n)
		}
	}
	return content
}

func attribute(n *html.Node, key string) string { return strings.TrimSpace(dom.Attribute(n, key)) }

func title(root *html.Node) string {
	for n := range root.ChildNodes() {
		if n.Data == "title" && n.FirstChild != nil {
			return strings.Join(strings.Fields(n.FirstChild.Data), " ")
		}
	}
	return attribute(root, "aria-label")
}

// unseen are the elements that draw nothing where they stand.
var unseen = []string{"defs", "desc", "metadata", "script", "style", "symbol", "title"}

// draws reports whether anything within n, which is part of root, can be seen.
func draws(n, root *html.Node) bool {
	for c := range n.ChildNodes() {
		switch {
		case c.Type != html.ElementNode, slices.Contains(unseen, c.Data):
		case c.Data == "g" && !draws(c, root):
		case c.Data == "use" && !defines(root, attribute(c, "href")):
		default:
			return true
		}
	}
	return false
}

func defines(root *html.Node, reference string) bool {
	for n := range root.Descendants() {
		if "#"+attribute(n, "id") == reference {
			return true
		}
	}
	return false
}

func warnings(root *html.Node) (all []string) {
	for n := range root.Descendants() {
		switch source := attribute(n, "href"); {
		case n.Type != html.ElementNode:
		case n.Data == "script":
			all = append(all, "the script of an SVG picture does not run on a page")
		case (n.Data == "image" || n.Data == "use") &&
			!strings.HasPrefix(source, "data:") && !strings.HasPrefix(source, "#"):
			all = append(all,
				"an SVG picture refers to another file, which a page does not fetch: embed it in the picture")
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var (
	length = regexp.MustCompile(`^([\d.]+)\s*([a-z]*)$`)
	pixels = map[string]float64{"": 1, "px": 1, "pt": 96.0 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
)

// mostPixels bounds a side that is taken at its word.
const mostPixels = 1e5

func size(root *html.Node) (width, height float64) {
	side := func(key string) float64 {
		m := length.FindStringSubmatch(attribute(root, key))
		if m == nil {
			return 0
		}
		number, _ := strconv.ParseFloat(m[1], 64) // What is no number is no size.
		return number * pixels[m[2]]
	}
	width, height = side("width"), side("height")
	if min(width, height) < 1 || max(width, height) > mostPixels {
		return 0, 0
	}
	return width, height
}
