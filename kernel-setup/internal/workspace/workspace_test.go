package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/mod/modfile"
)

const chapter = `{"cells": [{"cell_type": "code", "source": "1", "execution_count": 1,
"outputs": [{"output_type": "stream", "name": "stdout", "text": "STORED"}]}], "nbformat": 4}`

// source returns a small library, with some pairs of names and contents added.
func source(release string, pairs ...string) Source {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(append([]string{
		"go.mod", "module " + Module + "\ngo 1.26.0\nrequire (\na.org/a v1.2.0\nb.org/b v1.2.0\n)\n",
		"go.sum", "a.org/a v1.2.0 h1:a\n",
		"kernel-setup/main.go", "package main",
		"rml/rml.go", "abc",
		"rml/deep/er/dot_amd64.s", "TEXT",
		"rml/rml_test.go", "", "rml/testdata/big", "", "rml/rml.test", "", "rml/cpu.prof", "",
		"notebooks/start-here.ipynb", chapter,
		"notebooks/book.toml", "version = 1\ntitle = \"The book\"\nsubtitle = \"Kept\"\n",
		"notebooks/paper/doc.go", "package paper",
	}, pairs...), 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return Source{Files: files, Release: release}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, tree{name: []byte(content)}.write(t.Context(), dir, 0o644))
}

// snapshot returns all that is in a folder. A folder within has no content.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(content)
		return err
	}))
	return all
}

func create(t *testing.T, src Source, opt Options) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new", "noisy_labels 2")
	_, err := Create(t.Context(), dir, src, opt)
	must(t, err)
	return dir
}

func TestCreate(t *testing.T) {
	dir := create(t, source("v0.3.0"), Options{})
	files := snapshot(t, dir)
	for name, want := range map[string]string{
		"go.mod": "module example.com/noisy-labels-2\n", "go.sum": "h1:a", ".gitignore": "/site/",
		"README.md": "# Noisy labels 2\n", settings: `title = "Noisy labels 2"`, Starter: "method.Doubt",
		"method/method_test.go": "TestDoubt", Pinned + "/rml/deep/er/dot_amd64.s": "TEXT",
		Pinned + "/notebooks/start-here.ipynb": `"outputs": []`,
	} {
		if !strings.Contains(files[name], want) {
			t.Errorf("%s lacks %q:\n%s", name, want, files[name])
		}
	}
	for _, name := range []string{"rml/rml_test.go", "rml/testdata", "rml/rml.test", "rml/cpu.prof", "../../notebooks/start-here.ipynb"} {
		if exists(filepath.Join(dir, Pinned, name)) {
			t.Errorf("%s was copied", name)
		}
	}
	if !Is(dir) || Is(filepath.Join(dir, Pinned)) {
		t.Error("the workspace and its pinned copy are not told apart")
	}
	if diff := cmp.Diff(files, snapshot(t, create(t, source("v0.3.0"), Options{}))); diff != "" {
		t.Errorf("a workspace depends on where it is made:\n%s", diff)
	}

	// The pinned kernel-setup carries this folder, and must find itself up to date.
	pin, err := ReadPin(dir)
	must(t, err)
	must(t, os.Remove(filepath.Join(dir, Pinned, pinFile)))
	if again, err := (Source{Files: os.DirFS(filepath.Join(dir, Pinned))}).Pin(); err != nil || !again.Same(pin) {
		t.Errorf("pinning the pinned copy gives %v, %v; want %v", again, err, pin)
	}
}

func TestTitles(t *testing.T) {
	const awkward = `"Ça" \n $1 <b>`
	for opt, want := range map[Options][2]string{
		{Title: awkward}:             {awkward, ""},
		{Book: true}:                 {"The book", "Kept"},
		{Book: true, Title: awkward}: {awkward, "Kept"},
	} {
		files := snapshot(t, create(t, source(""), opt))
		var got struct{ Title, Subtitle string }
		if _, err := toml.Decode(files[settings], &got); err != nil || [2]string{got.Title, got.Subtitle} != want {
			t.Errorf("%+v: read %+v, %v; want %q", opt, got, err, want)
		}
		if copied := files["notebooks/start-here.ipynb"] == chapter; copied != opt.Book {
			t.Errorf("%+v: the book was copied: %v", opt, copied)
		}
	}
}

func TestAnyFolderNameGivesAModule(t *testing.T) {
	for name, want := range map[string]string{
		"Bob's  Study!": "bob-s-study", "研究": "workspace", "v2": "v2-workspace", "aux": "aux-workspace", "internal": "internal-workspace",
	} {
		if got := moduleOf(name); got != "example.com/"+want {
			t.Errorf("the module of %q is %s, want example.com/%s", name, got, want)
		}
	}
}

func TestCreateJoinsWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	theirs := []string{"README.md", "notebooks/old.ipynb", "third_party/other/x", ".git/HEAD"}
	for _, name := range theirs {
		put(t, dir, name, "theirs")
	}
	skipped, err := Create(t.Context(), dir, source(""), Options{})
	if err != nil || !slices.Equal(skipped, []string{"README.md"}) {
		t.Fatalf("Create = %v, %v", skipped, err)
	}
	files := snapshot(t, dir)
	for _, name := range theirs {
		if files[name] != "theirs" {
			t.Errorf("%s was changed", name)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(dir, stagePattern)); left != nil || files[Starter] == "" || files[Pinned+"/go.mod"] == "" {
		t.Errorf("the workspace is incomplete, or %v was left", left)
	}
}

