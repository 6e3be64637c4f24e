// Package paper has a manuscript from package site typeset, by Pandoc as LaTeX, or by Pandoc
// and Typst as a PDF.
//
// The manuscript is HTML whose references are already resolved. It is cut down to what
// Pandoc's reader keeps, and the Lua in the folder filters gives each part its form. All
// words pass through Pandoc's writers, which keep text from being read as markup.
package paper

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

//go:embed filters
var filters embed.FS

// A Press has the programs that typeset.
type Press struct {
	Cache string    // Where private copies of them are kept.
	Log   io.Writer // Where progress and warnings go.
}

// Prepare makes sure of the programs that a PDF or LaTeX needs, so that a lack of one
// shows before any notebook is run.
func (p Press) Prepare(ctx context.Context, pdf bool) error {
	_, err := Pandoc.ensure(ctx, p.Cache, p.Log)
	if err == nil && pdf {
		_, err = Typst.ensure(ctx, p.Cache, p.Log)
	}
	return err
}

// PDF returns the typeset manuscript, which it changes.
func (p Press) PDF(ctx context.Context, manuscript *html.Node) ([]byte, error) {
	r, err := p.start(ctx)
	if err != nil {
		return nil, err
	}
	defer r.group.Close()
	if _, err := r.prepare(manuscript, "figures", typstImages); err != nil {
		return nil, err
	}
	if _, err := r.pandoc("typst-smart", "paper.typ",
		"--template=filters/paper.typ", "--syntax-highlighting=idiomatic"); err != nil {
		return nil, err
	}
	if err := r.drawFormulas(); err != nil {
		return nil, err
	}
	return r.typst("paper.typ")
}

// LaTeX returns the source of the manuscript, which it changes, and the pictures that this
// includes, by their paths. They lie in the given folder, whose name LaTeX must be able to read.
func (p Press) LaTeX(
	ctx context.Context, manuscript *html.Node, folder string,
) (source []byte, pictures map[string][]byte, err error) {
	r, err := p.start(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer r.group.Close()
	if pictures, err = r.prepare(manuscript, folder, latexImages); err != nil {
		return nil, nil, err
	}
	options := []string{"--standalone", "--number-sections"}
	if isBook(manuscript) {
		options = append(options, "--top-level-division=chapter", "--toc", "--toc-depth=1", "--variable=documentclass:report")
	}
	source, err = r.pandoc("latex", "paper.tex", options...)
	return source, pictures, err
}

// A run is one use of the press, in a folder of its own.
type run struct {
	Press
	ctx   context.Context
	group *proc.Group
}

func (p Press) start(ctx context.Context) (run, error) {
	group, err := proc.NewGroup()
	if err != nil {
		return run{}, err
	}
	if err := os.CopyFS(group.Dir, filters); err != nil {
		group.Close()
		return run{}, err
	}
	return run{p, ctx, group}, nil
}

// prepare writes the manuscript and its pictures for Pandoc, and returns the pictures.
func (r run) prepare(manuscript *html.Node, folder string, usable []string) (map[string][]byte, error) {
	simplify(manuscript)
	pictures, err := r.extractImages(manuscript, folder, usable)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	if err := html.Render(&page, manuscript); err != nil {
		return nil, err
	}
	return pictures, r.write("manuscript.html", page.Bytes())
}

func (r run) write(name string, content []byte) error {
	file := filepath.Join(r.group.Dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o644)
}

// pandoc converts the manuscript, passes on the filters' warnings, and returns the result.
func (r run) pandoc(format, output string, options ...string) ([]byte, error) {
	// With a data folder of our own, the user's templates and defaults have no effect.
	args := append([]string{"manuscript.html", "--from=html-auto_identifiers", "--to=" + format, "--output=" + output,
		"--data-dir=.", "--lua-filter=filters/paper.lua", "--wrap=none"}, options...)
	if err := r.execute(Pandoc, args...); err != nil {
		return nil, err
	}
	warnings, err := os.ReadFile(filepath.Join(r.group.Dir, "warnings.txt"))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(warnings)) {
		fmt.Fprint(r.Log, "Warning: ", line)
	}
	return os.ReadFile(filepath.Join(r.group.Dir, output))
}

// typst compiles a file, and returns the PDF.
func (r run) typst(source string) ([]byte, error) {
	output := strings.TrimSuffix(source, path.Ext(source)) + ".pdf"
	if err := r.execute(Typst, "compile", source, output); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(r.group.Dir, output))
}

func (r run) execute(p Program, args ...string) error {
	program, err := p.ensure(r.ctx, r.Cache, r.Log)
	if err != nil {
		return err
	}
	return tools.Run(r.ctx, r.group, r.group.Dir, nil, append([]string{program}, args...)...)
}
