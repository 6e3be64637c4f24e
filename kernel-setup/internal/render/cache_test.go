package render

import (
	"bytes"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/internal/cache"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCache(t *testing.T) {
	fixture, err := os.ReadFile("testdata/v1.run")
	must(t, err)
	nb := &notebook.Notebook{Cells: []*notebook.Cell{{Type: notebook.Code, Source: "%%\nprintln(1)"}}}
	folder := cache.At(t.TempDir())
	current := bytes.Replace(fixture, []byte(`"version": 1`), []byte(`"version": 2`), 1)
	for _, unusable := range [][]byte{nil, current[:len(current)-9], fixture} {
		must(t, folder.Put(keyOf("a", nb), unusable))
		if getResult(folder, "a", nb) != nil {
			t.Errorf("this was used: %s", unusable)
		}
	}

	must(t, folder.Put(keyOf("a", nb), current))
	r := getResult(folder, "a", nb)
	if r == nil || r.nb.Cells[0].Outputs[0].Text != "1\n" || len(r.Inputs.Files) != 1 {
		t.Fatalf("the fixture reads as %+v", r)
	}
	want := []site.Fact{
		{Name: "Versions", Value: "Go 1.26.0"}, {Name: "Seeds", Value: "0–4"},
		{Name: "Data", Value: "wine (SHA-256 32c4feed9968)"}, {Name: "Parameters", Value: "seed = 1"},
	}
	if diff := cmp.Diff(want, facts(r.Origin)) + cmp.Diff(want, facts(r.nb.Origin())); diff != "" {
		t.Error(diff)
	}

	must(t, putResult(folder, "b", r))
	if getResult(folder, "b", nb) == nil || getResult(folder, "c", nb) != nil {
		t.Error("a result is not found by its notebook's path")
	}
}
