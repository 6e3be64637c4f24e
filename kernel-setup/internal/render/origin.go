package render

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/site"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/watch"
)

// How many files an origin lists, and how many things of one kind a page names.
const (
	mostStored = 200
	mostShown  = 12
)

// origin describes a run in terms that hold on any machine.
func (r *renderer) origin(j *job, run *watch.Run) *notebook.Origin {
	o := &notebook.Origin{Seeds: ranges(run.Seeds), Data: run.Tables, Imports: run.Imports, Packages: run.Packages}
	for _, reason := range run.Untracked {
		// A file's name follows the colon, and may be new each time.
		reason, _, _ = strings.Cut(reason, ": ")
		if !slices.Contains(o.Untracked, reason) {
			o.Untracked = append(o.Untracked, reason)
		}
	}
	if hasCode(j.nb) {
		o.Versions = []string{"Go " + strings.TrimPrefix(r.toolchain.Version, "go"), "GoNB " + r.kernelVersion}
		o.Versions = append(o.Versions, run.Versions...)
	}
	for _, p := range j.params {
		o.Parameters = append(o.Parameters, p.String())
	}
	for _, f := range run.Files {
		if !f.IsData() {
			continue
		}
		data := notebook.Data{Name: f.Name(), SHA256: f.State}
		path := absolute(f.Path)
		if filepath.IsLocal(relative(r.Kit.Root, path)) {
			data.Path = filepath.ToSlash(relative(filepath.Dir(j.Path), path))
		}
		if !slices.Contains(o.Data[:min(len(o.Data), mostStored)], data) {
			o.Data = append(o.Data, data)
		}
	}
	o.Data = abridge(o.Data, mostStored)
	return o
}

// withoutPaths returns o for a report, which is not published from the notebook's folder.
func withoutPaths(o notebook.Origin) *notebook.Origin {
	o.Data = slices.Clone(o.Data)
	for i := range o.Data {
		o.Data[i].Path = ""
	}
	return &o
}

// abridge puts all data after the first n under one hash.
func abridge(data []notebook.Data, n int) []notebook.Data {
	if len(data) <= n+1 {
		return data
	}
	rest := notebook.Data{Name: "other files", SHA256: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, data[n:])))}
	return append(slices.Clip(data[:n]), rest)
}

// ranges writes sorted numbers as in "0–4, 7".
func ranges(numbers []uint64) string {
	var parts []string
	for i := 0; i < len(numbers); i++ {
		if len(parts) == mostShown {
			return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(numbers)-i)
		}
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		part := strconv.FormatUint(numbers[first], 10)
		if i > first {
			part += "–" + strconv.FormatUint(numbers[i], 10)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// facts returns what a page says of its origin, which may be nil.
func facts(o *notebook.Origin) []site.Fact {
	if o == nil {
		return nil
	}
	var data []string
	for _, d := range abridge(o.Data, mostShown) {
		data = append(data, fmt.Sprintf("%s (SHA-256 %.12s)", d.Name, d.SHA256))
	}
	return slices.DeleteFunc([]site.Fact{
		{Name: "Versions", Value: strings.Join(o.Versions, ", ")},
		{Name: "Seeds", Value: o.Seeds},
		{Name: "Data", Value: strings.Join(data, ", ")},
		{Name: "Parameters", Value: strings.Join(o.Parameters, ", ")},
		{Name: "Not tracked", Value: strings.Join(o.Untracked, "; ")},
	}, func(f site.Fact) bool { return f.Value == "" })
}
