// Package slurm submits the shards of a run to Slurm, as a job array with a merge job
// after it.
//
// A run lives in a folder, which every node must see:
//
//	run.json         the command, and how to submit it
//	rml              a copy of the rml command, which the jobs start
//	shard.sh         the script of a task of the array
//	shard.sh+1001    the same for a further array, which starts at that shard
//	merge.sh         the script of the merge job
//	shards/  logs/   a file for each shard
//	result.csv       the merged table
//	result.rml       the whole merged result
//
// No script holds any of the user's words. A task reads them from run.json and passes them
// straight to the program, so no shell ever sees them. What is done is read from the
// files, and what is under way from squeue, so there is no record to go stale.
package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rml-notebooks/robustml/rml/internal/output"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/shard"
)

const version = 1

// A Plan is what to run, and how.
type Plan struct {
	Shards int
	// Command is a program and its arguments, to be started in the folder Workdir. With
	// Own, it is the arguments of the run's own copy of rml.
	Command []Word
	Own     bool
	Workdir Word
	// Sbatch has options for every job, and MergeSbatch more for the merge job.
	Sbatch, MergeSbatch []Word
	// AtOnce is the most tasks of an array that run at once, or 0 for no limit.
	AtOnce int
}

// A Word is any string. JSON keeps it byte for byte, even if it is not UTF-8.
type Word string

// MarshalText escapes the word as Go does.
func (w Word) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(w))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

// UnmarshalText undoes MarshalText.
func (w *Word) UnmarshalText(text []byte) error {
	s, err := strconv.Unquote(`"` + string(text) + `"`)
	*w = Word(s)
	return err
}

// Words converts between lists of strings and of words.
func Words[To, From ~string](from []From) (to []To) {
	for _, s := range from {
		to = append(to, To(s))
	}
	return to
}

// A Run is a plan and its folder.
type Run struct {
	Plan
	Dir string // absolute
}

type stored struct {
	Version int
	Plan
}

// ErrNoRun is the error of [Open] for a folder that holds no run.
var ErrNoRun = errors.New("there is no run in it")

// Open returns the run in a folder.
func Open(dir string) (*Run, error) {
	path := filepath.Join(dir, "run.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q: %w", dir, ErrNoRun)
	} else if err != nil {
		return nil, err
	}
	var s stored
	err = json.Unmarshal(data, &s)
	switch {
	case s.Version > version:
		return nil, fmt.Errorf("%q has version %d, and this build reads up to %d; update rml", path, s.Version, version)
	case err != nil || s.Version < 1 || len(s.Command) == 0 || (shard.Shard{Count: s.Shards}).Check() != nil:
		return nil, fmt.Errorf("%q is damaged, or is not rml's; restore it, or name another --dir", path)
	}
	dir, err = canonical(dir)
	return &Run{s.Plan, dir}, err
}

// canonical returns the one name by which the folder's jobs are known in the queue.
func canonical(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// Create makes a run in a folder that is new or empty. Self is the file of the rml command.
func Create(dir string, p Plan, self string) (*Run, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 { // any fault shows below
		return nil, fmt.Errorf("%q holds other files; name a new or empty folder with --dir", dir)
	}
	program, err := os.ReadFile(self)
	if err := errors.Join(err, os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	dir, err = canonical(dir)
	if err != nil {
		return nil, err
	}
	r := &Run{p, dir}
	if err := os.Mkdir(r.path("shards"), 0o777); err != nil { // of two that race, one stops here
		return nil, err
	}
	return r, errors.Join(
		os.Mkdir(r.path("logs"), 0o777),
		os.WriteFile(r.path("rml"), program, 0o777),
		os.WriteFile(r.path(shardScript), fmt.Appendf(nil, shardScriptText, 0), 0o666),
		os.WriteFile(r.path(mergeScript), []byte(mergeScriptText), 0o666),
		r.save())
}

// Each script is given the run's folder. A task's has a place for its array's offset.
const (
	shardScript     = "shard.sh"
	shardScriptText = `#!/bin/sh
exec "$1/rml" task "$1" "$((%d + ${SLURM_ARRAY_TASK_ID:?}))"
`
	mergeScript     = "merge.sh"
	mergeScriptText = `#!/bin/sh
exec "$1/rml" merge "$1/shards" --out "$1/result.csv" --save "$1/result.rml" --overwrite
`
)

// Unused reports whether nothing has come of the run, and nothing will.
func (r *Run) Unused(ctx context.Context) bool {
	s, _, errQueue := r.queue(ctx)
	shards, err := os.ReadDir(r.path("shards"))
	return errQueue == nil && err == nil && !s.Busy() && len(shards) == 0
}

// Replace gives an unused run another plan.
func (r *Run) Replace(p Plan) error {
	if err := p.check(); err != nil {
		return err
	}
	r.Plan = p
	return r.save()
}

func (r *Run) save() error {
	data, err := json.MarshalIndent(stored{version, r.Plan}, "", "\t")
	if err != nil {
		return err
	}
	return output.Write(r.path("run.json"), append(data, '\n'))
}

func (r *Run) path(names ...string) string { return filepath.Join(r.Dir, filepath.Join(names...)) }

// Table returns the file of the merged table.
func (r *Run) Table() string { return r.path("result.csv") }

// Logs returns the folder of the jobs' output.
func (r *Run) Logs() string { return r.path("logs") }

// MergeLog returns the file of the merge job's output.
func (r *Run) MergeLog() string { return r.path("logs", "merge.log") }

func (r *Run) shard(index int) shard.Shard { return shard.Shard{Index: index, Count: r.Shards} }

func (r *Run) file(index int) string { return r.path("shards", r.shard(index).FileName()) }

// SameWork reports whether two plans give the same shards, however they are submitted.
func (p Plan) SameWork(q Plan) bool {
	return p.Shards == q.Shards && p.Own == q.Own && p.Workdir == q.Workdir && slices.Equal(p.Command, q.Command)
}

// done reports whether a shard's file is there and whole.
func (r *Run) done(index int) bool {
	p, err := part.Load(r.file(index))
	return err == nil && p.Shard == r.shard(index).String()
}

// merged reports whether the results are there, and no shard is newer.
func (r *Run) merged() bool {
	for _, name := range []string{r.Table(), r.path("result.rml")} {
		result, err := os.Stat(name)
		if err != nil {
			return false
		}
		for i := range r.Shards {
			if part, err := os.Stat(r.file(i)); err != nil || part.ModTime().After(result.ModTime()) {
				return false
			}
		}
	}
	return true
}

// Task runs the command for one shard, as a task of the array does.
func (r *Run) Task(ctx context.Context, index int, log io.Writer) error {
	if err := r.shard(index).Check(); err != nil {
		return err
	}
	words := Words[string](r.Command)
	if r.Own {
		words = slices.Insert(words, 0, r.path("rml"))
	}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = string(r.Workdir)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = append(cmd.Environ(), part.EnvShard+"="+r.shard(index).String(), part.EnvFile+"="+r.file(index),
		fmt.Sprint("GOMAXPROCS=", Cores()))
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("shard %v: %q: %w", r.shard(index), words[0], err)
	}
	if !r.done(index) {
		return fmt.Errorf("%q ended without saving shard %v; "+
			"it must call shard.Flags, and save its part in the task's File", words[0], r.shard(index))
	}
	return nil
}
