package book

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// module makes a folder with the given files.
func module(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return root
}

func TestLoadVersion1(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"book", "map"} {
		data, err := os.ReadFile("testdata/" + name + "-v1.toml")
		must(t, err)
		files["notebooks/"+name+".toml"] = "\ufeff" + strings.ReplaceAll(string(data), "\n", "\r\n") // As Notepad saves it.
	}
	order := []string{"welcome", "rivers/1", "rivers/deep/1", "rivers/appendix", "lakes/2", "about", "lakes/1"}
	for _, name := range order {
		files["notebooks/"+name+".ipynb"] = ""
	}
	b, err := Load(module(t, files))
	must(t, err)
	must(t, b.CheckSettings())
	var names []string
	for _, c := range b.Chapters {
		names = append(names, c.Name)
	}
	item := Item{"equation", "8", "The flow $q$", "rivers/1", "a1", []string{"flow.Rate"}, "As corrected."}
	diff := cmp.Diff(order, names) +
		cmp.Diff([]Author{{"The survey team", "An institute", "https://example.org/team"}}, b.Authors) +
		cmp.Diff([]Paper{{"survey", "The survey", []Item{item}}}, b.Papers) +
		cmp.Diff("Field notes: What the rivers did", b.Name()+": "+b.Subtitle)
	if diff != "" {
		t.Error(diff)
	}
	for folder, want := range map[string]string{
		".": "", "rivers": "Running water", "rivers/deep": "Running water / Deep", "02-label-noise": "Label noise",
		"études/more_on_SVMs": "Études / More on SVMs", "2024-runs/01-": "2024 runs / 01-",
	} {
		if got := b.Part(folder); got != want {
			t.Errorf("Part(%q) = %q, want %q", folder, got, want)
		}
	}
}

func TestEveryFileIsOptional(t *testing.T) {
	for goMod, want := range map[string]string{"": "Notebooks", "module example.org/river-study\n": "River study"} {
		b, err := Load(module(t, map[string]string{"go.mod": goMod}))
		must(t, err)
		if b.Name() != want {
			t.Errorf("the title is %q, want %q", b.Name(), want)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{SettingsFile, "version = 2\ncolour = 1", "has version 2"},
		{SettingsFile, "titel = 'A'", `the key "titel" is unknown`},
		{SettingsFile, "[[authors]]\nname = 'A'\norder = ['a']", `"authors.order" is unknown`},
		{SettingsFile, "\ntitle = A", "line 2"},
		{SettingsFile, "[[authors]]\nurl = 'https://example.org'", "author 1 has no name"},
		{SettingsFile, "[[authors]]\nname = 'A'\nurl = 'example.org'", "must start with https://"},
		{SettingsFile, "order = ['riv']", `"riv" is neither a notebook nor a folder`},
		{SettingsFile, "[parts]\nlakes = 'A'", `"lakes" is neither`},
		{FrontFile, "caf\xe9", "not UTF-8"},
		{ReferencesFile, "\n@book{a, title = {A}", "line 2"},
		{MapFile, "version = 2", "has version 2"},
		{MapFile, "[[papers]]", "needs a key or a title"},
		{MapFile, "[[papers]]\nkey = 'a'\n[[papers.items]]\nkind = 'eq'", `the kind "eq": choose one of section,`},
	} {
		b, err := Load(module(t, map[string]string{"notebooks/" + c.file: c.content, "notebooks/rivers/1.ipynb": ""}))
		if err == nil {
			err = b.CheckSettings()
		}
		if got := fmt.Sprint(err); !strings.Contains(got, "notebooks/"+c.file+": ") || !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
	}
}

func TestLocate(t *testing.T) {
	top := module(t, map[string]string{
		"m/go.mod": "module m\nreplace example.org/lib => ./copy\n",
		"m/a.go":   "", "m/copy/pkg/b.go": "", "m/.env": "", "m/.git/config": "", "outside": "",
	})
	must(t, os.Symlink("../outside", filepath.Join(top, "m/out")))
	must(t, os.Symlink(".env", filepath.Join(top, "m/env")))
	b, err := Load(filepath.Join(top, "m"))
	must(t, err)
	for name, want := range map[string]bool{
		"a.go": true, "pkg/b.go": true, "pkg": true,
		"gone": false, ".env": false, ".git/config": false, "../outside": false, "out": false, "env": false,
	} {
		if _, found := b.Locate(name); found != want {
			t.Errorf("Locate(%q) = %v", name, found)
		}
	}
}
