package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/jupyter"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// BenchmarkPlotCell times a newly edited cell from request to picture: finding
// its imports, compiling, linking and drawing.
func BenchmarkPlotCell(b *testing.B) {
	kit, err := tools.Find(b.Context(), ".", os.Getenv("RML_TOOLS"), os.Stderr)
	must(b, err)
	command, err := kit.Prepare(b.Context(), tools.Headless)
	must(b, err)
	kernel, err := jupyter.Start(b.Context(), command, b.TempDir(), nil)
	must(b, err)
	defer kernel.Close()
	for i := 1; b.Loop(); i++ {
		code := fmt.Sprintf("%%%%\nnb.Show(viz.Plot(viz.Func(math.Sin, 0, %d)))", i)
		must(b, kernel.Execute(b.Context(), code, nil))
	}
}
