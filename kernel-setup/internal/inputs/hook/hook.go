// Package hook logs the files and environment variables that a program asks
// package os for. It listens where "go test" does for its own cache.
//
// Nothing imports it: package inputs adds its source to each cell's program. It
// needs only what os needs, so it is initialised before os, and so before any
// package that could read a file.
package hook

import (
	"runtime"
	"sync"
	"syscall"
	_ "unsafe" // for go:linkname
)

// logger must match internal/testlog.Interface.
type logger interface {
	Getenv(key string)
	Stat(file string)
	Open(file string)
	Chdir(dir string)
}

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(logger)

func init() {
	path, ok := syscall.Getenv("RML_WATCH")
	if !ok {
		return
	}
	fd, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CLOEXEC, 0)
	check(err)
	l := &log{fd: fd, seen: map[string]bool{}}
	l.add("start", "", "")
	setLogger(l)
}

// A log is a file of events. Each is five fields that end in a zero byte: the
// action, the function that asked, the working folder, the name, and whether a
// file of that name was there. Package rml/internal/trail reads it too.
type log struct {
	fd   int
	mu   sync.Mutex
	seen map[string]bool
}

func (l *log) Getenv(key string) { l.add("getenv", "", key) }
func (l *log) Stat(file string)  { l.addFile("stat", file) }
func (l *log) Open(file string)  { l.addFile("open", file) }
func (l *log) Chdir(string)      {}

func (l *log) addFile(action, name string) {
	dir, _ := syscall.Getwd() // If it has gone, no relative name leads anywhere.
	l.add(action, dir, name)
}

func (l *log) add(action, dir, name string) {
	for i := range len(name) {
		if name[i] == 0 { // No file has such a name.
			return
		}
	}
	event := action + "\x00" + caller() + "\x00" + dir + "\x00" + name + "\x00"
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen[event] && action != "open" { // nb.Keep must learn of every opening.
		return
	}
	l.seen[event] = true
	if dir != "" && syscall.Stat(name, new(syscall.Stat_t)) == nil {
		event += "there"
	}
	for rest := []byte(event + "\x00"); len(rest) > 0; {
		n, err := syscall.Write(l.fd, rest)
		check(err)
		rest = rest[n:]
	}
}

// caller names the function on whose behalf the standard library is acting.
func caller() string {
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for {
		frame, more := frames.Next()
		if !more || !passesOn(frame.Function) {
			return frame.Function
		}
	}
}

func passesOn(function string) bool {
	for _, prefix := range [...]string{"gonb_", "internal/testlog.", "os.", "os/exec.", "io/fs.", "path/filepath.", "go/"} {
		if len(function) >= len(prefix) && function[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// check ends the program rather than let an input go unseen.
func check(err error) {
	if err != nil {
		panic("render cannot log the files that the cell reads: " + err.Error())
	}
}
