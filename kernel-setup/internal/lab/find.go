// Package lab finds or installs JupyterLab, and prepares it to open the
// notebooks without touching the user's own Jupyter configuration.
package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// requirement is written in a form that conda and pip both read.
const requirement = "jupyterlab>=4.2,<5"

// ErrNoInstaller says what to install when JupyterLab can be neither found nor fetched.
var ErrNoInstaller = errors.New("JupyterLab is not installed, and nothing here can install it: " +
	"install JupyterLab, or one of micromamba, mamba, conda, uv or Python 3 with its venv module " +
	"(render needs none of them)")

// installers returns the programs on PATH that can install JupyterLab, in order of preference.
func installers() []string {
	return slices.DeleteFunc(slices.Concat(tools.Condas, []string{"uv", "python3"}), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
}

// steps returns the commands by which an installer puts JupyterLab into a new environment.
func steps(installer, env string) [][]string {
	python := filepath.Join(env, "bin", "python")
	switch installer {
	case "uv":
		return [][]string{{"uv", "venv", env}, {"uv", "pip", "install", "--python", python, requirement}}
	case "python3":
		return [][]string{{"python3", "-m", "venv", env}, {python, "-m", "pip", "install", requirement}}
	}
	return [][]string{tools.CondaCreate(installer, env, requirement)}
}

// Installer returns the name of the program that would install JupyterLab, or "".
func Installer() string { return cmp.Or(installers()...) }

// Find returns the path of the user's JupyterLab or, failing that, of the
// private one in the cache folder. It returns "" if there is neither.
func Find(ctx context.Context, cache string) string {
	// A version manager's stub can be on PATH with nothing behind it.
	if path, err := exec.LookPath("jupyter-lab"); err == nil && exec.CommandContext(ctx, path, "--version").Run() == nil {
		return path
	}
	if p := private(cache); p.Ready() {
		return filepath.Join(p.Dir, p.Files[0])
	}
	return ""
}

// Ensure is like [Find], but installs the private JupyterLab if there is none.
func Ensure(ctx context.Context, cache string, log io.Writer) (string, error) {
	if path := Find(ctx, cache); path != "" {
		return path, nil
	}
	if Installer() == "" {
		return "", ErrNoInstaller
	}
	p := private(cache)
	return filepath.Join(p.Dir, p.Files[0]), p.Ensure(ctx, log)
}

func private(cache string) tools.Part {
	return tools.Part{
		Dir:   filepath.Join(cache, "jupyterlab"),
		Doing: "installing a private JupyterLab (about 450 MB)",
		Files: []string{"env/bin/jupyter-lab"},
		Fill:  install,
	}
}

// install tries each installer that is present until one succeeds.
func install(ctx context.Context, g *proc.Group, dir string) error {
	env := filepath.Join(dir, "env")
	var failures []error
	for _, installer := range installers() {
		var err error
		for _, step := range append(steps(installer, env), []string{filepath.Join(env, "bin", "jupyter-lab"), "--version"}) {
			if err = tools.Run(ctx, g, dir, nil, step...); err != nil {
				break
			}
		}
		if err == nil || ctx.Err() != nil {
			return err
		}
		failures = append(failures, fmt.Errorf("with %s: %w", installer, err), os.RemoveAll(env))
	}
	return fmt.Errorf("could not install JupyterLab: "+
		"check the network, or install it yourself and put jupyter-lab on PATH\n%w", errors.Join(failures...))
}
