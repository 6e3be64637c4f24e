package nb

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/trail"
)

// bookkeepers are the packages whose files bear on no result.
var bookkeepers = []string{"/rml/nb/internal/", "/rml/internal/fingerprint.", "/rml/internal/trail.", "/rml/compare.", "/gonb/"}

// unlisted returns the name of a file that a kept function opened and that its
// key does not cover, or "". The key's own openings must be among those given.
func unlisted(opened []trail.Opening) string {
	covered := map[string]bool{os.DevNull: true}
	for _, o := range opened {
		if strings.Contains(o.Caller, "/rml/nb/internal/key.") {
			covered[o.Path] = true
		}
	}
	for _, o := range opened {
		scratch := strings.HasPrefix(o.Path, filepath.Clean(os.TempDir())+"/")
		if !covered[o.Path] && !scratch && !slices.ContainsFunc(bookkeepers, func(p string) bool { return strings.Contains(o.Caller, p) }) {
			return filepath.Base(o.Path)
		}
	}
	return ""
}
