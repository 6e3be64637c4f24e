package render

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rml-notebooks/robustml/internal/inputs"
)

// markStale finds the jobs whose stored outputs a run might not repeat, and warns of them.
func (r *renderer) markStale(ctx context.Context, jobs []*job) error {
	var imports []string
	for _, j := range jobs {
		if o := j.nb.Origin(); o != nil {
			imports = append(imports, o.Imports...)
		}
	}
	graph, err := r.toolchain.Load(ctx, imports)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		why := staleness(j, graph)
		if why != "" {
			j.stale = true
			fmt.Fprintf(r.Log, "Warning: %s may be stale: %s\n", j.Chapter, why)
		}
	}
	if slices.ContainsFunc(jobs, func(j *job) bool { return j.stale }) {
		fmt.Fprintln(r.Log, "To store new outputs, render with --in-place.")
	}
	return nil
}

func staleness(j *job, graph inputs.Graph) string {
	if !hasCode(j.nb) || j.nb.Foreign() || j.nb.RanElsewhere() {
		return ""
	}
	if err := j.nb.CheckOutputs(); err != nil {
		return err.Error()
	}
	o := j.nb.Origin()
	switch {
	case o == nil:
		return "its outputs do not say what produced them"
	case o.Packages != inputs.HashPackages(graph.Reach(o.Imports)):
		return "a package that it uses has changed since its outputs were stored"
	}
	for _, d := range o.Data {
		f := inputs.File{Path: absolute(filepath.Dir(j.Path) + "/" + d.Path), State: d.SHA256}
		if d.Path != "" && f.Changed() {
			return fmt.Sprintf("%q has changed since its outputs were stored", d.Name)
		}
	}
	return ""
}
