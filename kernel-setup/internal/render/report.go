package render

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/param"
)

var separators = regexp.MustCompile(`[^\pL\pN]+`)

// ReportName names the folder for a run of the given notebooks with the given
// values, as in your-data-survey-3fa9c1. The same command gets the same name,
// and one on another file gets another.
func ReportName(paths []string, values param.Values) string {
	var words []string
	h := sha256.New()
	add := func(path string) {
		name := filepath.Base(path)
		words = append(words, strings.TrimSuffix(name, filepath.Ext(name)))
		fmt.Fprintf(h, "%q", absolute(path))
	}
	for _, path := range paths {
		add(path)
	}
	if words == nil {
		words = []string{"book"}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprint(h, name)
		if info, err := os.Stat(absolute(values[name])); err == nil && !info.IsDir() {
			add(values[name])
		} else {
			fmt.Fprintf(h, "%q", values[name])
		}
	}
	stem := separators.ReplaceAllString(strings.Join(words, "-"), "-")
	return strings.TrimPrefix(fmt.Sprintf("%.50s-%.3x", strings.Trim(stem, "-"), h.Sum(nil)), "-")
}
