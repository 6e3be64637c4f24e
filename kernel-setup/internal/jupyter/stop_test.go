package jupyter

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// stubborn ignores interrupts, and has a child that does too. Both hold a pipe open, on which
// it says that it has begun.
const stubborn = `#!/bin/sh
trap '' INT TERM HUP
exec 3>"$GONB_DIR/alive"
sleep 3600 &
echo >&3
wait
`

// The cells that run stubborn, by the step at which they do.
var stuck = map[string]string{
	"compiling": "%goflags -toolexec=$HERE/stubborn\n%%\nprintln()",
	"running":   "%%\nsignal.Ignore(os.Interrupt)\nexec.Command(\"./stubborn\").Run()",
	"shell":     "!./stubborn; echo",
}

// getStuck queues a cell that runs stubborn. When it has begun, getStuck returns the cell's
// request, the kernel's process, and a function that waits until stubborn and its child have gone.
func (s sitting) getStuck(cell string) (id string, kernel int, gone func()) {
	path := filepath.Join(s.dir, "alive")
	s.must(syscall.Mkfifo(path, 0o600))
	s.must(os.WriteFile(filepath.Join(s.dir, "stubborn"), []byte(stubborn), 0o755))
	s.run(`!echo $PPID >kernel`)
	number, err := os.ReadFile(filepath.Join(s.dir, "kernel"))
	s.must(err)
	_, err = fmt.Sscan(string(number), &kernel)
	s.must(err)

	id = s.queue(os.Expand(cell, func(string) string { return s.dir }))
	alive, err := os.Open(path)
	s.must(err)
	s.Cleanup(func() { _ = alive.Close() })
	_, err = bufio.NewReader(alive).ReadString('\n')
	s.must(err)
	return id, kernel, func() {
		ended := make(chan error, 1)
		go func() {
			_, err := io.ReadAll(alive)
			ended <- err
		}()
		select {
		case err := <-ended:
			s.must(err)
		case <-time.After(patience):
			s.Fatal("a process lives on")
		}
	}
}

func TestStopEndsTheCellAndThoseQueued(t *testing.T) {
	for step, cell := range stuck {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			s := newSitting(t, tools.Headless)
			first, _, gone := s.getStuck(cell)
			second := s.queue("!touch second")
			s.send("interrupt", map[string]any{})
			if r := s.await(first); r.Status != "error" || r.Evalue != "interrupted" {
				t.Errorf("the cell ended with %+v", r)
			}
			if r := s.await(second); r.Status != "aborted" {
				t.Errorf("the next cell ended with %+v", r)
			}
			gone()
			s.run("%goflags \"\"\n%%\nprintln()")
		})
	}
}

func TestNothingOutlivesTheKernel(t *testing.T) {
	for step, cell := range stuck {
		for _, end := range []string{"restart", "kill"} {
			t.Run(step+"/"+end, func(t *testing.T) {
				t.Parallel()
				s := newSitting(t, tools.Headless)
				_, kernel, gone := s.getStuck(cell)
				if end == "kill" {
					s.must(syscall.Kill(kernel, syscall.SIGKILL))
				} else {
					s.send("shutdown", map[string]any{"restart": true})
				}
				gone()
			})
		}
	}
}
