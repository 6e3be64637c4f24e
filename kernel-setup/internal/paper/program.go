package paper

import (
	"context"
	"fmt"

	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// A Program is one that a paper needs.
type Program struct {
	Name   string
	oldest string // The first version that will do.
	home   string // Where its makers say how to install it.
}

// The programs. Typst 0.14 is the first to take a PDF as a picture. Pandoc's is the oldest
// that has been tried with it.
var (
	Pandoc = Program{"Pandoc", "3.8.3", "https://pandoc.org/installing.html"}
	Typst  = Program{"Typst", "0.14.0", "https://github.com/typst/typst#installation"}
)

func (p Program) command() string { return strings.ToLower(p.Name) }

var versionNumber = regexp.MustCompile(`[0-9]+\.[0-9]+(\.[0-9]+)?`)

// Find returns the path of the user's copy if that is new enough or, failing that, of the
// private one in the cache folder. It returns "" if there is neither.
func (p Program) Find(ctx context.Context, cache string) string {
	if path, err := exec.LookPath(p.command()); err == nil {
		out, err := exec.CommandContext(ctx, path, "--version").Output()
		if err == nil && semver.Compare("v"+versionNumber.FindString(string(out)), "v"+p.oldest) >= 0 {
			return path
		}
	}
	if private := p.private(cache); private.Ready() {
		return filepath.Join(private.Dir, private.Files[0])
	}
	return ""
}

// Advice says what to install if the program can be neither found nor fetched.
func (p Program) Advice() string {
	return fmt.Sprintf("put %s %s or later on PATH (%s), or install micromamba, mamba or conda, "+
		"which can fetch a private copy", p.Name, p.oldest, p.home)
}

// ensure is like [Program.Find], but installs the private copy if there is none.
func (p Program) ensure(ctx context.Context, cache string, log io.Writer) (string, error) {
	if path := p.Find(ctx, cache); path != "" {
		return path, nil
	}
	if tools.Conda() == "" {
		return "", fmt.Errorf("a paper needs %s: %s", p.Name, p.Advice())
	}
	private := p.private(cache)
	return filepath.Join(private.Dir, private.Files[0]), private.Ensure(ctx, log)
}

func (p Program) private(cache string) tools.Part {
	return tools.Part{
		Dir:   filepath.Join(cache, p.command()+"-"+p.oldest),
		Doing: "installing a private " + p.Name,
		Files: []string{"env/bin/" + p.command()},
		Fill: func(ctx context.Context, g *proc.Group, dir string) error {
			err := tools.Run(ctx, g, dir, nil,
				tools.CondaCreate(tools.Conda(), filepath.Join(dir, "env"), p.command()+">="+p.oldest)...)
			if err != nil {
				return fmt.Errorf("could not install %s: check the network, or put version %s or later on PATH (%s)\n%w",
					p.Name, p.oldest, p.home, err)
			}
			return nil
		},
	}
}
