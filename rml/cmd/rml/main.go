// Rml applies the library to a table in a file:
//
//	rml audit FILE --label COLUMN     find the rows whose labels may be wrong
//	rml sweep FILE --label COLUMN     measure bias and variance against complexity
//	rml compare FILE --label COLUMN   rank the methods that suit the table
//	rml fit FILE --label COLUMN --save MODEL
//	                                  fit a model that withstands wrong labels
//	rml predict MODEL FILE            apply it to new rows
//	rml importance MODEL FILE         see which features it relies on
//	rml merge FILE...                 join the shards of a sweep or a comparison
//	rml submit -- COMMAND...          run those shards on a Slurm cluster
//
// The manual is docs/command-line.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
	"github.com/rml-notebooks/robustml/rml/internal/program"
	"github.com/rml-notebooks/robustml/rml/internal/slurm"
)

type commandLine struct {
	Audit      auditCommand      `cmd:"" help:"Find the rows whose labels may be wrong, and those that are merely hard."`
	Sweep      sweepCommand      `cmd:"" help:"Measure error, bias and variance as a model grows more complex."`
	Compare    compareCommand    `cmd:"" help:"Rank the methods that suit a table, best first."`
	Fit        fitCommand        `cmd:"" help:"Fit a model that withstands wrong labels, and save it."`
	Predict    predictCommand    `cmd:"" help:"Apply a saved model to the rows of a table."`
	Importance importanceCommand `cmd:"" help:"Measure how much a saved model relies on each feature."`
	Merge      mergeCommand      `cmd:"" help:"Join the shards of a sweep or a comparison."`
	Submit     submitCommand     `cmd:"" help:"Run a sweep or a comparison on a Slurm cluster."`
	Version    versionCommand    `cmd:"" help:"Print the version of this build."`
	Task       taskCommand       `cmd:"" hidden:"" help:"Run one shard of a submitted run."`

	Quiet bool `short:"q" help:"Print only the result, warnings and errors."`
}

const description = `Learn from a table whose rows may be hard or mislabelled.

FILE is CSV, TSV, xlsx, Parquet or JSON Lines, or - for standard input. Results go to standard output,
and all else to standard error.`

// An app is what every command works with.
type app struct {
	stdin  io.Reader
	stdout io.Writer
	*console
}

// Exit statuses.
const (
	failed      = 1
	misused     = 2
	interrupted = 130
)

func main() {
	runtime.GOMAXPROCS(slurm.Cores())
	memory.LimitHeap()
	log.SetOutput(io.Discard) // the library's warning of small weights repeats a notice of the table
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C ends the process at once
		// So does this, should it be stuck in a read from a terminal or a pipe.
		time.Sleep(2 * time.Second)
		fmt.Fprintln(os.Stderr, "\nrml: interrupted")
		os.Exit(interrupted)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run carries out a command line, and returns the exit status.
func run(ctx context.Context, arguments []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin, stdout, newConsole(stderr)}
	line, command, err := a.parse(arguments)
	if errors.Is(err, errHelped) {
		return 0
	} else if err != nil {
		a.fail(err)
		return misused
	}
	a.quiet = line.Quiet
	a.stdout = guarded(stdout)
	ctx = program.WithWarnings(ctx, func(warning string) { a.warn("%s", warning) })
	command.BindTo(rml.WithProgress(ctx, a.progress), (*context.Context)(nil))
	err = command.Run(a)
	a.erase()
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		a.fail(errors.New("interrupted"))
		return interrupted
	}
	failure, ok := errors.AsType[*fs.PathError](err)
	if ok && failure.Op == "write" && !strings.Contains(err.Error(), "make room") {
		err = fmt.Errorf("cannot write to %s (%w); make room, or send the output elsewhere", failure.Path, failure.Err)
	}
	a.fail(err)
	return failed
}

// errHelped means that the command line asked for help, which has been printed.
var errHelped = errors.New("help was printed, and nothing run")

func (a *app) parse(arguments []string) (*commandLine, *kong.Context, error) {
	if len(arguments) == 0 || arguments[0] == "help" {
		arguments = append(slices.Clone(arguments[min(1, len(arguments)):]), "--help")
	} else if arguments[0] == "--version" {
		arguments = []string{"version"}
	}
	line := new(commandLine)
	helped := false
	command, err := kong.Must(line,
		kong.Name("rml"), kong.Description(description),
		kong.Writers(a.stdout, a.stderr), kong.Exit(func(int) { helped = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.WithHyphenPrefixedParameters(true),
		kong.KindMapper(reflect.String, kong.MapperFunc(verbatim)),
	).Parse(arguments)
	if helped {
		return nil, nil, errHelped
	}
	if fault, ok := errors.AsType[*kong.ParseError](err); ok {
		//nolint:revive,staticcheck // it is shown as it is
		err = fmt.Errorf("%w\nSee %s --help.", err, helpFor(fault.Context))
	}
	if err == nil {
		err = checkRepeats(command)
	}
	return line, command, err
}

// checkRepeats refuses a second value for a flag that takes one, of which Kong would keep the last.
func checkRepeats(command *kong.Context) error {
	given := map[*kong.Flag]bool{}
	for _, step := range command.Path {
		flag := step.Flag
		if flag == nil || flag.IsBool() || flag.IsCumulative() {
			continue
		}
		if given[flag] {
			return fmt.Errorf("--%s is given more than once, but takes one value; choose one", flag.Name)
		}
		given[flag] = true
	}
	return nil
}

// verbatim reads a string as it was given. Kong's own way alters any that is not UTF-8, as
// the name of a file may be.
func verbatim(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

func helpFor(ctx *kong.Context) string {
	if ctx != nil && ctx.Selected() != nil {
		return "rml " + ctx.Selected().Name
	}
	return "rml"
}
