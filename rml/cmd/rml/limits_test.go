package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// manyClasses writes a table with the label y, and returns its path.
func manyClasses(t *testing.T, rows, classes int) string {
	var text strings.Builder
	text.WriteString("x,y\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d.5,c%d\n", i*7919%rows, i%classes)
	}
	path := filepath.Join(t.TempDir(), "classes.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWorkThatCannotFitInMemoryIsRefused(t *testing.T) {
	large := manyClasses(t, 30_000, 1000)
	fixture.CapMemory(t, 100e6)
	for advice, arguments := range map[string][]string{
		"audit the table in parts": {"audit", large, "--label", "y"},
		"use fewer rows or steps":  {"sweep", large, "--label", "y"},
		"use a sample of the rows": {"compare", large, "--label", "y", "--rows", "0"},
		"fewer splits":             {"compare", wine, "--label", "label", "--splits", "60000"},
	} {
		o := rmlRun(t, "", arguments...)
		if o.status != failed || o.stdout != "" {
			t.Errorf("rml %q gave %+v, want status 1 and no result", arguments, o)
		}
		contains(t, o.stderr, "of memory is needed, and the test leaves", advice)
	}
}

func TestInputJustPastALimitIsRefused(t *testing.T) {
	refuse(t, "1001 classes, over the limit of 1000", "audit", manyClasses(t, 4004, 1001), "--label", "y")
	refuse(t, "33555 rows times 1000 classes is over the limit", "audit", manyClasses(t, 33_555, 1000), "--label", "y")
	for words, arguments := range map[string][]string{
		"limit of 1000 steps":    {"sweep", "--model", "ridge", "--ladder", "1:1001"},
		"use at most 2147483647": {"sweep", "--replicates", "2147483648"},
		"use 1 to 100000":        {"sweep", "--shard", "0/100001"},
		"limit of 10000000 fits": {"compare", "--splits", "65535", "--noise", "0,0.1,0.2,0.3,0.4"},
	} {
		refuse(t, words, append(arguments, wine, "--label", "label")...)
	}
}
