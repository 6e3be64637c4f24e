package paper

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/publish"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site/dom"
)

// The kinds of picture that each typesetter takes.
var (
	latexImages = []string{"pdf", "png", "jpeg"}
	typstImages = append([]string{"svg", "gif", "webp"}, latexImages...)
)

// textWidth is that of a page's text, in CSS pixels.
const textWidth = 605

var (
	dataURL = regexp.MustCompile(`^data:[a-z]+/([a-z]+)[^,]*;base64,`)
	size    = regexp.MustCompile(`^(width|height): ([0-9.]+(?:%|px|pt|in|cm|mm|em))$`)
)

// extractImages moves each image of the manuscript to a file in a folder, and returns the files.
func (r run) extractImages(root *html.Node, folder string, usable []string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, n := range slices.Collect(root.Descendants()) {
		if n.DataAtom != atom.Img {
			continue
		}
		kind, content, err := r.convert(dom.Attribute(n, "src"), usable)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dom.Attribute(n, "data-place"), err)
		}
		alt := dom.Attribute(n, "alt")
		if content == nil {
			fmt.Fprintf(r.Log, "Warning: %s: a paper cannot show the image %q, so it has only those words: "+
				"save it as PNG or SVG\n", dom.Attribute(n, "data-place"), alt)
			dom.Replace(n, dom.Text("["+alt+"]"))
			continue
		}
		name := path.Join(folder, publish.NameByContent(stem(n), kind, content))
		files[name] = content
		if err := r.write(name, content); err != nil {
			return nil, err
		}
		n.Attr = append(extent(n), html.Attribute{Key: "src", Val: name}, html.Attribute{Key: "alt", Val: alt})
	}
	return files, nil
}

// convert returns the picture in a data URL as one of the usable kinds, or nil if it cannot be.
func (r run) convert(source string, usable []string) (kind string, content []byte, err error) {
	m := dataURL.FindStringSubmatch(source)
	if m == nil || !slices.Contains(typstImages, m[1]) {
		return "", nil, nil
	}
	content, err = base64.StdEncoding.DecodeString(source[len(m[0]):])
	sniffed, ok := strings.CutPrefix(http.DetectContentType(content), "image/")
	if ok && slices.Contains(typstImages, sniffed) {
		m[1] = sniffed // A browser forgives a file with the wrong name.
	}
	if err != nil || slices.Contains(usable, m[1]) {
		return m[1], content, err
	}
	page := fmt.Sprintf("#set document(date: none)\n"+
		"#set page(width: auto, height: auto, margin: 0pt)\n#image(\"picture.%s\")\n", m[1])
	if err := cmp.Or(r.write("picture."+m[1], content), r.write("picture.typ", []byte(page))); err != nil {
		return "", nil, err
	}
	content, err = r.typst("picture")
	return "pdf", content, err
}

// stem returns the start of the name of an image's file: its figure's label, if it has one.
func stem(image *html.Node) string {
	for n := range image.Ancestors() {
		if id := dom.Attribute(n, "id"); id != "" && dom.HasClass(n, "figure") {
			return strings.ReplaceAll(id, ":", "-")
		}
	}
	return "image"
}

// extent returns the attribute that gives an image its size on the page, if it asks for one.
func extent(image *html.Node) []html.Attribute {
	m := size.FindStringSubmatch(dom.Attribute(image, "style"))
	if m != nil && (m[1] == "height" || !strings.HasSuffix(m[2], "px")) {
		return []html.Attribute{{Key: m[1], Val: m[2]}}
	} else if m != nil {
		dom.SetAttribute(image, "width", strings.TrimSuffix(m[2], "px"))
	}
	pixels, err := strconv.ParseFloat(dom.Attribute(image, "width"), 64)
	if err != nil {
		return nil
	}
	return []html.Attribute{{Key: "width", Val: fmt.Sprintf("%.0f%%", min(100, 100*pixels/textWidth))}}
}
