package shard

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/part"
)

// A Set is the files of all the parts of one run.
type Set struct {
	files []file // by shard
}

type file struct {
	path  string
	shard Shard
	part.Header
}

func load(path string) (file, error) {
	p, err := part.Load(path)
	if err != nil {
		return file{}, err
	}
	f := file{path: path, Header: p.Header}
	if f.shard.UnmarshalText([]byte(p.Shard)) != nil {
		return f, fmt.Errorf("%q: %w", path, part.Format.Damaged())
	}
	return f, nil
}

// Open checks that the files are the parts of one run, each whole and given once. A
// folder stands for its files that end in .shard. The error names every shard
// that is missing, repeated, damaged or from another run.
func Open(paths ...string) (*Set, error) {
	paths, err := expand(paths)
	if err != nil {
		return nil, err
	}
	var files []file
	var faults []error
	for _, path := range paths {
		if f, err := load(path); err != nil {
			faults = append(faults, err)
		} else {
			files = append(files, f)
		}
	}
	if len(files) > 0 {
		var misfits []error
		files, misfits = arrange(files)
		faults = slices.Concat(faults, misfits, changedPrograms(files))
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("shard: these cannot be merged:\n%w", errors.Join(faults...))
	}
	return &Set{files}, nil
}

func expand(paths []string) (files []string, err error) {
	for _, path := range paths {
		trail.Add(trail.Read, path)
		info, err := os.Stat(path)
		if err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if filepath.Ext(e.Name()) == extension && !strings.HasPrefix(e.Name(), ".") {
				files = append(files, filepath.Join(path, e.Name()))
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("shard: there are no shards in %q; name their files, or a folder of %s files",
			paths, extension)
	}
	return files, nil
}

// arrange puts the files in the order of their shards. The run is taken to be the one
// that most of them belong to.
func arrange(files []file) (arranged []file, faults []error) {
	runs := groupby.Key(files, func(f file) string { return fmt.Sprintf("%q", f.run()) })
	usual := slices.MaxFunc(runs, func(a, b []file) int { return len(a) - len(b) })[0]
	arranged = make([]file, usual.shard.Count)
	fault := func(format string, args ...any) { faults = append(faults, fmt.Errorf(format, args...)) }
	for _, f := range files {
		switch differences := differ(f.run(), usual.run()); {
		case differences != "":
			fault("%q (shard %v) does not match %q: %s; run it again as the others were run",
				f.path, f.shard, usual.path, differences)
		case arranged[f.shard.Index].path != "":
			fault("shard %v is repeated, in %q and %q; give it once", f.shard, arranged[f.shard.Index].path, f.path)
		default:
			arranged[f.shard.Index] = f
		}
	}
	missing := slices.DeleteFunc(ints.UpTo(len(arranged)), func(i int) bool { return arranged[i].path != "" })
	switch {
	case len(missing) == 1:
		fault("shard %v is missing; run it", Shard{missing[0], len(arranged)})
	case len(missing) > 1:
		fault("shards %s of %d are missing; run them", ints.Ranges(missing), len(arranged))
	}
	return arranged, faults
}

// changedPrograms finds the shards that ran another version of an outside learner than an earlier one did.
func changedPrograms(files []file) (faults []error) {
	type use struct{ hash, path string }
	first := map[string]use{}
	for _, f := range files {
		for _, p := range f.Programs {
			earlier, used := first[p.Name]
			if !used {
				first[p.Name] = use{p.Hash, f.path}
			} else if earlier.hash != p.Hash {
				faults = append(faults, fmt.Errorf("%q and %q ran different versions of %s, or of its libraries; "+
					"run the older one again", earlier.path, f.path, p.Name))
			}
		}
	}
	return faults
}

// run returns all that the parts of a run must agree on.
func (f file) run() []part.Fact {
	count := part.Fact{Name: "number of shards", Value: fmt.Sprint(f.shard.Count)}
	return append([]part.Fact{{Name: "kind of run", Value: f.Kind}, count}, f.Facts...)
}

// differ says how some facts differ from the usual ones, or returns "".
func differ(facts, usual []part.Fact) string {
	var differences []string
	for i, f := range facts {
		if len(facts) != len(usual) || f.Name != usual[i].Name {
			return "it is another kind of run"
		}
		if f.Value != usual[i].Value {
			differences = append(differences, fmt.Sprintf("its %s: %s, not %s", f.Name, f.Value, usual[i].Value))
		}
	}
	if differences == nil {
		return ""
	}
	return "it differs in " + strings.Join(differences, ", and in ")
}

// Kind returns "sweep" or "comparison", which says whose Merge joins the parts.
func (s *Set) Kind() string {
	s = cmp.Or(s, new(Set))
	if len(s.files) == 0 {
		return ""
	}
	return s.files[0].Kind
}

// Paths returns the files, in the order of their shards.
func (s *Set) Paths() []string {
	s = cmp.Or(s, new(Set))
	paths := make([]string, len(s.files))
	for i, f := range s.files {
		paths[i] = f.path
	}
	return paths
}

// Warnings says which shards came from different types of CPU or builds of the program.
func (s *Set) Warnings() (warnings []string) {
	s = cmp.Or(s, new(Set))
	warn := func(message string, key func(file) string) {
		var sources []string
		for _, class := range groupby.Key(s.files, key) {
			indices := make([]int, len(class))
			for i, f := range class {
				indices[i] = f.shard.Index
			}
			sources = append(sources, fmt.Sprintf("%s from %q", ints.Ranges(indices), key(class[0])))
		}
		if len(sources) > 1 {
			warnings = append(warnings, message+": "+strings.Join(sources, "; "))
		}
	}
	warn("the shards come from different CPU types, which round differently, "+
		"so one run might not give quite these numbers", func(f file) string { return f.CPU })
	warn("the shards come from different builds of the program; if its code changed between them, "+
		"run the older ones again", func(f file) string { return f.Build })
	return warnings
}
