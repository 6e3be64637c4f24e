package notebook

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fixture was written by Python's nbformat. It holds a stamp of version 1.
func fixture(t testing.TB) (*Notebook, []byte) {
	nb, data, err := ReadFile("testdata/nbformat.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	return nb, data
}

func encoded(t *testing.T, nb *Notebook) string {
	t.Helper()
	data, err := nb.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parsed(t *testing.T, data string) *Notebook {
	t.Helper()
	nb, err := Parse([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return nb
}

// wantError checks that err mentions want or, if want is empty, is nil.
func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%q: got %v, want %q", input, err, want)
	}
}

func TestWritesWhatJupyterWrites(t *testing.T) {
	_, data := fixture(t)
	want := string(data)
	for _, input := range []string{want, "\ufeff" + strings.ReplaceAll(want, "\n", "\r\n")} {
		nb := parsed(t, input)
		if err := nb.Stamp(nil); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, encoded(t, nb)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUnknownFieldsAreKept(t *testing.T) {
	nb := parsed(t, `{"nbformat": 4, "top": 1, "metadata": {"kernelspec": {"name": "gonb", "env": 2}},
		"cells": [{"cell_type": "code", "source": "", "inner": 3, "metadata": {"mine": 4, "execution": {"at": "noon"}}}]}`)
	nb.Record()
	if err := nb.Stamp(nil); err != nil {
		t.Fatal(err)
	}
	got := encoded(t, nb)
	for _, want := range []string{`"top": 1`, `"env": 2`, `"inner": 3`, `"mine": 4`, `"name": "robustml"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
	if strings.Contains(got, "noon") || strings.Contains(got, `"id"`) {
		t.Errorf("old timings, or identifiers that format 4.0 forbids, in %s", got)
	}
}

func TestCellsGetTheirOwnIdentifiers(t *testing.T) {
	const plain, named = `{"cell_type": "raw", "source": ""}`, `{"cell_type": "raw", "source": "", "id": "x"}`
	nb := parsed(t, `{"nbformat": 4, "nbformat_minor": 5, "cells": [`+strings.Join([]string{plain, plain, named, named}, ",")+`]}`)
	nb.nameCells()
	seen := map[string]bool{"": true}
	for _, c := range nb.Cells {
		seen[c.id] = true
	}
	if len(seen) != 5 || nb.Cells[2].id != "x" {
		t.Errorf("identifiers: %v", seen)
	}
}

func TestBrokenFiles(t *testing.T) {
	cell := func(s string) string { return `{"nbformat": 4, "cells": [` + s + `]}` }
	for input, want := range map[string]string{
		" \n":                "the file is empty",
		"\xff\xfe{\x00":      "not UTF-8",
		"{\n\"a\": 1,\n}":    "not valid JSON at line 3",
		"{\n<<<<<<< HEAD\n}": "line 2 starts a merge conflict",
		"[]":                 "not a Jupyter notebook",
		"null":               "not a Jupyter notebook",
		`{"nbformat": 3}`:    "format 3 is not supported",
		`{"nbformat": 4}`:    `"cells" is missing`,
		cell(`null`):         `cell 1: "cell_type" is missing`,
		cell(`{"cell_type": "go", "source": ""}`):                    `cell 1: its type is "go"`,
		cell(`{"cell_type": "code", "source": [1]}`):                 `cell 1: "source" has the wrong form`,
		cell(`{"cell_type": "code", "source": "", "outputs": [{}]}`): `cell 1: output 1: "output_type" is missing`,
	} {
		_, err := Parse([]byte(input))
		wantError(t, input, err, want)
	}
}

func TestCheckOutputs(t *testing.T) {
	_, data := fixture(t)
	for _, c := range []struct{ old, new, want string }{
		{"# Title", "# Other prose", ""},
		{"Println", "Print", "its code has changed"},
		{`"robustml": {`, `"other": {`, "not stored by render"},
		{`"version": 1`, `"version": 2`, "newer kernel-setup"},
		{`"execution_count": 1`, `"execution_count": null`, "cell 3 was cleared"},
		{`"execute_result"`, `"error"`, "cell 3 holds an error"},
	} {
		wantError(t, c.new, parsed(t, strings.Replace(string(data), c.old, c.new, 1)).CheckOutputs(), c.want)
	}
}

func TestCheckFormat(t *testing.T) {
	for source, want := range map[string]string{
		"import \"fmt\"\n\n// F is a function.\nfunc F() {}\n": "",
		"var a = 1\n\n%env A b\n\n!ls \\\n  -l\n%%\nb := a":    "",
		"%% -flag\nfunc() {\n\tprint(`a\n b`)\n}()":            "",
		"%%\n// Why.\nvar a int\na++":                          "",
		"%%\n// Only a comment.":                               "",
		"%%bash\nls   -l":                                      "",
		"//gonb:%%\na := 1":                                    "",
		"var a=1":                                              `line 1 is not gofmt-clean: it should be "var a = 1"`,
		"var a = 1\n%%\n\tprint(a)":                            `line 3 is not gofmt-clean: it should be "print(a)"`,
		"%%\nfor {\n    break\n}":                              `line 3 is not gofmt-clean: it should be "\tbreak"`,
		"%%\na()\n\n\nb()":                                     "line 4 is not gofmt-clean: remove it",
		"%%\na() ":                                             "line 2 is not gofmt-clean",
		"var a = 1\nfunc f() {}":                               "line 2 is not gofmt-clean: put a blank line before it",
		"\nprint(1)":                                           "line 2 is not valid Go",
		"%%\na()\nb(,)\nc()":                                   "line 3 is not valid Go",
	} {
		wantError(t, source, (&Cell{Type: Code, Source: source}).CheckFormat(), want)
	}
}

// Whatever is accepted can be checked, written and read back unchanged.
func FuzzParse(f *testing.F) {
	_, data := fixture(f)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		nb, err := Parse(data)
		if err != nil {
			return
		}
		for _, c := range nb.Cells {
			_ = c.CheckFormat()
		}
		once := encoded(t, nb)
		if twice, err := parsed(t, once).Bytes(); err != nil || !bytes.Equal(twice, []byte(once)) {
			t.Errorf("wrote %s\nthen %s (%v)", once, twice, err)
		}
	})
}