func TestFailureChangesNothing(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, c := range []struct {
		there, dir string
		opt        Options
		want       string
	}{
		{there: "go.mod", want: "already has go.mod"},
		{there: settings, want: "already has " + settings},
		{there: "method", want: "already has method"},
		{there: Pinned + "/mine.go", want: "already has " + Pinned},
		{there: "file", dir: "file", want: "cannot be a folder"},
		{there: "file", dir: "file/below", want: "cannot be a folder"},
		{there: "file", dir: "a,b", want: "comma"},
		{there: "file", opt: Options{Module: "my study"}, want: "cannot be the module's path"},
		{there: "file", opt: Options{Title: "two\nlines"}, want: "one line"},
		{there: "file", want: "canceled"},
		{there: "file", dir: "a/b/c", want: "canceled"},
	} {
		base := t.TempDir()
		put(t, base, c.there, "theirs")
		before := snapshot(t, base)
		_, err := Create(stopped, filepath.Join(base, c.dir), source(""), c.opt)
		fails(t, err, c.want)
		if diff := cmp.Diff(before, snapshot(t, base)); diff != "" {
			t.Errorf("%+v:\n%s", c, diff)
		}
	}
}

func TestPlaceUndoesItsMoves(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "b", "appeared since the plan")
	before := snapshot(t, dir)
	if err := place(t.Context(), dir, tree{"a/x": nil, "b": nil}, []string{"a", "b"}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("place = %v", err)
	}
	if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestUpdate(t *testing.T) {
	dir := create(t, source("v0.1.0", "rml/old.go", ""), Options{})
	mod := strings.Replace(snapshot(t, dir)["go.mod"], "b.org/b v1.2.0", "b.org/b v1.9.0", 1)
	put(t, dir, "go.mod", mod+"\nrequire mine.org/m v1.0.0 // Needed.\n")
	put(t, dir, "go.sum", "mine.org/m v1.0.0 h1:m\r\n")
	newer := source("v0.2.0+dirty", "rml/cmd/rml/main.go", "package main",
		"go.mod", "module "+Module+"\ngo 1.27.0\nrequire (\na.org/a v1.3.0\nb.org/b v1.3.0\nc.org/c v1.0.0\n)\n")

	for name, original := range map[string]string{"rml/rml.go": "abc", "rml/added.go": ""} {
		put(t, dir, Pinned+"/"+name, "my fix")
		before := snapshot(t, dir)
		_, _, err := Update(t.Context(), dir, newer)
		fails(t, err, "would be lost, in "+name)
		if !cmp.Equal(before, snapshot(t, dir)) {
			t.Error("a refused update changed the workspace")
		}
		if put(t, dir, Pinned+"/"+name, original); original == "" {
			must(t, os.Remove(filepath.Join(dir, Pinned, name)))
		}
	}

	before, after, err := Update(t.Context(), dir, newer)
	if err != nil || before.Release != "v0.1.0" || before.Same(after) {
		t.Fatalf("Update = %v, %v, %v", before, after, err)
	}
	if diff := cmp.Diff(snapshot(t, filepath.Join(create(t, newer, Options{}), Pinned)), snapshot(t, filepath.Join(dir, Pinned))); diff != "" {
		t.Errorf("the updated copy is not a fresh one:\n%s", diff)
	}
	files := snapshot(t, dir)
	file, err := modfile.Parse("go.mod", []byte(files["go.mod"]), nil)
	must(t, err)
	got := []string{file.Go.Version, files["go.sum"]}
	for _, r := range file.Require {
		got = append(got, r.Mod.String())
	}
	for _, tool := range file.Tool {
		got = append(got, tool.Path)
	}
	want := []string{
		"1.27.0", "a.org/a v1.2.0 h1:a\nmine.org/m v1.0.0 h1:m\n", Module + "@v0.2.0", Module + "/kernel-setup", Module + "/rml/cmd/rml",
		"a.org/a@v1.3.0", "b.org/b@v1.9.0", "c.org/c@v1.0.0", "mine.org/m@v1.0.0",
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" || !strings.Contains(files["go.mod"], "// Needed.") {
		t.Errorf("%s\n%s", diff, files["go.mod"])
	}

	must(t, os.RemoveAll(filepath.Join(dir, "third_party")))
	if before, _, err := Update(t.Context(), dir, newer); err != nil || before != nil || !cmp.Equal(files, snapshot(t, dir)) {
		t.Errorf("a lost copy was not restored: %v", err)
	}
	_, _, err = Update(t.Context(), t.TempDir(), newer)
	fails(t, err, "not a workspace")
}

func TestStoredPin(t *testing.T) {
	stored, err := os.ReadFile("testdata/pin-v1.json")
	must(t, err)
	dir := t.TempDir()
	put(t, dir, Pinned+"/"+pinFile, string(stored))
	pin, err := ReadPin(dir)
	must(t, err)
	if edited, lost, err := pin.Edits(dir); err != nil || edited != nil || !slices.Equal(lost, []string{"rml/rml.go"}) {
		t.Errorf("Edits = %v, %v, %v", edited, lost, err)
	}
	put(t, dir, Pinned+"/rml/rml.go", "abc")
	if edited, lost, err := pin.Edits(dir); err != nil || edited != nil || lost != nil {
		t.Errorf("Edits = %v, %v, %v", edited, lost, err)
	}
	for content, want := range map[string]string{`{"version": 2, "sha256": []}`: "newer", string(stored[:40]): "damaged", "{}": "damaged"} {
		put(t, dir, Pinned+"/"+pinFile, content)
		_, err := ReadPin(dir)
		fails(t, err, want)
	}
}
