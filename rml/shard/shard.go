package shard

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/internal/output"
	"github.com/rml-notebooks/robustml/rml/internal/part"
)

// maxCount is the most shards of one run.
const maxCount = 100_000

// A Shard is one of Count shares of a run. Index counts from 0.
type Shard struct {
	Index, Count int
}

// String returns the shard as I/N.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Check returns an error unless there is such a shard.
func (s Shard) Check() error {
	switch {
	case s.Count < 1 || s.Count > maxCount:
		return fmt.Errorf("shard: a run cannot have %d shards; use 1 to %d", s.Count, maxCount)
	case s.Index < 0 || s.Index >= s.Count:
		return fmt.Errorf("shard: there is no shard %v; shards count from 0, so use 0/%d to %d/%[2]d", s, s.Count, s.Count-1)
	}
	return nil
}

// MarshalText returns the shard as I/N.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a shard written as I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil {
		return fmt.Errorf("shard: %.40q is not a shard; write I/N, such as 0/4 for the first of four", text)
	}
	*s = Shard{index, count}
	return s.Check()
}

// Span returns the shard's share of n blocks of work: those from the first number up
// to, but not including, the second. With more shards than blocks, some get none.
func (s Shard) Span(n int) (from, to int) {
	if s.Count < 1 {
		return 0, 0
	}
	cut := func(i int) int { return n/s.Count*i + n%s.Count*i/s.Count }
	return cut(s.Index), cut(s.Index + 1)
}

// A Part is the result of one shard, as the bytes of its file. Their format is versioned.
type Part []byte

// Save writes the part to a file in one step, so a process that is killed leaves
// all of it or none.
func (p Part) Save(path string) error {
	if len(p) == 0 {
		return errors.New("shard: the part is empty; get one from biasvar.SweepShard or compare.RunShard")
	}
	return output.Write(path, p)
}

// A Task is what one process is asked to do.
type Task struct {
	Shard Shard
	File  string // where to save the part
}

// Flags adds -shard and -out to a set of flags, parses the arguments, and returns
// the task that they describe. Under rml submit, RML_SHARD and RML_SHARD_FILE in the
// environment describe it. By default it is the whole run, 0/1, and the file is named
// after the shard. It fails if the file cannot be written, or holds anything but an
// earlier part.
func Flags(flags *flag.FlagSet, arguments []string) (Task, error) {
	trail.Add(trail.Variable, part.EnvFile)
	trail.Add(trail.Variable, part.EnvShard)
	t := Task{Shard{0, 1}, os.Getenv(part.EnvFile)}
	text := os.Getenv(part.EnvShard)
	if text != "" {
		if err := t.Shard.UnmarshalText([]byte(text)); err != nil {
			return t, fmt.Errorf("%s: %w", part.EnvShard, err)
		}
	}
	flags.TextVar(&t.Shard, "shard", t.Shard, "do only share `I/N` of the run, counting from 0")
	flags.StringVar(&t.File, "out", t.File, "save the part in this `file` (default I-of-N"+extension+")")
	if err := flags.Parse(arguments); err != nil {
		return t, err
	}
	if t.File == "" {
		t.File = t.Shard.FileName()
	}
	if output.Foreign(t.File, part.Format.Name) {
		return t, fmt.Errorf("shard: %q exists, and is not a shard; name another file", t.File)
	}
	return t, output.Check(t.File)
}

// extension ends the usual name of a part's file.
const extension = ".shard"

// FileName returns the usual name of the shard's file, such as 2-of-8.shard.
func (s Shard) FileName() string { return fmt.Sprintf("%d-of-%d%s", s.Index, s.Count, extension) }
