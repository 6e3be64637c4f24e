package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/slurm"
)

type submitCommand struct {
	Command     []string `arg:"" optional:"" passthrough:"partial" help:"The arguments of rml sweep or rml compare, or a program of your own with its arguments. Leave it out to carry on with the run in --dir."`
	Dir         string   `default:"rml-run" placeholder:"DIR" help:"The folder for the run's shards, logs and results, which every node must see. The default is rml-run."`
	Shards      int      `placeholder:"N" help:"The number of shards, each one task of the array."`
	Sbatch      []string `sep:"none" placeholder:"OPTION" help:"Pass an option to sbatch, as in --sbatch=--time=30. Repeat it for more. They are kept for later submissions, until you give others."`
	MergeSbatch []string `sep:"none" placeholder:"OPTION" help:"Pass one more, for the merge job alone."`
	AtOnce      int      `placeholder:"N" help:"Run no more than this many tasks together."`
	Wait        bool     `xor:"mode" help:"Wait for the jobs, and print the merged table."`
	Status      bool     `xor:"mode" help:"Only say which shards are done, queued or missing."`
}

func (*submitCommand) Help() string {
	return `Submits a job array with a task for each shard, and a job that merges them into result.csv and
result.rml. Submit again to run only the shards that are missing; those still queued are left alone. A
program of your own must use package rml/shard.

Examples:

  rml submit --shards 20 --sbatch=--time=30 -- sweep big.csv --label y --replicates 2000
  rml submit --shards 20 --dir runs/mine --sbatch=--partition=short -- ./mine -gamma 2
  rml submit --dir runs/mine --wait`
}

func (c *submitCommand) Run(ctx context.Context, a *app) error {
	if len(c.Command) > 0 && c.Command[0] == "--" {
		c.Command = c.Command[1:]
	}
	if err := slurm.Available(); err != nil {
		return err
	}
	run, err := c.open(ctx, a)
	if err != nil {
		return err
	}
	if c.Status {
		s, err := run.Status(ctx)
		if err == nil {
			_, err = fmt.Fprintln(a.stdout, printable(describeRun(run, s)))
		}
		return err
	}
	s, err := run.Submit(ctx)
	if s.Arrays != nil {
		jobs := strings.Join(s.Arrays, " and job ")
		a.println(fmt.Sprintf("Submitted shards %s of %d as job %s.", ints.Ranges(s.Submitted), run.Shards, jobs))
		if len(run.Sbatch) > 0 {
			a.say("Options for sbatch: %s", strings.Join(slurm.Words[string](run.Sbatch), " "))
		}
		s.Queued = slices.Sorted(slices.Values(slices.Concat(s.Queued, s.Missing)))
		s.Missing = nil
	}
	if err != nil {
		return err
	}
	if s.Merge != "" {
		fmt.Fprintf(a.stderr, "Submitted the merge as job %s.\n", s.Merge)
	} else {
		a.say("Nothing needed submitting.")
	}
	a.say("%s", describeRun(run, s.Status))
	if c.Wait {
		return wait(ctx, a, run)
	}
	return nil
}

// open returns the run in the folder, with any new options for sbatch, or else starts one.
func (c *submitCommand) open(ctx context.Context, a *app) (*slurm.Run, error) {
	run, err := slurm.Open(c.Dir)
	if errors.Is(err, slurm.ErrNoRun) && !c.Status {
		return c.create(ctx, a)
	} else if err != nil {
		return nil, err
	}
	plan := run.Plan
	if len(c.Command) > 0 {
		plan, err = c.plan()
		if err != nil {
			return nil, err
		}
	}
	plan.Shards = cmp.Or(c.Shards, run.Shards)
	if !plan.SameWork(run.Plan) && !c.Status && run.Unused(ctx) { // the first try was refused, or every task failed
		if err := dryRun(ctx, a, plan); err != nil {
			return nil, err
		}
		if err := run.Replace(plan); err != nil {
			return nil, err
		}
	}
	if !plan.SameWork(run.Plan) {
		return nil, fmt.Errorf("%q holds another run, %d shards of %q in %q; "+
			"name a new --dir, or leave the command out to carry on with that one",
			c.Dir, run.Shards, run.Command, run.Workdir)
	}
	if c.Sbatch != nil {
		run.Sbatch = slurm.Words[slurm.Word](c.Sbatch)
	}
	if c.MergeSbatch != nil {
		run.MergeSbatch = slurm.Words[slurm.Word](c.MergeSbatch)
	}
	run.AtOnce = cmp.Or(c.AtOnce, run.AtOnce)
	return run, nil
}

