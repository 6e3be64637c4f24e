package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// libraryFolders hold the packages that cells import.
var libraryFolders = []string{"rml", "data", "notebooks/paper"}

// heavy starts the paths of the readers of spreadsheets and Parquet. They take
// long to compile and few cells want them, so they wait for the first that does.
const heavy = workspace.Module + "/rml/table/"

var errLibrary = errors.New("the library does not compile")

// Library is the part that downloads and compiles what cells link. The results
// lie in Go's own caches; the part's folder only records that they were made.
func (k *Kit) Library() Part {
	// A missing go.mod or go.sum is for the go command to report.
	mod, _ := os.ReadFile(filepath.Join(k.Root, "go.mod"))
	sum, _ := os.ReadFile(filepath.Join(k.Root, "go.sum"))
	pinned, _ := os.ReadFile(filepath.Join(k.LibraryDir, "go.mod"))
	return Part{
		Dir:   k.folder("library", k.Root, k.modules, string(mod), string(sum), string(pinned), filepath.Base(k.Kernel().Dir)),
		Doing: "preparing this folder's library and modules for cells",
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
		if path, err := module.EscapePath(r.Mod.Path); err == nil && !replaced {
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
	env := []string{"GOWORK=" + filepath.Join(cell, "go.work")}
	run := func(args ...string) error {
		return Run(ctx, g, cell, env, append([]string{k.Go}, args...)...)
	}
	modules := slices.Compact([]string{k.Root, k.LibraryDir})
	for _, dir := range modules {
		if err := Run(ctx, g, dir, []string{"GOWORK=off"}, k.Go, "mod", "download"); err != nil {
			return blameNetwork(err)
		}
	}
	patchedGota, err := filepath.EvalSymlinks(filepath.Join(k.Kernel().Dir, "gota")) // As in go.sh.
	if err != nil {
		return err
	}
	err = errors.Join(
		run("mod", "init", "cell"),
		run(append([]string{"work", "init", "."}, modules...)...),
		run("work", "edit", "-replace="+gota.module+"="+patchedGota))
	if err != nil {
		return err
	}
	// goimports lists the modules, which reads the go.mod of every one.
	if err := run("list", "-mod=readonly", "-m", "-e", "all"); err != nil {
		return blameNetwork(err)
	}

	list := g.Command(ctx, k.Go, "list", "-mod=readonly", "-e",
		"-f", `{{.Name}} {{.ImportPath}} {{join .Deps " "}}`, "fmt")
	list.Dir = cell
	list.Env = append(list.Env, env...)
	for _, name := range libraryFolders {
		dir := filepath.Join(k.LibraryDir, name)
		if _, err := os.Stat(dir); err == nil {
			list.Args = append(list.Args, dir+"/...")
		}
	}
	listing, err := list.Output()
	if err == nil {
		build := []string{"build", "-mod=readonly", "-trimpath=false"}
		if runtime.GOOS == "linux" { // As in kernel.sh.
			build = append(build, "-tags=netgo,osusergo")
		}
		err = run(slices.Concat(build, []string{"flag"}, worthBuilding(string(listing)))...)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errLibrary, err)
	}
	return nil
}

// worthBuilding picks the packages that most cells are the quicker for. Each line
// of the listing has a package's name, its path, and the paths of all it links.
func worthBuilding(listing string) []string {
	isHeavy := func(path string) bool {
		return strings.HasPrefix(path, heavy) && !strings.HasPrefix(path, heavy+"internal/")
	}
	var packages []string
	for line := range strings.Lines(listing) {
		words := strings.Fields(line)
		if len(words) > 1 && words[0] != "main" &&
			!strings.Contains(words[1]+"/", "/internal/") && !slices.ContainsFunc(words[1:], isHeavy) {
			packages = append(packages, words[1])
		}
	}
	return packages
}
