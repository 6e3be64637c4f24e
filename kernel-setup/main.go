// Kernel-setup builds the Go kernel for Jupyter, runs the notebooks under it
// and publishes them as pages. In a checkout:
//
//	go run ./kernel-setup render    execute the notebooks and write site/
//	go run ./kernel-setup export NB write a notebook as one HTML file, a PDF or LaTeX
//	go run ./kernel-setup lab       open them in JupyterLab
//	go run ./kernel-setup install   offer the kernel to your own Jupyter or VS Code
//	go run ./kernel-setup check     find stale outputs and unformatted cells
//	go run ./kernel-setup doctor    say what is missing and how to fix it
//	go run ./kernel-setup init DIR  make a workspace for your own notebooks
//
// In a workspace it is "go tool kernel-setup". It can also be installed, and
// carries the book and the library with it. The manual is docs/kernel.md and
// docs/workspaces.md.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

type commandLine struct {
	Render  renderCommand  `cmd:"" help:"Execute notebooks and write their pages."`
	Export  exportCommand  `cmd:"" help:"Write a notebook, or the book, as one HTML file, a PDF or LaTeX."`
	Lab     labCommand     `cmd:"" help:"Open the notebooks in JupyterLab."`
	Install installCommand `cmd:"" help:"Register the kernel with your own Jupyter or VS Code."`
	Check   checkCommand   `cmd:"" help:"Find stale stored outputs and cells that gofmt would change."`
	Doctor  doctorCommand  `cmd:"" help:"Say what is missing and how to fix it."`
	Init    initCommand    `cmd:"" help:"Make a workspace for your own notebooks and Go packages."`
	Update  updateCommand  `cmd:"" help:"Move a workspace to the library that this program carries."`
	Version versionCommand `cmd:"" help:"Print this program's version."`

	Tools       string      `env:"RML_TOOLS" type:"path" placeholder:"DIR" help:"Keep the kernel and its tools here, not in the user cache folder."`
	VersionFlag versionFlag `name:"version" help:"Print this program's version."`
}

// An app is what every command works with.
type app struct {
	kit            *tools.Kit // Nil for the commands that need no module.
	outside        bool       // Whether the module is the built-in book, for want of another.
	stdout, stderr io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case err == nil:
	case interrupted:
		fmt.Fprintln(os.Stderr, "kernel-setup: interrupted")
		os.Exit(130)
	default:
		fmt.Fprintln(os.Stderr, "kernel-setup:", err)
		if disk.Full(err) {
			fmt.Fprintln(os.Stderr, "A disk is full: make room, and run the command again. TMPDIR, RML_TOOLS, RML_CACHE and GOCACHE can name folders on another.")
		}
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	var line commandLine
	command := kong.Parse(&line,
		kong.Name("kernel-setup"),
		kong.Description("Run and publish the robustml notebooks, or your own. What they need is set up on first use."),
		kong.BindTo(ctx, (*context.Context)(nil)))
	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	if name := command.Selected().Name; name != "init" && name != "version" {
		var err error
		a.kit, err = tools.Find(ctx, ".", line.Tools, os.Stderr)
		if err != nil {
			return err
		}
		if a.kit.Root == "" {
			if err := a.goOutside(ctx, name, &line); err != nil {
				return err
			}
		}
	}
	return command.Run(a)
}

// command returns one of this program's commands as the user would type it here.
func (a *app) command(args string) string {
	program := "go run ./kernel-setup"
	if workspace.Is(a.kit.Root) {
		program = "go tool kernel-setup"
	} else if _, err := os.Stat(filepath.Join(a.kit.Root, "kernel-setup")); a.outside || err != nil {
		program = "kernel-setup"
	}
	return "`" + program + " " + args + "`"
}
