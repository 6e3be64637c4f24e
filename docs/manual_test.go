// Package docs_test checks that the manual's links lead somewhere, and that its examples compile.
package docs_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	names, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, name := range append(names, "../README.md", "../data/README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = string(text)
	}
	return pages
}

// anchors returns those that GitHub gives to the headings of a page.
func anchors(page string) (ids []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		ids = append(ids, strings.ReplaceAll(words, " ", "-"))
	}
	return ids
}

func TestLinksLeadSomewhere(t *testing.T) {
	for name, page := range manual(t) {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			file, anchor := match[1], match[2]
			if strings.Contains(file, "://") {
				continue
			}
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if anchor == "" || path.Ext(target) != ".md" {
				continue
			}
			if text, err := os.ReadFile(target); err != nil || !slices.Contains(anchors(string(text)), anchor) {
				t.Errorf("%s: %s has no heading #%s", name, target, anchor)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	pages := manual(t)
	for name := range pages {
		if path.Dir(name) == "." && !strings.Contains(pages["../README.md"], "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

// TestExamplesCompile builds each block of Go that is a whole program, or a cell with a line %%.
// A cell must declare all that it uses, so that a reader can paste it alone.
func TestExamplesCompile(t *testing.T) {
	packages := importable(t)
	scratch := t.TempDir()
	overlay := map[string]string{}
	build := []string{"build", "-overlay", filepath.Join(scratch, "overlay.json")}
	for name, page := range manual(t) {
		for _, at := range codeBlock.FindAllStringSubmatchIndex(page, -1) {
			language, code := page[at[2]:at[3]], page[at[4]:at[5]]
			isCell := slices.Contains(strings.Split(code, "\n"), "%%")
			if language != "go" || !isCell && !strings.Contains(code, "package main\n") {
				continue
			}
			line := 1 + strings.Count(page[:at[4]], "\n")
			code = fmt.Sprintf("//line %s:%d\n%s", name, line, code) // Errors then name the page.
			if isCell {
				code = program(t, code, packages)
			}
			code = strings.Replace(code, "package main\n", "package example\n", 1) // It need not be linked.
			folder := fmt.Sprintf("example%d", len(overlay))
			file := filepath.Join(scratch, folder+".go")
			write(t, file, []byte(code))
			overlay[filepath.Join(folder, "main.go")] = file
			build = append(build, "./"+folder)
		}
	}
	if len(overlay) == 0 {
		t.Fatal("the manual has no examples")
	}
	encoded, err := json.Marshal(map[string]any{"Replace": overlay})
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(scratch, "overlay.json"), encoded)
	if out, err := exec.CommandContext(t.Context(), "go", build...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// importable returns the packages that a cell of the manual may use with no import line, by name.
func importable(t *testing.T) map[string]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "../rml/...", "../data",
		"gonum.org/v1/gonum/stat", "github.com/janpfeifer/gonb/gonbui",
		"context", "fmt", "math", "os", "slices", "strings", "time").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]string{}
	for importPath := range strings.FieldsSeq(string(out)) {
		if !strings.Contains(importPath, "/internal/") && !strings.Contains(importPath, "/cmd/") {
			packages[path.Base(importPath)] = importPath
		}
	}
	return packages
}

// program makes a cell into a program, as the kernel does.
func program(t *testing.T, cell string, packages map[string]string) string {
	t.Helper()
	body := strings.Replace(cell, "\n%%\n", "\nfunc main() {\n", 1) + "}\n"
	file, err := parser.ParseFile(token.NewFileSet(), "", "package main\n"+body, 0)
	if err != nil {
		t.Fatal(err)
	}
	var imports []string
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			name, ok := selector.X.(*ast.Ident)
			if ok && packages[name.Name] != "" && !strings.Contains(cell, `"`+packages[name.Name]+`"`) {
				imports = append(imports, fmt.Sprintf("import %q\n", packages[name.Name]))
			}
		}
	}
	slices.Sort(imports)
	return "package main\n" + strings.Join(slices.Compact(imports), "") + body
}

func write(t *testing.T, file string, content []byte) {
	t.Helper()
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
