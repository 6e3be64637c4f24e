package slurm

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/output"
)

// A cluster limits both the size of an array and its highest index. So a large run is cut
// into arrays that each count from 0, and a task adds its array's offset to its index.
// The offset ends the name of the array's script, which is all that squeue shows of it.

// usualArraySize is Slurm's default MaxArraySize.
const usualArraySize = 1001

var arrayLimit = regexp.MustCompile(`(?:MaxArraySize\s*=\s*|max_array_tasks=)(\d+)`)

// arraySize returns the most tasks that the cluster takes in one array.
func arraySize(ctx context.Context) (int, error) {
	config, _ := call(ctx, "scontrol", "show", "config") // a site may hide it
	size := usualArraySize
	for i, match := range arrayLimit.FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(match[1])
		if i == 0 || limit < size {
			size = limit
		}
	}
	if size == 0 {
		return 0, errors.New("this cluster allows no job arrays; run each --shard as a job, and then rml merge")
	}
	return size, nil
}

// submitArrays queues the missing shards. After an error, s says which did get in.
func (r *Run) submitArrays(ctx context.Context, s *Submission) error {
	size, err := arraySize(ctx)
	if err != nil {
		return err
	}
	for rest := s.Missing; len(rest) > 0; {
		offset := rest[0] / size * size
		var indices []int
		for len(indices) < len(rest) && rest[len(indices)] < offset+size {
			indices = append(indices, rest[len(indices)]-offset)
		}
		id, err := r.submitArray(ctx, offset, indices, s.Arrays)
		if err != nil {
			return err
		}
		s.Arrays = append(s.Arrays, id)
		s.Submitted = append(s.Submitted, rest[:len(indices)]...)
		rest = rest[len(indices):]
	}
	return nil
}

func (r *Run) submitArray(ctx context.Context, offset int, indices []int, earlier []string) (id string, err error) {
	script, log := shardScript, "%a.log"
	if offset > 0 {
		script = fmt.Sprint(shardScript, "+", offset)
		log = fmt.Sprint(offset, "+", log)
		if err := output.Write(r.path(script), fmt.Appendf(nil, shardScriptText, offset)); err != nil {
			return "", err
		}
	}
	essential := []string{"--array=" + ints.Ranges(indices)}
	if r.AtOnce > 0 {
		essential[0] += fmt.Sprint("%", r.AtOnce)
		if earlier != nil { // Slurm's limit is on one array, so they take turns
			essential = append(essential, "--dependency=afterany:"+earlier[len(earlier)-1])
		}
	}
	options := append([]Word{"--open-mode=append"}, r.Sbatch...) // a log keeps why the last try failed
	return r.sbatch(ctx, script, log, options, essential...)
}

var offsetSuffix = regexp.MustCompile(`^\+\d+`)

// offsetOf reads an array's offset from what follows [shardScript] in its command.
func offsetOf(rest string) int {
	offset, _ := strconv.Atoi(offsetSuffix.FindString(rest)) // 0 if there is none
	return offset
}
