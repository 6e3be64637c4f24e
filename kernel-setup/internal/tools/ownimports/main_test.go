package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAddImports(t *testing.T) {
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"go/src/math/sin.go":              "package math\nfunc Sin()",
		"cell/other.go":                   "package main\nvar slip T",
		"mine/go.mod":                     "// Mine.\nmodule my.org/study\n",
		"mine/math/a.go":                  "package math\nfunc Sin()\nfunc Wave()",
		"mine/a/deep/tree/a.go":           "package tree\nfunc Grow()",
		"mine/tree/a.go":                  "package tree\nfunc Grow()\ntype T int\nfunc (T) Depths()",
		"mine/tree/a_test.go":             "package tree\nfunc Depths()",
		"mine/tree/empty.go":              "// Depths",
		"mine/slip/a.go":                  "package slip\nfunc Up() { x := }",
		"mine/internal/secret/a.go":       "package secret\nconst Key = 1",
		"mine/lib/go.mod":                 "module lib.org/lib\n",
		"mine/lib/rml/tree/a.go":          "package tree\nfunc Grow()",
		"mine/lib/rml/tree/b.go":          "package tree\nvar Depths int",
		"mine/lib/rml/table/parquet/a.go": "package parquet\nfunc Read()",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	f := finder{cell: dir + "/cell", goroot: dir + "/go", modules: []string{dir + "/mine", dir + "/mine/lib"}}
	check := func(cell, want string) {
		t.Helper()
		if want != "" {
			want = `; import "` + want + `"`
		}
		got := f.addImports([]byte("package main\n" + cell))
		if first, rest, _ := strings.Cut(string(got), "\n"); first != "package main"+want || rest != cell {
			t.Errorf("got\n%s\nwant the first line to end in %q", got, want)
		}
	}
	for cell, want := range map[string]string{
		"var _ = math.Sin":                               "math",
		"var _ = math.Wave":                              "my.org/study/math",
		"var _ = tree.Grow":                              "my.org/study/tree",
		"var _, _ = tree.Grow, tree.Depths":              "lib.org/lib/rml/tree",
		"var _ = parquet.Read":                           "lib.org/lib/rml/table/parquet",
		"var _ = slip.Up":                                "my.org/study/slip",
		"var _ = secret.Key":                             "",
		"var _ = tree.Absent":                            "",
		"func f(tree T) { tree.Grow() }":                 "",
		"var _ = tree.Grow\nvar tree T":                  "",
		"var _ = tree.Grow(":                             "",
		`import tree "x"; var _ = tree.Grow`:             "",
		`import "x/parquet-go/v2"; var _ = parquet.Read`: "",
	} {
		check(cell, want)
	}

	f.closest = true
	for cell, want := range map[string]string{
		"var _ = math.Sine":                   "math",
		"var _, _ = tree.Depths, tree.Absent": "lib.org/lib/rml/tree",
		"var _ = filepath.Jion":               "path/filepath",
		"var _ = slip.Down":                   "",
		"var _ = df.Col":                      "",
	} {
		check(cell, want)
	}
}
