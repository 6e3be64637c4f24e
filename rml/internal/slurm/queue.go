package slurm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Status says how far a run has come. Each shard is in one of its three lists.
type Status struct {
	// Queued shards are waiting or running, and Missing ones are neither that nor Done.
	Done, Queued, Missing []int
	// Merged says that the results are there, and are of the shards as they now stand.
	Merged bool
	// The IDs of the run's arrays and merge jobs that have not ended.
	arrays, merges []string
}

// Busy reports whether any job of the run is waiting or running.
func (s Status) Busy() bool { return len(s.arrays)+len(s.merges) > 0 }

// Status asks the queue before it looks at the files, so a task that ends meanwhile is
// not taken for lost.
func (r *Run) Status(ctx context.Context) (Status, error) {
	s, queued, err := r.queue(ctx)
	if err != nil {
		return s, err
	}
	for i := range r.Shards {
		switch {
		case queued[i]:
			s.Queued = append(s.Queued, i)
		case r.done(i):
			s.Done = append(s.Done, i)
		default:
			s.Missing = append(s.Missing, i)
		}
	}
	s.Merged = len(s.Done) == r.Shards && r.merged()
	return s, ctx.Err()
}

// queue finds the run's jobs by their scripts, whatever the user has named them.
func (r *Run) queue(ctx context.Context) (s Status, queued map[int]bool, err error) {
	mark := rand.Text() // starts each record, since a path may hold a line break
	out, err := call(ctx, "squeue", "--me", "--all", "--noheader", "--array", "--states=all",
		"--format="+mark+"%F %K %T %o")
	if err != nil {
		return s, nil, err
	}
	queued = map[int]bool{}
	for record := range strings.SplitSeq(out, mark) {
		fields := strings.SplitN(record, " ", 4)
		if len(fields) < 4 || slices.Contains(ended, fields[2]) {
			continue
		}
		id, script := fields[0], fields[3]
		rest, isShard := strings.CutPrefix(script, r.path(shardScript))
		index, err := strconv.Atoi(fields[1])
		if err == nil && isShard {
			queued[offsetOf(rest)+index] = true
			if !slices.Contains(s.arrays, id) {
				s.arrays = append(s.arrays, id)
			}
		} else if strings.HasPrefix(script, r.path(mergeScript)) {
			s.merges = append(s.merges, id)
		}
	}
	return s, queued, nil
}

// ended lists the states of a job that will do no more work. COMPLETING is not one, since a
// task shows it while it is requeued. Nor is REVOKED: a sibling cluster is running that task.
var ended = []string{
	"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",
}

// Wait returns when no job of the run is left. It reports what it sees on the way, and
// asks less and less often, to spare the controller.
func (r *Run) Wait(ctx context.Context, report func(ended int)) (Status, error) {
	for pause := time.Second; ; pause = min(pause*5/4, time.Minute) {
		s, queued, err := r.queue(ctx)
		if err != nil {
			return s, err
		}
		if report(r.Shards - len(queued)); !s.Busy() {
			return r.Status(ctx)
		}
		select {
		case <-ctx.Done():
			return s, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// Available returns an error unless Slurm's commands are here.
func Available() error {
	for _, name := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(name); err != nil {
			return errors.New("Slurm's " + name + " is not on PATH; " +
				"run this on a login node of the cluster, or use --shard and rml merge by hand")
		}
	}
	return nil
}

// standingOption matches the variables that could hide a job from squeue, so that it would be
// doubled, and those that stand for reserved options of sbatch.
var standingOption = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SBATCH_(ARRAY_INX|WAIT)=)`)

// Cores returns the number of cores that Slurm gave this task, or else all that Go would
// use. Not every cluster keeps a task to its own. GOMAXPROCS has the last word.
func Cores() int {
	cores := runtime.GOMAXPROCS(0)
	for _, name := range []string{"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"} {
		given, _ := strconv.Atoi(os.Getenv(name))
		if given > 0 && os.Getenv("GOMAXPROCS") == "" {
			cores = min(cores, given)
		}
	}
	return cores
}

// call runs one of Slurm's commands, and returns its output.
func call(ctx context.Context, name string, arguments ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, arguments...)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), standingOption.MatchString)
	if os.Getenv("SBATCH_CLUSTERS") != "" { // the other commands must look where sbatch sends the jobs
		cmd.Env = append(cmd.Env, "SLURM_CLUSTERS="+os.Getenv("SBATCH_CLUSTERS"))
	}
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %s", name, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return string(out), nil
}
