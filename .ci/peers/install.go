package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// pins are the peers, as conda-forge names them.
var pins = []string{
	"python=3.13", "numpy=2.5.4", "scipy=1.18.1", "scikit-learn=1.9.1", "mlxtend=0.24.0",
	"lightgbm=4.7.0", "cleanlab=2.9.0", "pandas=3.0.6", "pyarrow=25.0.0",
}

// install returns the Python in the user's cache, first installing the pins if it lacks them.
func install(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a Python that has the peers with --python", err)
	}
	prefix := filepath.Join(cache, "robustml", "peers")
	if err := os.MkdirAll(filepath.Dir(prefix), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(prefix + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	python, stamp, wanted := filepath.Join(prefix, "bin", "python"), filepath.Join(prefix, ".packages"), strings.Join(pins, " ")
	if have, err := os.ReadFile(stamp); err == nil && string(have) == wanted {
		return python, nil
	}
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		return "", fmt.Errorf("micromamba is missing; put it on PATH, or use --python to name a Python that has %s", wanted)
	}
	fmt.Fprintln(os.Stderr, "Installing the peers in", prefix)
	if err := os.RemoveAll(prefix); err != nil {
		return "", err
	}
	create := exec.CommandContext(ctx, micromamba, "create", "--quiet", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge")
	create.Args = append(create.Args, pins...)
	create.Stdout, create.Stderr = os.Stderr, os.Stderr
	if err := create.Run(); err != nil {
		return "", fmt.Errorf("installing %s: %w", wanted, err)
	}
	return python, os.WriteFile(stamp, []byte(wanted), 0o644)
}

// describe names the machine and the versions that are really there.
func (b *bench) describe(ctx context.Context) (string, error) {
	cmd := exec.CommandContext(ctx, b.python, "-I", b.path("peers.py"), "versions")
	cmd.Stderr = os.Stderr
	versions, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w; --python must name a Python that has %s", err, strings.Join(pins, " "))
	}
	return fmt.Sprintf("%d cores, %s; %s, %s.", runtime.NumCPU(),
		strings.TrimSpace(procField("/proc/cpuinfo", "model name")+" "+runtime.GOOS+"/"+runtime.GOARCH),
		runtime.Version(), strings.TrimSpace(string(versions))), nil
}

// procField returns a value from one of Linux's files of "name: value" lines, or else "".
func procField(path, name string) string {
	content, _ := os.ReadFile(path)
	for line := range strings.Lines(string(content)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
