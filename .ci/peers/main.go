// Peers runs rml and the Python stack side by side, on the same data and threads.
//
//	go run ./.ci/peers          time and peak memory, as ratios
//	go run ./.ci/peers quick    the answers alone, on one small table
//	go run ./.ci/peers labels   how well the audit and cleanlab find wrong labels
//	go run ./.ci/peers real DIR the same, on your tables with real errors
//
// It prints Markdown, and fails if an answer of ours is worse than the peer's.
// The method is in docs/performance.md.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Python string `help:"A Python that has the peers. By default they are installed in your cache, with micromamba." placeholder:"PATH"`

	Speed  speedCommand  `cmd:"" default:"withargs" help:"Compare time and peak memory. This is the default."`
	Quick  quickCommand  `cmd:"" help:"Check the answers alone, on one small table."`
	Labels labelsCommand `cmd:"" help:"Find planted label errors in the shipped tables, against cleanlab."`
	Real   realCommand   `cmd:"" help:"Find real label errors in a folder of your tables, against cleanlab."`
	Ours   oursCommand   `cmd:"" hidden:"" help:"Do our side of the job on standard input."`
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var line commandLine
	command := kong.Parse(&line,
		kong.Name("peers"),
		kong.Description("Run rml and the Python stack side by side. See docs/performance.md."),
		kong.Vars{"rows": strings.Join(rowNames(), ","), "labelled": labelled},
		kong.BindTo(ctx, (*context.Context)(nil)))
	if command.Command() == "ours" {
		return command.Run()
	}
	b, err := newBench(ctx, line.Python)
	if err != nil {
		return err
	}
	defer b.close()
	return command.Run(b)
}
