package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/proc"
)

// libraryFolders hold the packages that cells import.
var libraryFolders = []string{"rml", "data", "notebooks/paper"}

var errLibrary = errors.New("the library does not compile")

// Library is the part that downloads and compiles what cells link. The results
// lie in Go's own caches; the part's folder only records that they were made.
func (k *Kit) Library() Part {
	// A missing go.mod or go.sum is for the go command to report.
	mod, _ := os.ReadFile(filepath.Join(k.Root, "go.mod"))
	sum, _ := os.ReadFile(filepath.Join(k.Root, "go.sum"))
	return Part{
		Dir:   k.folder("library", k.Root, k.modules, string(mod), string(sum), k.GoVersion, k.platform),
		Doing: "downloading and compiling the library for cells",
		Files: k.downloads(mod),
		Fill:  k.buildLibrary,
	}
}

// downloads returns the folders of the modules that a go.mod requires, so that
// set-up runs again after the module cache has been cleaned.
func (k *Kit) downloads(mod []byte) []string {
	file, err := modfile.Parse("go.mod", mod, nil)
	if err != nil {
		return nil
	}
	var dirs []string
	for _, r := range file.Require {
		replaced := slices.ContainsFunc(file.Replace, func(by *modfile.Replace) bool { return by.Old.Path == r.Mod.Path })
		if path, err := module.EscapePath(r.Mod.Path); err == nil && !r.Indirect && !replaced {
			dirs = append(dirs, filepath.Join(k.modules, path+"@"+r.Mod.Version))
		}
	}
	return dirs
}

// buildLibrary works in a workspace like the kernel's, because a workspace
// consults more of the module graph than the module alone does.
func (k *Kit) buildLibrary(ctx context.Context, g *proc.Group, _ string) error {
	cell := filepath.Join(g.Dir, "cell")
	if err := os.Mkdir(cell, 0o755); err != nil {
		return err
	}
	run := func(args ...string) error {
		env := []string{"GOWORK=" + filepath.Join(cell, "go.work")}
		return Run(ctx, g, cell, env, append([]string{k.Go}, args...)...)
	}
	if err := Run(ctx, g, k.Root, []string{"GOWORK=off"}, k.Go, "mod", "download"); err != nil {
		return fmt.Errorf("%w\n%s", err, needsNetwork)
	}
	packages := []string{"flag", "fmt"}
	for _, name := range libraryFolders {
		dir := filepath.Join(k.Root, name)
		if _, err := os.Stat(dir); err == nil {
			packages = append(packages, dir+"/...")
		}
	}
	if err := errors.Join(run("mod", "init", "cell"), run("work", "init", ".", k.Root)); err != nil {
		return err
	}
	// goimports lists the modules, which reads the go.mod of every one.
	if err := run("list", "-mod=readonly", "-m", "-e", "all"); err != nil {
		return fmt.Errorf("%w\n%s", err, needsNetwork)
	}
	if err := run(append([]string{"build", "-mod=readonly", "-trimpath=false"}, packages...)...); err != nil {
		return fmt.Errorf("%w: %w", errLibrary, err)
	}
	return nil
}
