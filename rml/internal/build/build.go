// Package build finds the sources from which the running program was compiled,
// and hashes its packages as they were then.
package build

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

var (
	// ErrNoSource means that the program was not compiled just now, in the way that was asked about.
	ErrNoSource = errors.New("the program's source is not at hand")
	// ErrEdited means that the files on disk may no longer be those that were compiled.
	ErrEdited = errors.New("a source file changed after the program was compiled")
)

var started = time.Now()

// A Build says how the running program was made.
type Build struct {
	Dir   string   // the folder of its main package
	Files []string // the Go files there, whether or not they were compiled
	Info  *debug.BuildInfo

	began time.Time // a moment before the compiler read any file
}

// Cell returns the build of a notebook's cell. The kernel writes the source just
// before it compiles, which dates the build.
func Cell() (*Build, error) {
	dir := os.Getenv("GONB_TMP_DIR")
	executable, err := os.Executable()
	if err != nil || !sameFile(filepath.Dir(executable), dir) {
		return nil, ErrNoSource
	}
	b, err := open(dir)
	if err != nil {
		return nil, err
	}
	for _, path := range b.Files {
		if t := changed(path); t.After(b.began) {
			b.began = t
		}
	}
	if b.Files == nil || b.began.After(changed(executable)) {
		return nil, ErrEdited
	}
	return b, nil
}

// GoRun returns the build of a program that the go command has compiled and started.
func GoRun() (*Build, error) {
	name, began := parent()
	callers := make([]uintptr, 256)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	var dir string
	for more := name == "go"; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "main.") {
			dir = filepath.Dir(frame.File) // the outermost is never code inlined from elsewhere
		}
	}
	b, err := open(dir)
	if err == nil {
		b.began = began
	}
	return b, err
}

func open(dir string) (*Build, error) {
	info, ok := debug.ReadBuildInfo()
	if !ok || !filepath.IsAbs(dir) {
		return nil, ErrNoSource
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	b := &Build{Dir: dir, Info: info}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			b.Files = append(b.Files, filepath.Join(dir, entry.Name()))
		}
	}
	return b, nil
}

// Unedited returns [ErrEdited] if any of the files has changed since the build began.
// Call it after reading them, so that no edit falls between.
func (b *Build) Unedited(paths ...string) error {
	for _, path := range paths {
		if changed(path).After(b.began) {
			return ErrEdited
		}
	}
	return nil
}

// Owns reports whether a file name from the runtime is in the main package.
func (b *Build) Owns(file string) bool {
	dir := filepath.Dir(file)
	return dir == b.Info.Main.Path || sameFile(dir, b.Dir) // the first with -trimpath
}

// changed returns when a file last changed, or the present if that is unknown.
// Unlike the time of modification, no copy or checkout can set it back.
func changed(path string) time.Time {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return time.Now()
	}
	return time.Unix(stat.Ctim.Unix())
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
