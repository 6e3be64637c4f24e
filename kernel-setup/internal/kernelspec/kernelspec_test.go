package kernelspec

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

func TestStoredSpec(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	data := t.TempDir()
	path := Path(data, notebook.KernelName)
	must(Write(data, "/opt/book", []string{"/opt/kernel"}))
	fresh, err := Read(data, notebook.KernelName)
	must(err)

	stored, err := os.ReadFile("testdata/kernel-v1.json")
	must(err)
	must(os.WriteFile(path, stored, 0o644))
	old, err := Read(data, notebook.KernelName)
	must(err)
	if diff := cmp.Diff(fresh, old); diff != "" {
		t.Error(diff)
	}

	must(os.WriteFile(path, []byte(strings.Replace(string(stored), `"version": 1`, `"version": 2`, 1)), 0o644))
	if err := Write(data, "/opt/book", nil); err == nil || !strings.Contains(err.Error(), "newer kernel-setup") {
		t.Errorf("replacing a newer specification gave the error %v", err)
	}
}
