package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/term"

	"github.com/rml-notebooks/robustml/internal/proc"
)

// marker is the file whose presence says that a part is complete.
const marker = ".ready"

// A Part is a folder of the cache that is filled once. It counts as absent
// until it is complete, so an interrupted build is simply started again.
type Part struct {
	Dir   string   // The folder.
	Doing string   // What to tell the user during the build; empty if it is instant.
	Files []string // What Fill makes, from Dir or absolute. If one is lost, Fill runs again.

	// Fill fills Dir, which is empty. It runs its programs in the group.
	Fill func(ctx context.Context, g *proc.Group, dir string) error
}

// Ready reports whether the part has been built.
func (p Part) Ready() bool {
	for _, name := range append([]string{marker}, p.Files...) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(p.Dir, name)
		}
		if _, err := os.Stat(name); err != nil {
			return false
		}
	}
	return true
}

// Ensure builds the part unless it is ready. Of several processes that call it
// at once, one builds and the rest wait.
func (p Part) Ensure(ctx context.Context, log io.Writer) error {
	if p.Ready() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(p.Dir), 0o755); err != nil {
		return fmt.Errorf("%w: set RML_TOOLS to a folder that you can write to", err)
	}
	lock := flock.New(p.Dir + ".lock")
	defer func() { _ = lock.Close() }()
	locked, err := lock.TryLock()
	if err == nil && !locked {
		if p.Doing != "" {
			fmt.Fprintf(log, "Waiting for another run, which is %s.\n", p.Doing)
		}
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	if p.Ready() {
		return nil
	}
	stop := showProgress(log, p.Doing)
	err = p.build(ctx)
	stop(err == nil)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// build fills the folder in place and marks it last. Renaming a finished folder
// would not do, because Python environments record their own path.
func (p Part) build(ctx context.Context) error {
	if err := os.Remove(filepath.Join(p.Dir, marker)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := os.RemoveAll(p.Dir); err != nil {
		return err
	}
	if err := os.Mkdir(p.Dir, 0o755); err != nil {
		return err
	}
	g, err := proc.NewGroup()
	if err != nil {
		return err
	}
	err = p.Fill(ctx, g, p.Dir)
	g.Close()
	if err != nil {
		return errors.Join(err, os.RemoveAll(p.Dir))
	}
	return os.WriteFile(filepath.Join(p.Dir, marker), nil, 0o644)
}

// showProgress announces a step and counts its seconds until stop is called.
func showProgress(log io.Writer, doing string) (stop func(ok bool)) {
	if doing == "" {
		return func(bool) {}
	}
	fmt.Fprintf(log, "Set-up, needed only once: %s.\n", doing)
	every, end := 20*time.Second, "\n"
	if f, ok := log.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		every, end = time.Second, "\r"
	}
	start := time.Now()
	report := func(state, end string) {
		fmt.Fprintf(log, "  %-13s %3.0f s%s", state, time.Since(start).Seconds(), end)
	}
	quiet := Every(every, func() { report("working for", end) })
	return func(ok bool) {
		quiet()
		if ok {
			report("done in", "\n")
		} else {
			report("stopped after", "\n")
		}
	}
}

// Every calls report at intervals. Once stop has returned, it has been called for the last time.
func Every(interval time.Duration, report func()) (stop func()) {
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-tick:
				report()
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}

// Run runs a program of a build in dir, with env added to its environment.
// If it fails, the error holds the end of what it printed.
func Run(ctx context.Context, g *proc.Group, dir string, env []string, argv ...string) error {
	cmd := g.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Env, env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(string(out)), "\n")
		tail := strings.Join(lines[max(0, len(lines)-15):], "\n    ")
		return fmt.Errorf("%s %s: %w\n    %s", filepath.Base(argv[0]), argv[1], err, tail)
	}
	return nil
}
