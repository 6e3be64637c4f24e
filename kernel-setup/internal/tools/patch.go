package tools

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

const gonb = "github.com/janpfeifer/gonb"

// gonbFolders are those that hold what the kernel is built from. The rest is mostly films.
var gonbFolders = []string{"common", "gonbui", "internal", "version"}

// patches returns the texts of GoNB's patches, in the order in which they apply.
func patches() (texts []string) {
	names, _ := fs.Glob(embedded, "patches/gonb/*.patch") // The pattern is well formed.
	for _, name := range names {
		texts = append(texts, asset(name))
	}
	return texts
}

// patchGoNB makes the module in src use a patched copy of the GoNB that it pins.
func (k *Kit) patchGoNB(ctx context.Context, g *proc.Group, src string) error {
	env := []string{"GOWORK=off"}
	if err := Run(ctx, g, src, env, k.Go, "mod", "download", gonb); err != nil {
		return blameNetwork(err)
	}
	list := g.Command(ctx, k.Go, "list", "-mod=readonly", "-m", "-f", "{{.Dir}}", gonb)
	list.Dir = src
	list.Env = append(list.Env, env...)
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("finding the source of GoNB: %w", err)
	}
	patched := filepath.Join(g.Dir, "gonb")
	if err := copyGoNB(patched, strings.TrimSpace(string(out))); err != nil {
		return err
	}
	for _, patch := range patches() {
		if err := apply(patched, patch); err != nil {
			return fmt.Errorf("patching GoNB: %w", err)
		}
	}
	return Run(ctx, g, src, env, k.Go, "mod", "edit", "-replace="+gonb+"=../gonb")
}

func copyGoNB(to, from string) error {
	for _, name := range gonbFolders {
		if err := os.CopyFS(filepath.Join(to, name), os.DirFS(filepath.Join(from, name))); err != nil {
			return err
		}
	}
	for _, name := range []string{"go.mod", "main.go", "version.go"} {
		content, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		if err := disk.Write(filepath.Join(to, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// apply changes and adds the files under dir that a patch names.
func apply(dir, patch string) error {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(dir, file.NewName)
		var before []byte
		if !file.IsNew {
			before, err = os.ReadFile(path)
			if err != nil {
				return err
			}
		}
		var after bytes.Buffer
		if err := gitdiff.Apply(&after, bytes.NewReader(before), file); err != nil {
			return fmt.Errorf("%s: %w", file.NewName, err)
		}
		if err := disk.Write(path, after.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