func (c *submitCommand) create(ctx context.Context, a *app) (*slurm.Run, error) {
	if len(c.Command) == 0 || c.Shards == 0 {
		return nil, fmt.Errorf("there is no run in %q yet; "+
			"start one with --shards N and a command, as in rml submit --shards 10 -- sweep FILE --label COLUMN", c.Dir)
	}
	plan, err := c.plan()
	if err == nil {
		err = dryRun(ctx, a, plan)
	}
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return slurm.Create(c.Dir, plan, self)
}

func (c *submitCommand) plan() (slurm.Plan, error) {
	workdir, err := os.Getwd()
	if err != nil {
		return slurm.Plan{}, err
	}
	words := slices.Clone(c.Command)
	if filepath.Base(words[0]) == "rml" && len(words) > 1 {
		words = words[1:]
	}
	own := len(words) < len(c.Command) || slices.Contains([]string{"sweep", "compare", "audit"}, words[0])
	if !own { // a job may have another PATH
		program, err := exec.LookPath(words[0])
		if err == nil {
			words[0], err = filepath.Abs(program)
		}
		if err != nil {
			return slurm.Plan{}, fmt.Errorf(
				"the command must be sweep, compare, or the path of a built program: %w", err)
		}
	}
	return slurm.Plan{
		Shards: c.Shards, AtOnce: c.AtOnce, Own: own,
		Workdir: slurm.Word(workdir), Command: slurm.Words[slurm.Word](words),
		Sbatch: slurm.Words[slurm.Word](c.Sbatch), MergeSbatch: slurm.Words[slurm.Word](c.MergeSbatch),
	}, nil
}

// dryRun does all that a task would do before its first fit, so that a mistake is found
// here and not in every task after a wait in the queue.
func dryRun(ctx context.Context, a *app, plan slurm.Plan) error {
	if !plan.Own {
		return nil
	}
	line, command, err := a.parse(slurm.Words[string](plan.Command))
	if err != nil {
		return err
	}
	name := command.Selected().Name
	switch {
	case name != "sweep" && name != "compare":
		err = fmt.Errorf("rml %s cannot be sharded; submit sweep or compare", name)
	case line.Sweep.File == "-", slices.Contains(line.Compare.inputs(), standardInput):
		err = errors.New("a job cannot read standard input; name a file")
	case name == "sweep" && line.Sweep.sharded != sharded{}, name == "compare" && line.Compare.sharded != sharded{},
		line.Compare.Grid != nil:
		err = errors.New("rml submit chooses each task's shard and file; " +
			"leave --shard, --out, --save, --grid and --overwrite out of the command")
	case name == "sweep":
		_, err = line.Sweep.prepare(ctx, a)
	default:
		_, err = line.Compare.prepare(ctx, a)
	}
	return err
}

func describeRun(run *slurm.Run, s slurm.Status) string {
	var b strings.Builder
	for i, shards := range [][]int{s.Done, s.Queued, s.Missing} {
		if len(shards) > 0 {
			fmt.Fprintf(&b, "%-8s %s\n", []string{"Done:", "Queued:", "Missing:"}[i], ints.Ranges(shards))
		}
	}
	fmt.Fprintf(&b, "Logs:    %s\nResult:  %s", shellQuote(run.Logs()), shellQuote(run.Table()))
	if !s.Merged {
		b.WriteString(" (not yet merged)")
	}
	return b.String()
}

func wait(ctx context.Context, a *app, run *slurm.Run) error {
	s, err := run.Wait(ctx, func(ended int) {
		rml.ReportProgress(ctx, rml.Progress{Task: "of the shards", Done: ended, Total: run.Shards})
	})
	if err != nil {
		a.warn("the jobs go on; to wait for them again, run rml submit --wait --dir %s", shellQuote(run.Dir))
		return err
	}
	if len(s.Missing) > 0 {
		return fmt.Errorf("these shards of %d did not finish: %s; see why in %s, and submit again to run just those",
			run.Shards, ints.Ranges(s.Missing), shellQuote(run.Logs()))
	}
	log, _ := os.ReadFile(run.MergeLog()) // the user's own options may have sent it elsewhere
	if !s.Merged {
		return fmt.Errorf("the merge job failed; its log, %s, says:\n%s",
			shellQuote(run.MergeLog()), bytes.TrimSpace(log))
	}
	table, err := os.ReadFile(run.Table())
	if err != nil {
		return err
	}
	a.erase()
	_, err = a.stdout.Write(table)
	for line := range strings.Lines(string(log)) {
		if !a.quiet || strings.HasPrefix(line, "warning: ") {
			a.println(strings.TrimSuffix(line, "\n"))
		}
	}
	return err
}

// A taskCommand is what each task of the array starts.
type taskCommand struct {
	Dir   string `arg:""`
	Index int    `arg:""`
}

func (c *taskCommand) Run(ctx context.Context, a *app) error {
	run, err := slurm.Open(c.Dir)
	if err != nil {
		return err
	}
	return run.Task(ctx, c.Index, a.stderr)
}
