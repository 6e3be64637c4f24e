// Kernel-setup builds the Go kernel for Jupyter, runs the notebooks under it
// and publishes them as pages. Run it from the robustml folder:
//
//	go run ./kernel-setup render    execute the notebooks and write site/
//	go run ./kernel-setup lab       open them in JupyterLab
//	go run ./kernel-setup install   offer the kernel to your own Jupyter or VS Code
//	go run ./kernel-setup check     find stale outputs and unformatted cells
//	go run ./kernel-setup doctor    say what is missing and how to fix it
//
// The manual is docs/kernel.md.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

type commandLine struct {
	Render  renderCommand  `cmd:"" help:"Execute notebooks and write their pages."`
	Lab     labCommand     `cmd:"" help:"Open the notebooks in JupyterLab."`
	Install installCommand `cmd:"" help:"Register the kernel with your own Jupyter or VS Code."`
	Check   checkCommand   `cmd:"" help:"Find stale stored outputs and cells that gofmt would change."`
	Doctor  doctorCommand  `cmd:"" help:"Say what is missing and how to fix it."`

	Tools string `env:"RML_TOOLS" type:"path" placeholder:"DIR" help:"Keep the kernel and its tools here, not in the user cache folder."`
}

// An app is what every command works with.
type app struct {
	kit            *tools.Kit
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
		kong.Description("Run and publish the robustml notebooks. What they need is set up on first use."),
		kong.BindTo(ctx, (*context.Context)(nil)))
	kit, err := tools.Find(ctx, ".", line.Tools, os.Stderr)
	if err != nil {
		return err
	}
	return command.Run(&app{kit: kit, stdout: os.Stdout, stderr: os.Stderr})
}
