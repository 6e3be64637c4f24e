package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// An event is one entry in the log of package hook.
type event struct {
	action, caller, dir, name string
	there                     bool
}

var (
	// bookkeeper matches the functions that talk to the kernel, look after kept results or
	// label a shard. What they read is covered by the packages' hash, or changes no result.
	bookkeeper = regexp.MustCompile(`^(` + regexp.QuoteMeta(gonb) + `/|` + regexp.QuoteMeta(library) +
		`/rml/internal/((build|cache|source|trail)\.|part\.processor$))`)
	// keyMaker is the package in which nb.Keep tries every string as a file's name.
	// It goes on to open those that are files, and that counts.
	keyMaker = library + "/rml/nb/internal/key."
	// runVariable matches the environment variables that are set for each run.
	runVariable = regexp.MustCompile(`^(TMPDIR|PWD|GONB_.*|RML_(CACHE|HEADLESS|TRAIL))$`)
)

func (e event) matters() bool {
	return !bookkeeper.MatchString(e.caller) && (e.action != "stat" || !strings.HasPrefix(e.caller, keyMaker))
}

// readEvents adds the files and variables that the cells asked for.
func (w *Watch) readEvents(r *Run) error {
	log, err := os.ReadFile(w.path("events"))
	if err != nil {
		return err
	}
	if len(log) == 0 && w.compiled {
		r.Untracked = append(r.Untracked, "the files that it reads cannot be watched with this Go and its flags")
	}
	opened, wasThere := map[string]bool{}, map[string]bool{}
	for f := range slices.Chunk(strings.Split(string(log), "\x00"), 5) {
		if len(f) < 5 {
			break
		}
		switch e := (event{f[0], f[1], f[2], f[3], f[4] != ""}); {
		case e.action == "start" || e.name == "" || !e.matters():
		case e.action == "getenv":
			if !runVariable.MatchString(e.name) {
				r.Env[e.name] = envSum(e.name)
			}
		default:
			path := e.name
			if !filepath.IsAbs(path) {
				path = e.dir + "/" + path
			}
			if _, seen := wasThere[path]; !seen {
				wasThere[path] = e.there
			}
			opened[path] = opened[path] || e.action == "open"
		}
	}
	for _, path := range slices.Sorted(maps.Keys(opened)) {
		if !within(w.scratch, path) && !within(os.DevNull, path) {
			w.addFile(r, File{Path: path, Opened: opened[path]}, wasThere[path])
		}
	}
	return nil
}

// addFile records a file as it is now, if that is how the cells found it.
func (w *Watch) addFile(r *Run, f File, wasThere bool) {
	f.State = f.look()
	switch there := f.State != absent; {
	case f.State == unknown:
		r.Untracked = append(r.Untracked, fmt.Sprintf("it opens what is not a readable file: %q", f.Name()))
	case there != wasThere, there && f.State != folder && touched(f.Path, w.started):
		r.Untracked = append(r.Untracked, fmt.Sprintf("a file is written while it runs: %q", f.Name()))
	default:
		r.Files = append(r.Files, f)
	}
}

// readTrail adds the seeds and tables that the library noted, as package
// rml/internal/trail describes.
func (w *Watch) readTrail(r *Run) error {
	trail, err := os.ReadFile(w.path("trail"))
	for line := range strings.Lines(string(trail)) {
		switch f := strings.Fields(line); {
		case len(f) == 2 && f[0] == "seed":
			if seed, err := strconv.ParseUint(f[1], 10, 64); err == nil {
				r.Seeds = append(r.Seeds, seed)
			}
		case len(f) == 3 && f[0] == "table":
			r.Tables = append(r.Tables, notebook.Data{Name: f[1], SHA256: f[2]})
		}
	}
	slices.Sort(r.Seeds)
	slices.SortFunc(r.Tables, func(a, b notebook.Data) int { return cmp.Compare(a.Name, b.Name) })
	r.Seeds, r.Tables = slices.Compact(r.Seeds), slices.Compact(r.Tables)
	return err
}
