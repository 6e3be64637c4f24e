package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// These tests compile no copy of the library. .ci/installed does.

// at returns the project with another working folder, which it makes.
func (p *project) at(dir string) *project {
	q := *p
	q.root = filepath.Clean(p.path(dir))
	must(p.T, os.MkdirAll(q.root, 0o755))
	return &q
}

func TestInit(t *testing.T) {
	p := newProject(t).at("../Ann's folder")
	p.run("init study", 0, `/Ann'\''s folder/study'`, "go tool kernel-setup lab")
	p.run("init study", 1, "is a workspace already")
	p.run("update", 1, "is not a workspace")
	p.run("update study", 0, "has this program's library")

	for _, dir := range []string{"study/method", "study/" + workspace.Pinned + "/rml"} {
		p.at(dir).run("check", 0, "first-experiment.ipynb: ok")
		p.at(dir).run("doctor", 0, "ok       pinned copy", "1 in "+p.path("study/notebooks"), "`go tool kernel-setup install`")
	}
	p = p.at("study")
	p.run("render notebooks/your-data.ipynb --no-execute", 0, "uses the book in "+workspace.Pinned, "site/your-data.html")
	p.run("render your-data.ipynb --in-place", 1, "cannot change the pinned library")
	p.write(workspace.Pinned+"/rml/doc.go", "package rml\n")
	p.run("doctor", 0, "with your edits to rml/doc.go")
	p.run("update", 1, "would be lost, in rml/doc.go")
	must(t, os.RemoveAll(p.path("third_party")))
	p.run("doctor", 1, "BROKEN   pinned copy")
	p.run("render", 1, "the library has gone")
	p.run("update", 0, "Pinned the library")
	p.write("notebooks/book.toml", "title = ")
	p.run("doctor", 1, "BROKEN   notebooks", "book.toml")
}

func TestOutsideAnyModule(t *testing.T) {
	p := newProject(t).at("../empty")
	p.run("doctor", 0, "the built-in one", "`kernel-setup install`")
	p.run("render --in-place", 1, "init DIR --book")
	p.run("render start-here.ipynb --in-place", 1, "book built into kernel-setup", "init DIR --book")
	p.run("check nosuch.ipynb", 1, "there is no notebook or folder nosuch.ipynb")
	if left, err := os.ReadDir(p.root); err != nil || len(left) > 0 {
		t.Errorf("the folder has %v, %v", left, err)
	}

	p.env = []string{"PATH="} // These need no Go.
	if a, b := p.run("version", 0, "kernel-setup ", "(sources "), p.run("--version", 0); a != b {
		t.Errorf("version prints %q, and --version %q", a, b)
	}
	p.run("init . --book", 0)
	p.contains(p.read("notebooks/start-here.ipynb"), `"image/png"`)
}

func TestSourcesAreComplete(t *testing.T) {
	list := exec.CommandContext(t.Context(), "git", "ls-files", "-z", "data", "notebooks", "internal", "rml", "kernel-setup")
	list.Dir = ".."
	tracked, err := list.Output()
	if err != nil {
		t.Skip("this is not a git checkout:", err)
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(tracked), "\x00"), "\x00") {
		forTests := strings.HasSuffix(name, "_test.go") || slices.Contains(strings.Split(name, "/"), "testdata")
		if _, err := fs.Stat(robustml.Sources, name); err != nil && !forTests && path.Base(name)[0] != '.' {
			t.Errorf("an installed kernel-setup would lack %s: add it to embed.go", name)
		}
	}
}
