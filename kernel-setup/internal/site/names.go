package site

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// Index is the file name of a site's first page.
const Index = "index.html"

// The site's other files and folders.
const (
	ledgerPage   = "claims.html"
	ledgerData   = "claims.json"
	mapPage      = "map.html"
	styleFile    = "assets/site.css"
	scriptFile   = "assets/site.js"
	searchFile   = "assets/search.js"
	indexFile    = "assets/search-index.js"
	imageFolder  = "assets/images"
	sourceFolder = "source" // The files that pages link to.
)

// CheckNames says, before any work is done, whether each chapter can have a
// page of its own.
func CheckNames(b *book.Book, chapters []book.Chapter) error {
	reserved := map[string]string{Index: "index", ledgerPage: "ledger of claims"}
	if len(b.Papers) > 0 {
		reserved[mapPage] = "map"
	}
	owners := map[string]book.Chapter{}
	for _, c := range chapters {
		name := strings.ToLower(c.Name) // Some file systems ignore case.
		if what, ok := reserved[name+".html"]; ok {
			return fmt.Errorf("%s would take the place of the site's %s: rename it", c, what)
		}
		if other, ok := owners[name]; ok {
			return fmt.Errorf("%s and %s would share the page %s.html: rename one", other, c, c.Name)
		}
		owners[name] = c
	}
	return nil
}

// address returns the URL of a place in one file of the site, as seen from another.
func address(from, file, anchor string) string {
	u := url.URL{Fragment: anchor}
	switch {
	case from == file && anchor != "":
	case path.Dir(from) == path.Dir(file):
		u.Path = path.Base(file)
	default:
		u.Path = strings.Repeat("../", strings.Count(from, "/")) + file
	}
	return strings.ReplaceAll(u.String(), ":", "%3A") // A template would take what precedes a colon for a scheme.
}
