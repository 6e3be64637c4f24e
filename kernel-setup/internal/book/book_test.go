package book

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFind(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	for _, name := range []string{
		"notebooks/your-data.ipynb", "notebooks/start-here.ipynb", "notebooks/bias-more.ipynb",
		"notebooks/bias/2.ipynb", "notebooks/bias/1.ipynb", "notebooks/paper/paper.go",
		"notebooks/.ipynb_checkpoints/old.ipynb", "notebooks/.~saving.ipynb",
		"notebooks/out/copy.ipynb", "notebooks/out/" + SiteRecord, "mine/deep/x.ipynb",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ paths, want []string }{
		{nil, []string{"bias/1", "bias/2", "bias-more", "start-here", "your-data"}},
		{[]string{"notebooks/bias/2.ipynb", "notebooks/bias"}, []string{"bias/1", "bias/2"}},
		{[]string{"mine"}, []string{"deep/x"}},
		{[]string{"mine/deep/x.ipynb"}, []string{"x"}},
	} {
		chapters, err := Find(root, c.paths)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, chapter := range chapters {
			got = append(got, chapter.Name)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("Find(%q):\n%s", c.paths, diff)
		}
	}
	if _, err := Find(root, []string{"notebooks/paper"}); err == nil {
		t.Error("a folder with no notebooks was accepted")
	}
}
