package nb_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestCellEndsWhenItsKernelHasGone(t *testing.T) {
	t.Parallel()
	k := newKernel(t, t.TempDir(), libraryRoot(t)).compile(read(t, "testdata/display/main.go"))
	pipe := filepath.Join(k.notebook, "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	check(t, syscall.Mkfifo(pipe+"-back", 0o600))

	// This kernel never answers the progress bar.
	parent := exec.Command("/bin/sh", "-c", `"$0" progress & wait`, k.program())
	parent.Env = append(k.environment(), "GONB_PIPE="+pipe, "GONB_PIPE_BACK="+pipe+"-back")
	check(t, parent.Start())
	displays, err := os.Open(pipe)
	check(t, err)
	defer func() { _ = displays.Close() }()

	check(t, parent.Process.Kill())
	_ = parent.Wait() // It was killed.
	// The pipe ends with the cell.
	_, err = io.ReadAll(displays)
	check(t, err)
}
