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
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

//go:embed filters
var filters embed.FS

// A Press has the programs that typeset.
type Press struct {
	Cache string    // Where private copies of them are kept.
	Log   io.Writer // Where progress and warnings go.
}

// Prepare makes sure of the programs that a PDF or LaTeX file needs, so that a lack of one
// shows before any notebook is run.
func (p Press) Prepare(ctx context.Context, file string) error {
	_, err := tools.Pandoc.Ensure(ctx, p.Cache, p.Log)
	if err == nil && isPDF(file) {
		_, err = tools.Typst.Ensure(ctx, p.Cache, p.Log)
	}
	return err
}

func isPDF(file string) bool { return strings.EqualFold(filepath.Ext(file), ".pdf") }

// Typeset returns the content of a PDF or LaTeX file for the manuscript, which it changes.
// For LaTeX it also returns the pictures, by their paths from the file's folder.
func (p Press) Typeset(
	ctx context.Context, manuscript *html.Node, file string,
) (content []byte, pictures map[string][]byte, err error) {
	group, err := proc.NewGroup()
	if err != nil {
		return nil, nil, err
	}
	defer group.Close()
	if err := os.CopyFS(group.Dir, filters); err != nil {
		return nil, nil, err
	}
	r := run{p, ctx, group}
	simplify(manuscript)
	if isPDF(file) {
		content, err = r.pdf(manuscript)
		return content, nil, err
	}
	return r.latex(manuscript, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
}

// A run is one use of the press, in a folder of its own.
type run struct {
	Press
	ctx   context.Context
	group *proc.Group
}

func (r run) pdf(manuscript *html.Node) ([]byte, error) {
	if _, err := r.extractImages(manuscript, "figures", typstImages); err != nil {
		return nil, err
	}
	options := []string{"--template=filters/paper.typ", "--syntax-highlighting=idiomatic"}
	if _, err := r.pandoc(manuscript, "typst-smart", "paper.typ", options); err != nil {
		return nil, err
	}
	if err := r.drawFormulas(); err != nil {
		return nil, err
	}
	return r.typst("paper")
}

// unsafeInPath matches what LaTeX might misread in the name of a file.
var unsafeInPath = regexp.MustCompile(`[^a-zA-Z0-9_-]+`)

// latex puts the pictures in a folder that is named after the paper.
func (r run) latex(manuscript *html.Node, name string) (source []byte, pictures map[string][]byte, err error) {
	folder := strings.TrimLeft(unsafeInPath.ReplaceAllString(name+"-figures", "-"), "-")
	pictures, err = r.extractImages(manuscript, folder, latexImages)
	if err != nil {
		return nil, nil, err
	}
	options := []string{"--standalone", "--number-sections"}
	if isBook(manuscript) {
		options = append(options,
			"--top-level-division=chapter", "--toc", "--toc-depth=1", "--variable=documentclass:report")
	}
	source, err = r.pandoc(manuscript, "latex", "paper.tex", options)
	return source, pictures, err
}

func (r run) write(name string, content []byte) error {
	return disk.Write(filepath.Join(r.group.Dir, name), content, 0o644)
}

func (r run) read(name string) ([]byte, error) { return os.ReadFile(filepath.Join(r.group.Dir, name)) }

// pandoc converts the manuscript, passes on the filters' warnings, and returns the result.
func (r run) pandoc(manuscript *html.Node, format, output string, options []string) ([]byte, error) {
	var page bytes.Buffer
	if err := html.Render(&page, manuscript); err != nil {
		return nil, err
	}
	if err := r.write("manuscript.html", page.Bytes()); err != nil {
		return nil, err
	}
	// With a data folder of our own, the user's templates and defaults have no effect.
	args := append([]string{"manuscript.html", "--from=html-auto_identifiers", "--to=" + format, "--output=" + output,
		"--data-dir=.", "--lua-filter=filters/paper.lua", "--wrap=none"}, options...)
	result, err := r.execute(tools.Pandoc, output, args...)
	if err != nil {
		return nil, err
	}
	warnings, err := r.read("warnings.txt")
	for line := range strings.Lines(string(warnings)) {
		fmt.Fprint(r.Log, "Warning: ", line)
	}
	return result, err
}

// typst compiles name.typ, and returns the PDF.
func (r run) typst(name string) ([]byte, error) {
	return r.execute(tools.Typst, name+".pdf", "compile", name+".typ", name+".pdf")
}

// execute runs a program, and returns the file that it makes.
func (r run) execute(e tools.External, output string, args ...string) ([]byte, error) {
	program, err := e.Ensure(r.ctx, r.Cache, r.Log)
	if err != nil {
		return nil, err
	}
	if err := tools.Run(r.ctx, r.group, r.group.Dir, nil, append([]string{program}, args...)...); err != nil {
		return nil, err
	}
	return r.read(output)
}
