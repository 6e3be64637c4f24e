package workspace

import (
	goversion "go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// Unreleased is the version that a workspace requires when its library has none.
const Unreleased = "v0.0.0"

// commands are the programs that a workspace runs with "go tool".
var commands = []string{"kernel-setup", "rml/cmd/rml"}

// Is reports whether root is a workspace: a module that takes the library from
// its [Pinned] folder.
func Is(root string) bool {
	content, _ := os.ReadFile(filepath.Join(root, "go.mod")) // What cannot be read replaces nothing.
	mod, err := modfile.Parse("go.mod", content, nil)
	return err == nil && slices.ContainsFunc(mod.Replace, func(r *modfile.Replace) bool {
		return r.Old.Path == Module && r.New.Path == "./"+Pinned
	})
}

// require returns a workspace's go.mod and go.sum, with all added that the
// library needs. What they hold already stays, and no other version goes down.
func require(goMod, goSum []byte, library tree, release string) (tree, error) {
	mod, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return nil, err
	}
	theirs, err := modfile.Parse(Pinned+"/go.mod", library["go.mod"], nil)
	if err != nil {
		return nil, err
	}
	if mod.Go == nil || goversion.Compare("go"+mod.Go.Version, "go"+theirs.Go.Version) < 0 {
		if err := mod.AddGoStmt(theirs.Go.Version); err != nil {
			return nil, err
		}
	}

	// The version is only a label, since the module is replaced.
	if module.Check(Module, release) != nil {
		release = Unreleased
	}
	wanted := []*modfile.Require{{Mod: module.Version{Path: Module, Version: semver.Canonical(release)}}}
	add := func(m module.Version, indirect bool) {
		at := slices.IndexFunc(wanted, func(r *modfile.Require) bool { return r.Mod.Path == m.Path })
		if at < 0 {
			wanted = append(wanted, &modfile.Require{Mod: m, Indirect: indirect})
		} else if m.Path != Module && semver.Compare(wanted[at].Mod.Version, m.Version) < 0 {
			wanted[at].Mod = m
		}
	}
	for _, r := range mod.Require {
		add(r.Mod, r.Indirect)
	}
	for _, r := range theirs.Require {
		add(r.Mod, true)
	}
	mod.SetRequireSeparateIndirect(wanted)

	if err := mod.AddReplace(Module, "", "./"+Pinned, ""); err != nil {
		return nil, err
	}
	for _, name := range commands {
		if library[name+"/main.go"] == nil {
			continue
		}
		if err := mod.AddTool(Module + "/" + name); err != nil {
			return nil, err
		}
	}
	mod.Cleanup()
	goMod, err = mod.Format()
	return tree{"go.mod": goMod, "go.sum": joinSums(goSum, library["go.sum"])}, err
}

// joinSums returns the lines of two go.sum files, each once.
func joinSums(a, b []byte) []byte {
	lines := strings.FieldsFunc(string(a)+"\n"+string(b), func(r rune) bool { return r == '\n' || r == '\r' })
	slices.Sort(lines)
	return []byte(strings.Join(slices.Compact(lines), "\n") + "\n")
}
