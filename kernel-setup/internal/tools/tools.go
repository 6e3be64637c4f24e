// Package tools builds the pinned programs that the kernel needs, once, into a
// cache folder, and says how to start the kernel from there.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// A Kit is the tools for one module's notebooks. They may not be built yet.
type Kit struct {
	Root       string // The folder of the module that cells import; empty if there is none.
	LibraryDir string // The folder of the library's module: Root, or a workspace's pinned copy.
	Cache      string // The folder that holds the tools.
	Go         string // The go command.
	GoVersion  string // Its version, such as go1.26.0.

	modules  string // Go's module cache.
	platform string
	log      io.Writer
}

// Find returns the kit for the module around dir. It builds nothing. An empty
// cache means robustml/tools in the user's cache folder. Progress goes to log.
func Find(ctx context.Context, dir, cache string, log io.Writer) (*Kit, error) {
	cmd := exec.CommandContext(ctx, "go", "env", "-json",
		"GOMOD", "GOMODCACHE", "GOROOT", "GOVERSION", "GOHOSTOS", "GOHOSTARCH")
	cmd.Dir = dir
	cmd.Stderr = log
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the go command does not work (%w): "+
			"install Go from https://go.dev/dl and put it on PATH", err)
	}
	var env struct{ GOMOD, GOMODCACHE, GOROOT, GOVERSION, GOHOSTOS, GOHOSTARCH string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	if cache == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w: set RML_TOOLS to a folder for the tools", err)
		}
		cache = filepath.Join(user, "robustml", "tools")
	}
	cache, err = filepath.Abs(cache)
	if err != nil {
		return nil, err
	}
	k := &Kit{
		Cache:     cache,
		Go:        filepath.Join(env.GOROOT, "bin", "go"),
		GoVersion: env.GOVERSION,
		platform:  env.GOHOSTOS + "/" + env.GOHOSTARCH,
		modules:   env.GOMODCACHE,
		log:       log,
	}
	if env.GOMOD == "" || env.GOMOD == os.DevNull {
		return k, nil
	}
	return k, k.use(filepath.Dir(env.GOMOD))
}

func (k *Kit) use(root string) error {
	if above, ok := strings.CutSuffix(root, "/"+workspace.Pinned); ok && workspace.Is(above) {
		root = above
	}
	k.Root, k.LibraryDir = root, root
	if workspace.Is(root) {
		k.LibraryDir = filepath.Join(root, workspace.Pinned)
	}
	return workspace.CheckPath(root)
}

// Unpack puts a read-only copy of a source in the cache, and makes it the kit's module.
func (k *Kit) Unpack(ctx context.Context, src workspace.Source) error {
	digest, err := src.Digest()
	if err != nil {
		return err
	}
	p := Part{
		Dir:   k.folder("book", digest),
		Files: []string{"go.mod"},
		Fill:  func(ctx context.Context, _ *proc.Group, dir string) error { return src.Unpack(ctx, dir) },
	}
	if err := k.use(p.Dir); err != nil {
		return err
	}
	return p.Ensure(ctx, k.log)
}

// CheckLibrary returns an error if the library's module is not where the kit expects it.
func (k *Kit) CheckLibrary() error {
	if _, err := os.Stat(filepath.Join(k.LibraryDir, "go.mod")); err != nil {
		return fmt.Errorf("the library has gone from %s: restore it from version control, or run kernel-setup update",
			k.LibraryDir)
	}
	return nil
}

// A Mode says how the kernel will be used.
type Mode int

const (
	// Headless runs cells with nobody watching, so it needs no completion.
	Headless Mode = iota
	// Interactive adds gopls, for completion and help.
	Interactive
)

// Nearest makes the kernel's command serve the checkout or workspace in which it
// is started, and the kit's own module only outside any.
const Nearest = "--nearest"

// Prepare builds whatever is missing, and returns the command that starts the
// kernel. That command takes a connection file as its last argument, which may
// follow [Nearest].
func (k *Kit) Prepare(ctx context.Context, mode Mode) ([]string, error) {
	if err := k.CheckLibrary(); err != nil {
		return nil, err
	}
	kernel := k.Kernel()
	scripts := k.scripts()
	parts := []Part{scripts, kernel, k.Library()}
	completion := filepath.Join(scripts.Dir, "headless")
	if mode == Interactive {
		gopls := k.Completion()
		parts = append(parts, gopls)
		completion = gopls.Dir
	}
	for _, p := range parts {
		err := p.Ensure(ctx, k.log)
		if errors.Is(err, errLibrary) {
			// Cells that do not import the broken package can still run.
			fmt.Fprintf(k.log, "Warning: %v\n", err)
		} else if err != nil {
			return nil, err
		}
	}
	return []string{"/bin/sh", filepath.Join(scripts.Dir, "kernel.sh"), k.Go, kernel.Dir, completion, k.Root}, nil
}
