package nb

import (
	"fmt"
	"os"
	"sync"
)

// Must returns v, or fails the cell if err is not nil.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Check fails the cell if err is not nil. It prints the message to standard
// error, with no stack trace, and ends the process without running deferred
// calls.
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
		fmt.Fprintln(os.Stderr, errInterrupted)
		os.Exit(130) // what a shell reports after Ctrl-C
	}
	fmt.Fprintln(os.Stderr, "Error:", err)
	os.Exit(1)
}
