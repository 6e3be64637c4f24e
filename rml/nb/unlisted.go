package nb

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/trail"
)

// bookkeepers matches the functions whose files bear on no result.
var bookkeepers = regexp.MustCompile(`/rml/(nb/internal/|internal/(build|cache|source|trail)\.)|/gonb/`)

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
		if !covered[o.Path] && !scratch && !bookkeepers.MatchString(o.Caller) {
			return filepath.Base(o.Path)
		}
	}
	return ""
}
