package tools

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// counted returns a part that makes one file, and the count of its builds.
func counted(t *testing.T) (Part, *atomic.Int32) {
	builds := new(atomic.Int32)
	return Part{
		Dir: filepath.Join(t.TempDir(), "part"), Doing: "testing", Files: []string{"tool"},
		Fill: func(ctx context.Context, g *proc.Group, dir string) error {
			builds.Add(1)
			return Run(ctx, g, dir, nil, "sh", "-c", `test -z "$(ls -A)" && sleep 0.1 && touch tool`)
		},
	}, builds
}

func TestRunsAtOnceBuildOnce(t *testing.T) {
	part, builds := counted(t)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if err := part.Ensure(t.Context(), io.Discard); err != nil || !part.Ready() {
				t.Errorf("Ensure = %v, Ready = %v", err, part.Ready())
			}
		})
	}
	runs.Wait()
	if n := builds.Load(); n != 1 {
		t.Errorf("built %d times", n)
	}
}

func TestIncompletePartIsBuiltAfresh(t *testing.T) {
	for _, lost := range []string{marker, "tool"} {
		part, builds := counted(t)
		err := errors.Join(part.Ensure(t.Context(), io.Discard), os.Remove(filepath.Join(part.Dir, lost)), part.Ensure(t.Context(), io.Discard))
		if err != nil || builds.Load() != 2 || !part.Ready() {
			t.Errorf("without %s: error %v after %d builds", lost, err, builds.Load())
		}
	}
}

func TestInterruptedBuildLeavesNothing(t *testing.T) {
	part, _ := counted(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	part.Fill = func(ctx context.Context, g *proc.Group, dir string) error {
		time.AfterFunc(100*time.Millisecond, cancel)
		return Run(ctx, g, dir, nil, "sh", "-c", "touch tool; sleep 600")
	}
	if err := part.Ensure(ctx, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("Ensure = %v", err)
	}
	if _, err := os.Stat(part.Dir); err == nil {
		t.Error("the half-built folder remains")
	}
}

func TestSetUpWithoutNetworkSaysSo(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	kit, err := Find(t.Context(), ".", t.TempDir(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := kit.Prepare(t.Context(), Headless); err == nil || !strings.Contains(err.Error(), "check the network") {
		t.Errorf("Prepare = %v", err)
	}
}

// Cells link the module's gonbui and talk to the pinned kernel through it.
func TestKernelPinMatchesTheModule(t *testing.T) {
	mod, err := os.ReadFile("../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	version := func(mod string) string {
		_, rest, _ := strings.Cut(mod, "github.com/janpfeifer/gonb v")
		return strings.Fields(rest)[0]
	}
	if want, got := version(string(mod)), version(asset("pins/kernel.mod")); got != want {
		t.Errorf("the kernel is GoNB %s, but go.mod requires %s", got, want)
	}
}

func TestFindRefusesAComma(t *testing.T) {
	comma := filepath.Join(t.TempDir(), "a,b")
	if err := writeFiles(comma, map[string]string{"go.mod": "module m\n"}, 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Find(t.Context(), comma, "", io.Discard); err == nil || !strings.Contains(err.Error(), "comma") {
		t.Errorf("Find = %v", err)
	}
}

func TestSetUpSkipsCommandsAndHeavyReaders(t *testing.T) {
	const listing = `rml M/rml fmt
table M/rml/table M/rml M/rml/table/internal/cells
xlsx M/rml/table/xlsx M/rml/table
every M/rml/every M/rml/table/xlsx
fixture M/rml/internal/fixture testing
main M/rml/cmd/rml M/rml
`
	got := strings.Join(worthBuilding(strings.ReplaceAll(listing, "M", workspace.Module)), " ")
	if want := workspace.Module + "/rml " + workspace.Module + "/rml/table"; got != want {
		t.Errorf("set-up would build %s, want %s", got, want)
	}
}
