package render

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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
	c := cache{root: t.TempDir(), limit: cacheLimit}
	must(t, os.Mkdir(c.dir(), 0o700))
	for _, unusable := range [][]byte{nil, fixture[:len(fixture)-9], bytes.Replace(fixture, []byte(`"version": 1`), []byte(`"version": 2`), 1)} {
		must(t, os.WriteFile(c.file("a", nb), unusable, 0o600))
		if c.get("a", nb) != nil {
			t.Errorf("this was used: %s", unusable)
		}
	}

	must(t, os.WriteFile(c.file("a", nb), fixture, 0o600))
	r := c.get("a", nb)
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

	must(t, c.put("b", r))
	must(t, os.Chtimes(c.file("a", nb), time.Time{}, time.Unix(1, 0)))
	c.limit = int64(len(fixture)) * 3 / 2
	must(t, c.put("c", r))
	if c.get("a", nb) != nil || c.get("b", nb) == nil || c.get("c", nb) == nil {
		t.Error("the cache did not drop just the result used longest ago")
	}
}
