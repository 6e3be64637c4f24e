package slurm

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rml-notebooks/robustml/rml/shard"
)

// reserved lists the options of sbatch that cannot be passed on.
var reserved = []struct{ long, short, advice string }{
	{"--array", "-a", "use --shards, and --at-once to limit the tasks that run together"},
	{"--wrap", "", "give the command after --"},
	{"--wait", "-W", "use rml submit --wait"},
	{"--clusters", "-M", "set SLURM_CLUSTERS, so that squeue looks there too"},
	{"--quiet", "-Q", "it hides the ID of the job"},
	{"--test-only", "", "try it with sbatch itself"},
}

// switches matches those short options of sbatch after which a word may hold another, as -HM does.
var switches = regexp.MustCompile(`^-[HOsv]+`)

func (p Plan) check() error {
	if p.AtOnce < 0 {
		return fmt.Errorf("cannot run %d tasks at once; use a positive number", p.AtOnce)
	}
	for _, option := range Words[string](slices.Concat(p.Sbatch, p.MergeSbatch)) {
		name, _, _ := strings.Cut(option, "=")
		for _, r := range reserved {
			abbreviates := len(name) > len("--") && strings.HasPrefix(r.long, name) // sbatch takes --cluster, or --arr
			if abbreviates || r.short != "" && strings.HasPrefix(switches.ReplaceAllString(name, "-"), r.short) {
				return fmt.Errorf("sbatch's %s cannot be passed on; %s", r.long, r.advice)
			}
		}
	}
	return shard.Shard{Count: p.Shards}.Check()
}

// A Submission is what [Run.Submit] found, and did about it.
type Submission struct {
	Status
	Submitted []int    // those of the missing shards that were queued
	Arrays    []string // the IDs of their jobs
	Merge     string   // the ID of the new merge job, or "" if none was needed
}

// Submit queues the shards that are missing, and sees that one merge job follows them
// and those already queued. It keeps the run's plan for the next time.
func (r *Run) Submit(ctx context.Context) (s Submission, err error) {
	if err := r.check(); err != nil {
		return s, err
	}
	lock := flock.New(r.path(".lock"))
	_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) { // as on some cluster file systems
		return s, err
	}
	defer lock.Close() //nolint:errcheck // it holds no data
	s.Status, err = r.Status(ctx)
	if err != nil {
		return s, err
	}
	if s.Merged || len(s.Missing) == 0 && len(s.merges) > 0 {
		return s, nil
	}

	if len(s.Missing) > 0 {
		if err := r.submitArrays(ctx, &s); err != nil {
			return s, err
		}
	}
	after := slices.Concat(s.arrays, s.Arrays)
	if len(s.merges) > 0 { // it would not wait for the new tasks
		if _, err := call(ctx, "scancel", append([]string{"--quiet"}, s.merges...)...); err != nil {
			return s, err
		}
	}
	// The merge runs however the tasks end. If one failed it names that shard, where a job
	// that waited for success would wait for ever.
	var dependency []string
	if len(after) > 0 {
		dependency = []string{"--dependency=afterany:" + strings.Join(after, ":")}
	}
	s.Merge, err = r.sbatch(ctx, mergeScript, "merge.log", slices.Concat(r.Sbatch, r.MergeSbatch), dependency...)
	if err != nil {
		return s, fmt.Errorf("the merge job was not queued; submit again, which will not repeat any shard: %w", err)
	}
	return s, r.save()
}

// sbatch submits a script, and returns the job's ID. Of two options the later wins, so the
// user's may change the name and the log, and not what is essential.
func (r *Run) sbatch(ctx context.Context, script, log string, options []Word, essential ...string) (string, error) {
	defaults := []string{"--job-name=rml-" + strings.TrimSuffix(script, ".sh"), "--output=" + logPattern(r.Logs(), log)}
	job := []string{"--parsable", r.path(script), r.Dir}
	out, err := call(ctx, "sbatch", slices.Concat(defaults, Words[string](options), essential, job)...)
	if err != nil {
		return "", err
	}
	// A site's own messages may come first, and the cluster's name after a semicolon.
	out = strings.TrimSpace(out)
	id, _, _ := strings.Cut(out[strings.LastIndexByte(out, '\n')+1:], ";")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil {
		return "", fmt.Errorf("sbatch printed %.200q and no job ID; check the options passed to it", out)
	}
	return id, nil
}

// logPattern returns Slurm's pattern for a file in a folder whose name is mere text. A
// backslash turns patterns off altogether, so in such a folder the tasks share one log.
func logPattern(dir, name string) string {
	if strings.Contains(dir, `\`) {
		return strings.ReplaceAll(dir, `\`, `\\`) + "/" + strings.ReplaceAll(name, "%a", "shards")
	}
	return strings.ReplaceAll(dir, "%", "%%") + "/" + name
}
