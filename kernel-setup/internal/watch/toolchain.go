package watch

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// A Toolchain is the go command as the kernel will run it.
type Toolchain struct {
	Root    string // The module that cells import.
	Version string // Such as go1.26.0.
	Sum     string // Covers the version, the settings that change programs, and the kernel.

	command string
	pinned  string      // A workspace's copy of the library, or "".
	byName  localByName // As they were before anything ran.
	// oldLibrary says that the library is of a release that does not note the files that it reads.
	oldLibrary bool
}

// NewToolchain asks the go command about a kit's module.
func NewToolchain(ctx context.Context, kit *tools.Kit) (*Toolchain, error) {
	t := &Toolchain{Root: kit.Root, command: kit.Go, byName: hashLocalPackages(kit.Root)}
	if kit.LibraryDir != kit.Root {
		t.pinned = kit.LibraryDir
	}
	_, err := os.Stat(filepath.Join(kit.LibraryDir, "rml", "internal", "trail"))
	t.oldLibrary = err == nil
	out, err := t.goWith("off").Run(ctx, "env", "-json", "GOVERSION", "GOROOT", "GOFLAGS", "GOOS", "GOARCH",
		"GOAMD64", "GOARM64", "GOEXPERIMENT", "GOFIPS140", "CGO_ENABLED")
	if err != nil {
		return nil, err
	}
	var env struct{ GOVERSION string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	t.Version = env.GOVERSION
	t.Sum = inputs.Sum(string(out), filepath.Base(kit.Kernel().Dir))
	return t, nil
}

// Load finds packages among the same modules as the kernel has. It fetches no module
// that go.mod does not pin.
func (t *Toolchain) Load(ctx context.Context, imports []string) (inputs.Graph, error) {
	work := "off"
	if t.pinned != "" {
		dir, err := os.MkdirTemp("", "rml-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		work = filepath.Join(dir, "go.work")
		if _, err := t.goWith(work).Run(ctx, "work", "init", t.Root, t.pinned); err != nil {
			return nil, err
		}
	}
	return t.goWith(work).Load(ctx, imports, "-mod=readonly")
}

func (t *Toolchain) goWith(work string) inputs.Go {
	return inputs.Go{Command: t.command, Dir: t.Root, Env: []string{"GOWORK=" + work}}
}
