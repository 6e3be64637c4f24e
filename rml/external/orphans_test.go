//go:build unix

package external_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// checkNoOrphan has a hung program's child hold a named pipe, which ends only once that child has.
func checkNoOrphan(t *testing.T, start func(pipe string), stop func()) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	if err := unix.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	start(path)
	pipe := must(os.Open(path))
	stop()
	if err := errors.Join(fixture.Err(io.ReadAll(pipe)), pipe.Close()); err != nil {
		t.Error(err)
	}
}

func TestNoProcessOutlivesACancelledFit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	errs := make(chan error)
	checkNoOrphan(t, func(pipe string) {
		go func() { errs <- fixture.Err(serving("hang", pipe).Fit(ctx, twoRows())) }()
	}, cancel)
	if err := <-errs; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNoProcessOutlivesAKilledParent(t *testing.T) {
	const variable = "RML_TEST_PIPE"
	if pipe, isParent := os.LookupEnv(variable); isParent {
		t.Fatal(serving("hang", pipe).Fit(t.Context(), twoRows()))
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	checkNoOrphan(t, func(pipe string) {
		parent.Env = append(os.Environ(), variable+"="+pipe)
		if err := parent.Start(); err != nil {
			t.Fatal(err)
		}
	}, func() {
		_ = parent.Process.Kill()
		_ = parent.Wait()
	})
}
