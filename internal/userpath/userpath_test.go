package userpath

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestFind(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"go.mod": {}, "data/a.csv": {}, "both.csv": {}, "top.csv": {}, "notebooks/deep/both.csv": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "notebooks", "deep"))
	t.Setenv("HOME", "/home/you")
	for path, want := range map[string]string{
		"":             "",
		"~/a b.csv":    "/home/you/a b.csv",
		"~a.csv":       "~a.csv",
		"/data/a.csv":  "/data/a.csv",
		"../a.csv":     "../a.csv",
		"both.csv":     "both.csv",
		"top.csv":      root + "/top.csv",
		"data/a.csv":   root + "/data/a.csv",
		"new.csv":      "new.csv",
		"data/new.csv": root + "/data/new.csv",
		"none/new.csv": "none/new.csv",
	} {
		if got := Find(path); got != want {
			t.Errorf("%q leads to %q, want %q", path, got, want)
		}
	}
}
