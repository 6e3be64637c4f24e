package nb

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// Must returns v, or fails the cell if err is not nil.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Check fails the cell if err is not nil. It prints the message to standard
// error, with the cell and the line of the call and of those that led to it,
// and ends the process without running deferred calls.
func Check(err error) {
	if err != nil {
		fail(err)
	}
}

// failing is locked for good by the first failure, so that only it is reported.
var failing sync.Mutex

func fail(err error) {
	failing.Lock()
	bar.close()
	if interrupted.Load() {
		if !gonbui.IsNotebook { // A kernel says so itself.
			fmt.Fprintln(os.Stderr, errInterrupted)
		}
		os.Exit(130) // what a shell reports after Ctrl-C
	}
	fmt.Fprintf(os.Stderr, "Error: %v\n%s", err, trace()) // in one write, so that the kernel reads each place whole
	os.Exit(1)
}

// deepest is how many calls a trace looks through.
const deepest = 256

// trace lists the notebook's lines among the calls in progress, innermost first and
// each once. They are places in the kernel's main.go, which it turns into cells and lines.
func trace() string {
	dir := os.Getenv(protocol.GONB_TMP_DIR_ENV)
	calls := make([]uintptr, deepest)
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls)])
	var places []string
	for more := dir != ""; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		place := fmt.Sprintf("%s:%d", frame.File, frame.Line)
		if filepath.Base(filepath.Dir(frame.File)) == filepath.Base(dir) && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if places == nil {
		return ""
	}
	return "  at " + strings.Join(places, "\n  called from ") + "\n"
}
