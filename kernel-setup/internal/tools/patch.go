package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

// A patched module is one whose faults are mended in a copy of its source.
type patched struct {
	name    string   // Of its folder under patches.
	module  string   // Its path, with the version unless a pin gives that.
	folders []string // Those that hold what is built. Most of GoNB is films.
}

var (
	gonb = patched{"gonb", "github.com/janpfeifer/gonb", []string{"common", "gonbui", "internal", "version"}}
	gota = patched{"gota", "github.com/go-gota/gota@v0.12.0", []string{"dataframe", "series"}}
)

// patches returns the texts of the module's patches, in the order in which they apply.
func (m patched) patches() (texts []string) {
	names, _ := fs.Glob(embedded, "patches/"+m.name+"/*.patch") // The pattern is well formed.
	for _, name := range names {
		texts = append(texts, asset(name))
	}
	return texts
}

// patchModules puts a patched gota in dir, for cells, and has the module in src build a patched GoNB.
func (k *Kit) patchModules(ctx context.Context, g *proc.Group, src, dir string) error {
	if err := k.patch(ctx, g, gota, src, filepath.Join(dir, "gota")); err != nil {
		return err
	}
	if err := k.patch(ctx, g, gonb, src, filepath.Join(g.Dir, "gonb")); err != nil {
		return err
	}
	return Run(ctx, g, src, []string{"GOWORK=off"}, k.Go, "mod", "edit", "-replace="+gonb.module+"=../gonb")
}

// patch writes a patched copy of a module to dir. The go.sum in src vouches for the original.
func (k *Kit) patch(ctx context.Context, g *proc.Group, m patched, src, dir string) error {
	download := g.Command(ctx, k.Go, "mod", "download", "-json", m.module)
	download.Dir = src
	download.Env = append(download.Env, "GOWORK=off")
	out, err := download.Output()
	var original struct{ Dir, Error string }
	if err := cmp.Or(err, json.Unmarshal(out, &original)); err != nil {
		return blameNetwork(fmt.Errorf("downloading %s: %w %s", m.module, err, original.Error))
	}
	if err := m.copy(dir, original.Dir); err != nil {
		return err
	}
	for _, patch := range m.patches() {
		if err := apply(dir, patch); err != nil {
			return fmt.Errorf("patching %s: %w", m.module, err)
		}
	}
	return nil
}

// copy copies the module's folders, and the files beside them.
func (m patched) copy(to, from string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		if slices.Contains(m.folders, entry.Name()) {
			err = os.CopyFS(target, os.DirFS(source))
		} else if !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(source)
			err = cmp.Or(err, disk.Write(target, content, 0o644))
		}
		if err != nil {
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
