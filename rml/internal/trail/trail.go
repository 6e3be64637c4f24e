// Package trail tells render which seeds and tables a cell used, so that its
// page can say so. Render names a file in RML_TRAIL, and the cell appends lines:
//
//	seed N
//	table NAME SHA256
//
// With no such file, nothing is done.
package trail

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
)

var file = sync.OnceValue(func() *os.File {
	f, _ := os.OpenFile(os.Getenv("RML_TRAIL"), os.O_RDWR|os.O_APPEND, 0) // nil if nobody listens
	return f
})

// noted holds the seeds written since the last call of [Record].
var noted sync.Map

// Seed notes that a seed was used.
func Seed(seed uint64) {
	if f := file(); f != nil {
		if _, again := noted.LoadOrStore(seed, true); !again {
			fmt.Fprintln(f, "seed", seed)
		}
	}
}

// heading begins a recording, so that even one without notes is not empty.
const heading = "trail 1\n"

// Record starts a recording, which the function that it returns ends. That
// gives the notes made in between, or nothing if nobody was listening.
func Record() func() []byte {
	f := file()
	info, err := f.Stat() // an error for nil
	noted.Clear()
	return func() []byte {
		if err != nil {
			return nil
		}
		notes, err := since(f, info.Size())
		if err != nil {
			return nil
		}
		return []byte(heading + strings.Join(slices.Compact(slices.Sorted(strings.Lines(notes))), ""))
	}
}

// Replay makes recorded notes again, for work that is not repeated. It reports
// false if notes are wanted and none were recorded: then the work must be done.
func Replay(recording []byte) bool {
	f := file()
	if f == nil {
		return true
	}
	notes, ok := bytes.CutPrefix(recording, []byte(heading))
	if ok {
		_, err := f.Write(notes)
		ok = err == nil
	}
	return ok
}
