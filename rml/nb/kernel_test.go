package nb_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// A kernel compiles and runs cells as GoNB does: in a module with a random name,
// joined to the library by go.work, with the program beside its source.
type kernel struct {
	t        testing.TB
	dir      string // the temporary module
	notebook string // the working directory, which also holds the cache
}

func newKernel(t testing.TB, notebook string, modules ...string) *kernel {
	t.Helper()
	k := &kernel{t: t, dir: filepath.Join(t.TempDir(), fmt.Sprintf("gonb_%08x", rand.Uint32())), notebook: notebook}
	check(t, os.Mkdir(k.dir, 0o700))
	k.goCommand("mod", "init", filepath.Base(k.dir))
	k.goCommand(append([]string{"work", "init", "."}, modules...)...)
	return k
}

func libraryRoot(t testing.TB) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	check(t, err)
	return root
}

func (k *kernel) environment() []string {
	return append(os.Environ(), "GOWORK=", "GOFLAGS=", "RML_HEADLESS=", "GONB_PIPE=",
		"GONB_TMP_DIR="+k.dir, "RML_CACHE="+filepath.Join(k.notebook, "cache"))
}

func (k *kernel) goCommand(args ...string) {
	k.t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = k.dir, append(k.environment(), "PWD="+k.dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		k.t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
}

func (k *kernel) program() string { return filepath.Join(k.dir, filepath.Base(k.dir)) }

func (k *kernel) compile(source string) *kernel {
	k.t.Helper()
	write(k.t, filepath.Join(k.dir, "main.go"), source)
	k.goCommand("build", "-ldflags=-s -w", "-o", k.program())
	return k
}

// A cell is a run of the compiled program.
type cell struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (k *kernel) cell(args ...string) *cell {
	c := &cell{Cmd: exec.CommandContext(k.t.Context(), k.program(), args...)}
	c.Dir, c.Env, c.Stdout, c.Stderr = k.notebook, k.environment(), &c.stdout, &c.stderr
	return c
}

// output runs a cell that must succeed without a warning.
func (k *kernel) output(args ...string) string {
	k.t.Helper()
	c := k.cell(args...)
	if err := c.Run(); err != nil || c.stderr.Len() > 0 {
		k.t.Fatalf("cell %q: %v\n%s", args, err, &c.stderr)
	}
	return strings.TrimSpace(c.stdout.String())
}

// wantFailure runs a cell that must fail with a one-line message, and then its place.
func (k *kernel) wantFailure(name, message string) {
	k.t.Helper()
	c := k.cell(name)
	err := c.Run()
	got, trace, _ := strings.Cut(c.stderr.String(), "\n")
	if c.ProcessState.ExitCode() != 1 || !strings.Contains(got, message) || !strings.HasPrefix(trace, "  at "+k.dir) {
		k.t.Errorf("cell %q: %v with %q, want failure with %q", name, err, &c.stderr, message)
	}
}

// connect gives c the kernel's pipes. Its displays arrive on the channel, which
// is closed when it ends. It must display something.
func (k *kernel) connect(c *cell) <-chan protocol.DisplayData {
	dir := k.t.TempDir()
	in, out := filepath.Join(dir, "in"), filepath.Join(dir, "out")
	check(k.t, syscall.Mkfifo(in, 0o600))
	check(k.t, syscall.Mkfifo(out, 0o600))
	c.Env = append(c.Env, "GONB_PIPE="+in, "GONB_PIPE_BACK="+out)

	displays := make(chan protocol.DisplayData, 1000)
	go func() {
		defer close(displays)
		// An error here leaves the test without the displays that it wants.
		r, _ := os.Open(in)
		w, _ := os.OpenFile(out, os.O_WRONLY, 0)
		defer func() { _, _ = r.Close(), w.Close() }()
		decoder, encoder := gob.NewDecoder(r), gob.NewEncoder(w)
		var unsynced []protocol.DisplayData // like GoNB at its worst, lose what is not followed by a sync
		for {
			var d protocol.DisplayData
			if decoder.Decode(&d) != nil {
				return
			}
			sync, ok := d.Data[protocol.MIMECommValue].(protocol.CommValue)
			if !ok {
				unsynced = append(unsynced, d)
				continue
			}
			for _, d := range unsynced {
				displays <- d
			}
			unsynced = nil
			_ = encoder.Encode(protocol.CommValue{Address: protocol.GonbuiSyncAckAddress, Value: sync.Value})
		}
	}()
	return displays
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

// edit replaces old, which must be there, in text.
func edit(t testing.TB, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("there is no %q to edit", old)
	}
	return strings.ReplaceAll(text, old, replacement)
}
