package render

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/param"
)

func TestRanges(t *testing.T) {
	var evens []uint64
	for i := range uint64(15) {
		evens = append(evens, 2*i)
	}
	for want, numbers := range map[string][]uint64{
		"": nil, "0–2, 7, 9–10": {0, 1, 2, 7, 9, 10}, "0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22 and 3 more": evens,
	} {
		if got := ranges(numbers); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPathsLeadToTheUsersFile(t *testing.T) {
	dir := resolve(t.TempDir())
	must(t, os.MkdirAll(dir+"/deep/down", 0o755))
	must(t, os.Symlink("deep/down", dir+"/link"))
	t.Chdir(dir + "/link")
	t.Setenv("HOME", dir)
	for path, want := range map[string]string{"../a.csv": "/deep/a.csv", "~/a.csv": "/a.csv", "new/a.csv": "/deep/down/new/a.csv"} {
		if got := meant(path); got != dir+want {
			t.Errorf("%s leads to %s", path, got)
		}
	}
	if got := relative("reports/new", dir+"/a.csv"); got != "../../../../a.csv" {
		t.Errorf("the way back is %s", got)
	}
}

func TestReportsOnTwoFilesStayApart(t *testing.T) {
	name := func() string {
		file := filepath.Join(t.TempDir(), "My survey.csv")
		must(t, os.WriteFile(file, nil, 0o600))
		return ReportName([]string{"notebooks/your-data.ipynb"}, param.Values{"file": file, "label": "../y"})
	}
	if a, b := name(), name(); a == b || !strings.HasPrefix(a, "your-data-My-survey-") || filepath.Base(a) != a {
		t.Errorf("the names are %s and %s", a, b)
	}
}
