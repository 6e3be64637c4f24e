package site

import (
	"bytes"
	_ "embed" // For the template and the style sheet.
	"html/template"
	"net/url"
	"path"
	"strings"
)

var (
	//go:embed frame.html
	frameSource string
	//go:embed style.css
	style string

	frameTemplate = template.Must(template.New("frame").Parse(frameSource))
)

// A frame is what surrounds the body of a page, or the index.
type frame struct {
	Title          string
	Style          template.CSS
	Home, Download string
	Body           template.HTML
	Previous, Next *link
	Contents       []section // Only the index has these.
}

type link struct{ Title, URL string }

// A section is a run of pages from one folder.
type section struct {
	Title string
	Pages []link
}

// address returns the URL of a file of the site as seen from the named page.
func address(from, file string) string {
	return (&url.URL{Path: strings.Repeat("../", strings.Count(from, "/")) + file}).String()
}

func pageFile(pages []*Page, i int) ([]byte, error) {
	p := pages[i]
	neighbour := func(j int) *link {
		if j < 0 || j >= len(pages) {
			return nil
		}
		return &link{Title: pages[j].Title, URL: address(p.Name, pages[j].Name+".html")}
	}
	return frame{
		Title:    p.Title,
		Home:     address(p.Name, Index),
		Download: address("", path.Base(p.Name)+".ipynb"),
		Body:     template.HTML(p.body),
		Previous: neighbour(i - 1),
		Next:     neighbour(i + 1),
	}.file()
}

func indexFile(pages []*Page) ([]byte, error) {
	var sections []section
	for _, p := range pages {
		folder, _ := path.Split(p.Name)
		title := strings.NewReplacer("-", " ", "_", " ", "/", " / ").Replace(strings.TrimSuffix(folder, "/"))
		if len(sections) == 0 || sections[len(sections)-1].Title != title {
			sections = append(sections, section{Title: title})
		}
		last := &sections[len(sections)-1]
		last.Pages = append(last.Pages, link{Title: p.Title, URL: address("", p.Name+".html")})
	}
	return frame{Title: "Contents", Home: Index, Contents: sections}.file()
}

func (f frame) file() ([]byte, error) {
	f.Style = template.CSS(style)
	var out bytes.Buffer
	err := frameTemplate.Execute(&out, f)
	return out.Bytes(), err
}
