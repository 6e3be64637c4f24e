package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/output"
)

// grids holds the flag that lays a comparison out for a paper.
type grids struct {
	Grid []string `group:"Output" sep:"none" placeholder:"FILE" help:"Write a comparison's grid of methods by tables, with mean ± deviation and the best in bold, as Markdown (.md) or LaTeX (.tex). Repeat it for both."`
}

var gridFormats = map[string]func(compare.Grid) string{".md": compare.Grid.Markdown, ".tex": compare.Grid.LaTeX}

func gridFormat(path string) func(compare.Grid) string {
	return gridFormats[strings.ToLower(filepath.Ext(path))]
}

// checkGrids finds, before the work is done, any reason why one could not be written.
func (g grids) checkGrids(d *destination, inputs []string) error {
	for _, path := range g.Grid {
		if gridFormat(path) == nil {
			return fmt.Errorf("--grid is %q; name a file that ends in .md or .tex", path)
		}
		if same(path, d.Save) {
			return fmt.Errorf("--grid and --save are both %q; name two files", path)
		}
		if err := output.Check(path, inputs...); err != nil {
			return err
		}
		if _, err := os.Stat(path); err == nil && !d.Overwrite && !untouched(path) {
			return fmt.Errorf("%q exists, and is not as rml wrote it; name another file, or pass --overwrite", path)
		}
	}
	return nil
}

func (g grids) writeGrids(r *compare.Result) error {
	means, err := r.Means(r.Metrics()[0])
	if err != nil {
		return err
	}
	for _, path := range g.Grid {
		if err := output.Write(path, []byte(gridFormat(path)(means.Grid()))); err != nil {
			return err
		}
		remember(path)
	}
	return nil
}
