package render

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/paper"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/publish"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
)

// Export writes the notebooks at the given files and folders, or else the whole book, as one
// document. The file's extension chooses HTML that needs no other file, a PDF, or LaTeX.
func Export(ctx context.Context, paths []string, file string, hideCode bool, opt Options) error {
	kind := strings.ToLower(filepath.Ext(file))
	if !slices.Contains([]string{"", ".html", ".htm", ".pdf", ".tex"}, kind) {
		return fmt.Errorf("cannot tell the format of %s: end the name with .html, .pdf or .tex", file)
	}
	b, chapters, err := find(opt.Kit.Root, paths)
	if err != nil {
		return err
	}
	if err := publish.CheckSingle(file); err != nil {
		return err
	}
	press := paper.Press{Cache: opt.Kit.Cache, Log: opt.Log}
	onPaper := kind == ".pdf" || kind == ".tex"
	if onPaper {
		if err := press.Prepare(ctx, file); err != nil {
			return err
		}
	}
	all, err := pages(ctx, chapters, func(book.Chapter) string { return filepath.Dir(file) }, opt)
	if err != nil {
		return err
	}
	for i := range all {
		all[i].HideCode = hideCode
	}
	var content []byte
	var pictures map[string][]byte
	switch {
	case onPaper:
		var manuscript *html.Node
		manuscript, err = site.Manuscript(b, all, opt.Log)
		if err == nil {
			fmt.Fprintln(opt.Log, "Typesetting", file)
			content, pictures, err = press.Typeset(ctx, manuscript, file)
		}
	case len(all) == 1:
		content, err = site.Single(b, all[0], opt.Log)
	default:
		content, err = site.Bind(b, all, opt.Log)
	}
	if err != nil {
		return err
	}
	return publish.Single(file, content, pictures)
}
