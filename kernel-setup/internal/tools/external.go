package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/rml-notebooks/robustml/internal/proc"
)

// An External is a program that Go cannot build. The user's own copy is preferred.
// Failing that, a private one is installed in the cache folder.
type External struct {
	Name   string
	Advice string // What to say if it can be neither found nor installed.

	command     string
	oldest      string   // The first version that will do, or "" for any.
	wanted      string   // What the user should put on PATH if installing fails.
	folder      string   // That of the private copy.
	size        string   // A remark on the private copy, if it is large.
	requirement string   // In a form that all its installers read.
	installers  []string // In order of preference.
}

// The external programs. Typst 0.14 is the first to take a PDF as a picture. Pandoc's is
// the oldest that has been tried with it.
var (
	Pandoc     = typesetter("Pandoc", "3.8.3", "https://pandoc.org/installing.html")
	Typst      = typesetter("Typst", "0.14.0", "https://github.com/typst/typst#installation")
	JupyterLab = External{
		Name: "JupyterLab", command: "jupyter-lab", wanted: "your own jupyter-lab",
		folder: "jupyterlab", size: " (about 450 MB)", requirement: "jupyterlab>=4.2,<5",
		installers: []string{"micromamba", "mamba", "conda", "uv", "python3"},
		Advice: "JupyterLab is not installed, and nothing here can install it: install JupyterLab, " +
			"or one of micromamba, mamba, conda, uv or Python 3 with its venv module (render needs none of them)",
	}
)

// typesetter describes a program that a paper needs. Home is where its makers say how to install it.
func typesetter(name, oldest, home string) External {
	command := strings.ToLower(name)
	wanted := fmt.Sprintf("%s %s or later", name, oldest)
	return External{
		Name: name, command: command, oldest: oldest, wanted: wanted + " (" + home + ")",
		folder: command + "-" + oldest, requirement: command + ">=" + oldest,
		installers: []string{"micromamba", "mamba", "conda"},
		Advice: fmt.Sprintf("a paper needs %s: put %s on PATH (%s), "+
			"or install micromamba, mamba or conda, which can fetch a private copy", name, wanted, home),
	}
}

var versionNumber = regexp.MustCompile(`[0-9]+\.[0-9]+(\.[0-9]+)?`)

// Find returns the path of the user's copy if that is new enough or, failing that, of the
// private one in the cache folder. It returns "" if there is neither.
func (e External) Find(ctx context.Context, cache string) string {
	// A version manager's stub can be on PATH with nothing behind it, so it must run.
	cmd := exec.CommandContext(ctx, e.command, "--version")
	out, err := cmd.Output()
	if err == nil && semver.Compare("v"+versionNumber.FindString(string(out)), "v"+e.oldest) >= 0 {
		return cmd.Path
	}
	if part, path := e.private(cache); part.Ready() {
		return path
	}
	return ""
}

// Ensure is like [External.Find], but installs the private copy if there is none.
func (e External) Ensure(ctx context.Context, cache string, log io.Writer) (string, error) {
	if path := e.Find(ctx, cache); path != "" {
		return path, nil
	}
	if len(e.Installers()) == 0 {
		return "", errors.New(e.Advice)
	}
	part, path := e.private(cache)
	return path, part.Ensure(ctx, log)
}

// Installers returns the programs on PATH that can install this one, in order of preference.
func (e External) Installers() []string {
	return slices.DeleteFunc(slices.Clone(e.installers), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
}

// private returns the part that holds the private copy, and the program's path there.
func (e External) private(cache string) (Part, string) {
	dir := filepath.Join(cache, e.folder)
	file := filepath.Join("env", "bin", e.command)
	part := Part{Dir: dir, Doing: "installing a private " + e.Name + e.size, Files: []string{file}, Fill: e.install}
	return part, filepath.Join(dir, file)
}

// install tries each installer that is present until one succeeds.
func (e External) install(ctx context.Context, g *proc.Group, dir string) error {
	env := filepath.Join(dir, "env")
	check := []string{filepath.Join(env, "bin", e.command), "--version"}
	var failures []error
	for _, installer := range e.Installers() {
		var err error
		for _, step := range append(e.steps(installer, env), check) {
			err = Run(ctx, g, dir, nil, step...)
			if err != nil {
				break
			}
		}
		if err == nil || ctx.Err() != nil {
			return err
		}
		failures = append(failures, fmt.Errorf("with %s: %w", installer, err), os.RemoveAll(env))
	}
	return fmt.Errorf("could not install %s: check the network, or put %s on PATH\n%w",
		e.Name, e.wanted, errors.Join(failures...))
}

// steps returns the commands by which an installer puts the program into a new environment.
func (e External) steps(installer, env string) [][]string {
	python := filepath.Join(env, "bin", "python")
	switch installer {
	case "uv":
		return [][]string{{"uv", "venv", env}, {"uv", "pip", "install", "--python", python, e.requirement}}
	case "python3":
		return [][]string{{"python3", "-m", "venv", env}, {python, "-m", "pip", "install", e.requirement}}
	}
	conda := []string{installer, "create", "--yes", "--prefix", env, "--override-channels", "--channel", "conda-forge"}
	return [][]string{append(conda, e.requirement)}
}
