package inputs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// A Toolchain is the go command as the kernel will run it.
type Toolchain struct {
	Root    string // The module that cells import.
	Version string // Such as go1.26.0.
	Sum     string // Covers the version, the settings that change programs, and the kernel.

	command, goroot, flags string
	pinned                 string    // A workspace's copy of the library, or "".
	namesakes              namesakes // As they were before anything ran.
}

// NewToolchain asks the go command about a kit's module.
func NewToolchain(ctx context.Context, kit *tools.Kit) (*Toolchain, error) {
	t := &Toolchain{Root: kit.Root, command: kit.Go, namesakes: findNamesakes(kit.Root)}
	if kit.LibraryDir != kit.Root {
		t.pinned = kit.LibraryDir
	}
	out, err := t.run(ctx, "off", "env", "-json", "GOVERSION", "GOROOT", "GOFLAGS", "GOOS", "GOARCH", "GOAMD64", "GOARM64", "GOEXPERIMENT", "GOFIPS140", "CGO_ENABLED")
	if err != nil {
		return nil, err
	}
	var env struct{ GOVERSION, GOROOT, GOFLAGS string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	t.Version, t.goroot, t.flags = env.GOVERSION, env.GOROOT, env.GOFLAGS
	t.Sum = sum(string(out), filepath.Base(kit.Kernel().Dir), os.Getenv("GODEBUG")) // The runtime reads that unwatched.
	return t, nil
}

// list runs go list among the same modules as the kernel has.
func (t *Toolchain) list(ctx context.Context, args ...string) ([]byte, error) {
	work := "off"
	if t.pinned != "" {
		dir, err := os.MkdirTemp("", "rml-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		work = filepath.Join(dir, "go.work")
		if _, err := t.run(ctx, work, "work", "init", t.Root, t.pinned); err != nil {
			return nil, err
		}
	}
	return t.run(ctx, work, append([]string{"list"}, args...)...)
}

func (t *Toolchain) run(ctx context.Context, work string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, t.command, args...)
	cmd.Dir = t.Root
	cmd.Env = append(cmd.Environ(), "GOWORK="+work)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// hookInterface matches the declarations that package hook relies on.
var hookInterface = regexp.MustCompile(`(?s)type Interface interface \{\s*Getenv\(key string\)\s*Stat\(file string\)\s*` +
	`Open\(file string\)\s*Chdir\(dir string\)\s*\}.*func SetLogger\(impl Interface\) \{`)

// takesHook reports whether package hook can be added to cells. A later Go may
// not allow it, and then notebooks run unwatched rather than fail.
func (t *Toolchain) takesHook() bool {
	source, err := os.ReadFile(filepath.Join(t.goroot, "src", "internal", "testlog", "log.go"))
	return err == nil && hookInterface.Match(source) && !strings.Contains(t.flags, "-overlay")
}

// flagField matches one of GOFLAGS, which may be in quotes.
var flagField = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// hookFlags returns the user's GOFLAGS, with an overlay and with leave to link the hook.
func (t *Toolchain) hookFlags(overlay string) string {
	link := "-s -w" // The kernel's default.
	for _, field := range flagField.FindAllString(t.flags, -1) {
		if field[0] == '\'' || field[0] == '"' {
			field = field[1 : len(field)-1]
		}
		if value, ok := strings.CutPrefix(strings.TrimLeft(field, "-"), "ldflags="); ok {
			link = value
		}
	}
	return strings.Join([]string{t.flags, quote("-overlay=" + overlay), quote("-ldflags=" + link + " -checklinkname=0")}, " ")
}

func quote(field string) string {
	if strings.Contains(field, "'") {
		return `"` + field + `"`
	}
	return "'" + field + "'"
}
