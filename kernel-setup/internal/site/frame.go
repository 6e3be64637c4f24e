package site

import (
	"embed"
	"html/template"
	"net/url"
	"path"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/rml/claim"
)

var (
	//go:embed frame.html claims.html
	templateFiles embed.FS
	//go:embed style.css
	style string
	//go:embed claims.css
	claimsStyle string

	templates = template.Must(template.ParseFS(templateFiles, "*.html"))
)

// draw returns the HTML that the named template makes of data.
func draw[T frame | contents | ledger | claim.Report](name string, data T) (string, error) {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name, data)
	return out.String(), err
}

// A frame is what surrounds the body of a page.
type frame struct {
	Title          string
	Style          template.CSS
	Home, Download string
	Nav            []link
	Body           template.HTML
	Previous, Next *link
}

type link struct{ Title, URL string }

// contents is the body of the index.
type contents struct {
	Sections []section
	Ledger   ledger
}

// A section is a run of pages from one folder.
type section struct {
	Title string
	Pages []*Sheet
}

func sectionsOf(pages []*Sheet) []section {
	var sections []section
	for i, p := range pages {
		if folder := path.Dir(p.Name); i == 0 || folder != path.Dir(pages[i-1].Name) {
			sections = append(sections, section{Title: book.FolderTitle(folder)})
		}
		last := &sections[len(sections)-1]
		last.Pages = append(last.Pages, p)
	}
	return sections
}

// URL returns the address of the page, as seen from the top of the site.
func (p *Sheet) URL() string { return address("", p.Name+".html") }

// address returns the URL of a file of the site as seen from the named page.
func address(from, file string) string {
	return (&url.URL{Path: strings.Repeat("../", strings.Count(from, "/")) + file}).String()
}

func pageFile(pages []*Sheet, i int, l ledger) ([]byte, error) {
	p := pages[i]
	neighbour := func(j int) *link {
		if j < 0 || j >= len(pages) {
			return nil
		}
		return &link{Title: pages[j].Title, URL: address(p.Name, pages[j].Name+".html")}
	}
	nav := []link{{"Contents", address(p.Name, Index)}}
	if len(l.Entries) > 0 {
		nav = append(nav, link{"Claims", address(p.Name, ledgerPage)})
	}
	return frame{
		Title:    p.Title,
		Home:     address(p.Name, Index),
		Download: address("", path.Base(p.Name)+".ipynb"),
		Nav:      nav,
		Body:     template.HTML(p.body),
		Previous: neighbour(i - 1),
		Next:     neighbour(i + 1),
	}.file()
}

func indexFile(pages []*Sheet, l ledger) ([]byte, error) {
	body, err := draw("contents", contents{sectionsOf(pages), l})
	if err != nil {
		return nil, err
	}
	return frame{Title: "Contents", Home: Index, Body: template.HTML(body)}.file()
}

func (f frame) file() ([]byte, error) {
	f.Style = template.CSS(style + claimsStyle)
	page, err := draw("frame.html", f)
	return []byte(page), err
}
