package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/rml-notebooks/robustml"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// carried returns the module as it was when this program was built.
func carried() workspace.Source {
	src := workspace.Source{Files: robustml.Sources}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != workspace.Unreleased {
		src.Release = info.Main.Version
	}
	return src
}

// version returns this program's release, such as v1.2.0, or "devel".
func version() string { return cmp.Or(carried().Release, "devel") }

func printVersion(w io.Writer) error {
	pin, err := carried().Pin()
	if err == nil {
		fmt.Fprintf(w, "kernel-setup %v %s %s/%s\n", pin, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	}
	return err
}

type versionCommand struct{}

func (versionCommand) Run(a *app) error { return printVersion(a.stdout) }

type versionFlag bool

// BeforeReset answers the flag before kong can ask for a command.
func (versionFlag) BeforeReset(parser *kong.Kong) error {
	err := printVersion(parser.Stdout)
	if err == nil {
		parser.Exit(0)
	}
	return err
}
