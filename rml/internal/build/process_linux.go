package build

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// openExecutable opens the running file, even if another has taken its name.
func openExecutable() (*os.File, error) { return os.Open("/proc/self/exe") }

// parent returns the name of the process that started this one, and when it began.
func parent() (name string, began time.Time) {
	const tick = 10 * time.Millisecond
	name, theirs := process(os.Getppid())
	_, ours := process(os.Getpid())
	// Round to the later tick: a script may save a file and call go in the same one.
	return name, started.Add(-time.Duration(ours-theirs-1) * tick)
}

// process returns a process's name, and its start in ticks since boot.
func process(pid int) (name string, start int) {
	const startField = 19 // after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, _ := strings.Cut(string(stat), " (")
	name, rest, _ = strings.Cut(rest, ") ")
	if fields := strings.Fields(rest); len(fields) > startField {
		if start, err := strconv.Atoi(fields[startField]); err == nil {
			return name, start
		}
	}
	return "", 0
}
