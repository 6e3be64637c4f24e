package site

import (
	"fmt"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// Index is the file name of a site's first page.
const Index = "index.html"

// reserved has the pages that no notebook may take.
var reserved = map[string]string{Index: "index", ledgerPage: "ledger of claims"}

// CheckNames says, before any work is done, whether each chapter can have a
// page of its own.
func CheckNames(_ *book.Book, chapters []book.Chapter) error {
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
