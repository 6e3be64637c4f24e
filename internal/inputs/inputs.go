// Package inputs decides whether a result is stale, for nb.Keep, a comparison's store
// and render alike. docs/caching.md gives the rules as a user meets them.
//
// A result is stored under a hash of the code and the values that made it, and a
// [Graph] hashes the packages in that code. What else it used is found in two ways:
// [Graph.Scan] reads the user's code, and the library leaves notes as it runs. [Observe]
// turns both into the [Inputs] that are stored with the result and checked before reuse.
package inputs

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// Inputs are the files and the environment variables behind a result.
type Inputs struct {
	Files     []File            `json:"files"`
	Env       map[string]string `json:"env"`       // A hash of each variable.
	Untracked []string          `json:"untracked"` // Why there may be more, if there may.
}

// Observe records the present state of what the notes name, for work that began at
// the given time and has just ended.
func Observe(notes []trail.Note, began time.Time) Inputs {
	in := Inputs{Env: map[string]string{"GODEBUG": variableSum("GODEBUG")}} // The runtime reads that one.

	filled := map[string]bool{} // The folders that the work itself has changed.
	for _, note := range notes {
		if note.Kind == trail.Wrote {
			filled[filepath.Dir(note.Value)] = true
		}
	}
	for _, note := range trail.Sorted(notes) {
		if note.Kind == trail.Variable {
			in.Env[note.Value] = variableSum(note.Value)
		}
		if note.Kind != trail.Read && note.Kind != trail.Wrote {
			continue
		}
		f := File{Path: note.Value, Written: note.Kind == trail.Wrote, State: state(note.Value)}
		switch {
		case f.Written && f.State == Unknown: // Such as standard output.
		case f.State == Unknown:
			in.Untracked = append(in.Untracked, fmt.Sprintf("it opens what is not a readable file: %q", f.Name()))
		case !f.Written && !filled[filepath.Clean(f.Path)] && ChangedAfter(f.Path, began):
			in.Untracked = append(in.Untracked, fmt.Sprintf("a file that it reads changes while it runs: %q", f.Name()))
		default:
			in.Files = append(in.Files, f)
		}
	}
	return in
}

// Doubt begins the reason for repeating work whose inputs were not all tracked.
const Doubt = "inputs unknown, because "

// Changed says why the work must be repeated, or returns "" if it need not be.
func (in Inputs) Changed() string {
	if len(in.Untracked) > 0 {
		return Doubt + in.Untracked[0]
	}
	for _, f := range in.Files {
		if f.Changed() {
			return fmt.Sprintf("%q changed", f.Name())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Env)) {
		if in.Env[name] != variableSum(name) {
			return fmt.Sprintf("the environment variable %q changed", name)
		}
	}
	return ""
}

// These variables stand for the local time zone, the number of cores and the working
// folder, however those are set.
const (
	zoneVariable   = "TZ"
	coresVariable  = "GOMAXPROCS"
	folderVariable = "PWD"
)

func variableSum(name string) string {
	value, set := os.LookupEnv(name)
	parts := []string{fmt.Sprint(set), value}
	switch name {
	case folderVariable:
		parts = append(parts, fmt.Sprint(os.Getwd()))
	case coresVariable:
		parts = append(parts, fmt.Sprint(runtime.NumCPU(), runtime.GOMAXPROCS(0)))
	case zoneVariable: // Each change of the clocks, over the years that zone files list.
		t := time.Date(1800, 1, 1, 0, 0, 0, 0, time.Local)
		for !t.IsZero() && t.Year() < 2038 {
			parts = append(parts, t.String())
			_, t = t.ZoneBounds()
		}
	}
	return Sum(parts...)
}

// Sum hashes some strings.
func Sum(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
