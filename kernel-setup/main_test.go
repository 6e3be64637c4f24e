package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// TestMain lets the tests run this binary as the real program.
func TestMain(m *testing.M) {
	if os.Getenv("KERNEL_SETUP_TEST") == "main" {
		main()
		return
	}
	os.Exit(m.Run())
}

// A project is a small module of notebooks, with folders of its own for all that
// the program writes. Only what takes long to build is shared with the user's cache.
type project struct {
	*testing.T
	root, tools, scratch, jupyter string
	env                           []string
}

func newProject(t *testing.T) *project {
	t.Parallel()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	scratch, err := proc.NewGroup() // Its folder's name is short enough for sockets.
	must(t, err)
	t.Cleanup(scratch.Close)
	p := &project{
		T: t, root: filepath.Join(base, "my book's $HOME"), tools: filepath.Join(base, "the tools"),
		scratch: scratch.Dir, jupyter: filepath.Join(base, "jupyter"),
	}
	p.write("go.mod", "module example.org/book\n\ngo 1.26.0\n")
	p.write("rml/rml.go", "package rml\n\nconst Answer = 42\n")

	must(t, os.Mkdir(p.tools, 0o755))
	p.share((*tools.Kit).Kernel)
	return p
}

// share gives the project a part from the user's cache, so that it is built once for all tests.
func (p *project) share(which func(*tools.Kit) tools.Part) {
	kit, err := tools.Find(p.Context(), ".", os.Getenv("RML_TOOLS"), os.Stderr)
	must(p.T, err)
	part := which(kit)
	must(p.T, part.Ensure(p.Context(), os.Stderr))
	must(p.T, os.Symlink(part.Dir, filepath.Join(p.tools, filepath.Base(part.Dir))))
}

// newLibraryProject returns a project for cells that use the real library.
func newLibraryProject(t *testing.T) *project {
	p := newProject(t)
	p.share((*tools.Kit).Library)
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *project) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.root, name)
}

func (p *project) write(name, content string) {
	p.Helper()
	must(p.T, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	must(p.T, os.WriteFile(p.path(name), []byte(content), 0o755))
}

func (p *project) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(p.path(name))
	must(p.T, err)
	return string(content)
}

func (p *project) exists(name string) bool {
	_, err := os.Stat(p.path(name))
	return err == nil
}

// notebook writes notebooks/NAME.ipynb. A cell that starts with # is Markdown.
func (p *project) notebook(name string, sources ...string) {
	p.Helper()
	var cells []map[string]string
	for _, source := range sources {
		kind := notebook.Code
		if strings.HasPrefix(source, "#") {
			kind = notebook.Markdown
		}
		cells = append(cells, map[string]string{"cell_type": kind, "source": source})
	}
	content, err := json.Marshal(map[string]any{
		"cells": cells, "metadata": map[string]string{"mine": "kept"}, "nbformat": 4, "nbformat_minor": 5,
	})
	must(p.T, err)
	p.write("notebooks/"+name+".ipynb", string(content))
}

func (p *project) cells(name string) []*notebook.Cell {
	p.Helper()
	nb, _, err := notebook.ReadFile(p.path(name))
	must(p.T, err)
	return nb.Cells
}

func (p *project) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(p.T, err)
	cmd := exec.CommandContext(p.Context(), self, args...)
	cmd.Dir = p.root
	cmd.Env = append(cmd.Environ(), "KERNEL_SETUP_TEST=main", "RML_TOOLS="+p.tools, "TMPDIR="+p.scratch,
		"RML_CACHE="+filepath.Join(p.tools, "results"), "JUPYTER_DATA_DIR="+p.jupyter)
	cmd.Env = append(cmd.Env, p.env...)
	return cmd
}

// run runs the program, and checks its exit code and parts of what it printed.
func (p *project) run(args string, code int, want ...string) string {
	p.Helper()
	cmd := p.command(strings.Fields(args)...)
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("%s: exit code %d, want %d\n%s", args, got, code, out)
	}
	p.contains(string(out), want...)
	return string(out)
}

func (p *project) contains(text string, want ...string) {
	p.Helper()
	for _, w := range want {
		if !strings.Contains(text, w) {
			p.Errorf("no %q in:\n%s", w, text)
		}
	}
}

func (p *project) eventually(what string, happened func() bool) {
	p.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("gave up waiting until", what)
		}
	}
}

// spawn is a cell that starts a child, and writes to the file pids the numbers
// of the kernel, the cell and the child.
const spawn = `%%
signal.Ignore(os.Interrupt, syscall.SIGTERM)
child := exec.Command("sleep", "600")
child.Start()
os.WriteFile("pids.part", fmt.Append(nil, os.Getppid(), os.Getpid(), child.Process.Pid), 0o644)
os.Rename("pids.part", "pids")
`

// leftNothing checks that the processes of a spawn cell and all temporary files are gone.
func (p *project) leftNothing() {
	p.Helper()
	for field := range strings.FieldsSeq(p.read("notebooks/pids")) {
		pid, err := strconv.Atoi(field)
		must(p.T, err)
		p.eventually("process "+field+" has ended", func() bool {
			stat, _ := os.ReadFile("/proc/" + field + "/stat") // A container may never reap orphans.
			return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
	p.eventually("the temporary files have gone", func() bool {
		left, err := os.ReadDir(p.scratch)
		return err == nil && len(left) == 0
	})
}

// fakeCompletion stands in for gopls, which takes minutes to build.
func (p *project) fakeCompletion() {
	kit, err := tools.Find(p.Context(), p.root, p.tools, io.Discard)
	must(p.T, err)
	part := kit.Completion()
	part.Fill = func(_ context.Context, _ *proc.Group, dir string) error {
		return os.WriteFile(filepath.Join(dir, "gopls"), nil, 0o755)
	}
	must(p.T, part.Ensure(p.Context(), io.Discard))
}
