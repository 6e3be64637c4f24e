package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

//go:embed peers.py
var script []byte

// A job is one side's work on one table. Both sides read it as JSON.
type job struct {
	Work    string    // a key of works, here or in peers.py
	File    string    // CSV for reading, and otherwise as written by writeMatrix
	Columns int       // of features
	Rows    int       // to work on; any after them are for testing
	Classes int       // 0 if the label is a number
	Steps   []float64 // of a sweep's ladder, from the simplest model
	Rounds  int       // a sweep's replicates, or how many of cleanlab's folds to run
	Votes   [][3]int  // each is a row, an annotator and a class
	Threads int
	// Repeats is the most runs to time. No run starts after Seconds have been spent.
	Repeats int
	Seconds float64
}

// A result is what a side did with a job.
type result struct {
	Wall, CPU float64   // the least seconds of any run
	Peak      float64   // the process's MiB after the first run; 0 where it is unknown
	Answer    []float64 // what the row's check reads
}

// A bench starts the processes of both sides, and has a folder for their files.
type bench struct {
	dir, python string
}

func newBench(ctx context.Context, python string) (b *bench, err error) {
	if python == "" {
		python, err = install(ctx)
		if err != nil {
			return nil, err
		}
	}
	b = &bench{python: python}
	b.dir, err = os.MkdirTemp("", "peers")
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(b.path("peers.py"), script, 0o600); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) close() { _ = os.RemoveAll(b.dir) }

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// ours does a job in a new process of this program.
func (b *bench) ours(ctx context.Context, j job) (result, error) {
	self, err := os.Executable()
	if err != nil {
		return result{}, err
	}
	results, err := ask(exec.CommandContext(ctx, self, "ours"), j)
	if err != nil {
		return result{}, fmt.Errorf("our side of %s: %w", j.Work, err)
	}
	return results[0], nil
}

// peer does jobs in one new Python process.
func (b *bench) peer(ctx context.Context, jobs ...job) ([]result, error) {
	results, err := ask(exec.CommandContext(ctx, b.python, "-I", b.path("peers.py")), jobs...)
	if err != nil {
		return nil, fmt.Errorf("the peer's side of %s: %w", jobs[0].Work, err)
	}
	return results, nil
}

// ask gives a process jobs, a line each, and reads a result for each.
// The first job sets the threads.
func ask(cmd *exec.Cmd, jobs ...job) ([]result, error) {
	var in bytes.Buffer
	for _, j := range jobs {
		if err := json.NewEncoder(&in).Encode(j); err != nil {
			return nil, err
		}
	}
	cmd.Stdin, cmd.Stderr, cmd.Env = &in, os.Stderr, os.Environ()
	for _, name := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"} {
		cmd.Env = append(cmd.Env, name+"="+strconv.Itoa(jobs[0].Threads))
	}
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	results, lines := make([]result, len(jobs)), json.NewDecoder(bytes.NewReader(out))
	for i := range results {
		if err := lines.Decode(&results[i]); err != nil {
			return nil, fmt.Errorf("reading its result: %w", err)
		}
	}
	return results, nil
}
