package slurm_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/slurm"
)

func TestStoredRun(t *testing.T) {
	want := slurm.Plan{Shards: 3, Command: []slurm.Word{"sweep", "caf\xe9 \"1\".csv"}, Own: true, Workdir: "/scratch", Sbatch: []slurm.Word{"--time=30"}, AtOnce: 2}
	fresh := fixture.Must(slurm.Create(t.TempDir(), want, "run.go"))
	for _, dir := range []string{"testdata/v1", fresh.Dir} {
		if diff := cmp.Diff(want, fixture.Must(slurm.Open(dir)).Plan); diff != "" {
			t.Errorf("%s: %s", dir, diff)
		}
	}
	open := func(text string) error {
		if err := os.WriteFile(filepath.Join(fresh.Dir, "run.json"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return fixture.Err(slurm.Open(fresh.Dir))
	}
	fixture.Refusals{"update rml": open(`{"Version": 2, "Shards": "many"}`), "is damaged": open(`{"Version": 1, "Sha`)}.Check(t)
}
