//go:build unix

// Package proc runs programs that cannot outlive the one that started them.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// watch is run by the leader of a group. Its input ends only when the owner of
// the group has died, however that came about, and then it cleans up.
const watch = `read -r _; rm -rf -- "$1"; kill -s KILL 0`

// maxDirLength leaves room in a group's folder for the names of Unix sockets,
// whose paths macOS limits to 104 bytes.
const maxDirLength = 60

// A Group is a process group with a private temporary folder. Its programs,
// their children and the folder go when the group is closed or its owner dies.
// Ctrl-C at the terminal does not reach them: the owner decides when they stop.
type Group struct {
	// Dir is the temporary folder. Only this user can enter it.
	Dir string

	leader   *exec.Cmd
	lifeline io.Closer
	closed   sync.Once
}

// NewGroup starts an empty group. The caller must close it.
func NewGroup() (*Group, error) {
	parent := os.TempDir()
	if len(parent) > maxDirLength {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "rml-")
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	g := &Group{Dir: dir, leader: exec.Command("/bin/sh", "-c", watch, "watch", dir)}
	g.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	g.lifeline, err = g.leader.StdinPipe()
	if err == nil {
		err = g.leader.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return g, nil
}

// Command prepares a program to run in the group, with the group's folder as
// its TMPDIR. The whole group is killed if ctx ends while the program runs.
func (g *Group) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), "TMPDIR="+g.Dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	cmd.Cancel = func() error { g.Close(); return nil }
	cmd.WaitDelay = time.Second // A child may hold the program's output open.
	return cmd
}

// Close kills every process of the group and removes its folder.
func (g *Group) Close() {
	g.closed.Do(func() {
		// The leader has not been waited for, so its number is still ours.
		_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
		_ = g.lifeline.Close()
		_ = g.leader.Wait()
		// A dying process may still create one last file.
		for try := 0; os.RemoveAll(g.Dir) != nil && try < 10; try++ {
			time.Sleep(20 * time.Millisecond)
		}
	})
}
