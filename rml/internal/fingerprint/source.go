package fingerprint

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/build"
	"github.com/rml-notebooks/robustml/rml/internal/source"
)

// errDoubt means that the source may not be what is running.
var errDoubt = errors.New("the source may not be what was compiled")

// sources are the files from which the running program was compiled.
type sources struct {
	build    *build.Build
	main     *source.Program
	packages build.Graph // all that main imports, directly or not
}

// openSources returns nil unless the program was compiled just now, from files that it can find.
func openSources(ctx context.Context) *sources {
	b, err := build.Cell()
	if err != nil {
		b, err = build.GoRun()
	}
	if err != nil {
		return nil
	}
	s := &sources{build: b}
	files := slices.DeleteFunc(slices.Clone(b.Files), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	if s.main, err = source.Parse(files...); err != nil || b.Unedited(files...) != nil {
		return nil
	}
	if s.packages, err = b.Load(ctx, s.main.Imports()); err != nil {
		return nil
	}
	return s
}

// hash covers the build's settings, the declarations of main that c reaches, and
// the whole of every other package that it does.
func (s *sources) hash(c *code) (Sum, error) {
	h, reach, packages := sha256.New(), s.main.Reach(), slices.Collect(maps.Keys(c.packages))
	for _, name := range c.types {
		reach.AddName(name)
	}
	for _, f := range c.funcs {
		if !s.build.Owns(f.file) {
			fmt.Fprintf(h, "%q\n", f.name)
			packages = append(packages, s.packages.Holding(f.file))
			continue
		}
		fmt.Fprintln(h, "main") // its place among the others
		if !reach.AddFunc(f.name, f.file, f.line) {
			return Sum{}, errDoubt
		}
	}
	found := reach.Finish()
	if found.Ambiguous { // not every file here was compiled
		return Sum{}, errDoubt
	}
	if found.Unlisted != nil {
		return Sum{}, fmt.Errorf("its code uses the variable %s, whose value cannot be seen; make that a constant, or a field", found.Unlisted[0])
	}
	sum, err := s.packages.Sum(append(packages, found.Packages...))
	if err != nil {
		return Sum{}, errDoubt
	}
	h.Write(found.Sum)
	h.Write(sum[:])
	return Sum(h.Sum(nil)), nil
}
