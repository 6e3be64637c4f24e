package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/jupyter"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/kernelspec"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// prints checks what a cell prints under an installed kernel. That is started in
// dir as Jupyter would start it, from a desktop that has no Go on its PATH.
func (p *project) prints(name, dir, cell, want string) {
	p.Helper()
	spec, err := kernelspec.Read(p.jupyter, name)
	must(p.T, err)
	kernel, err := jupyter.Start(p.Context(), spec.Argv[:len(spec.Argv)-1], dir, []string{"PATH=/usr/bin:/bin", "GOPROXY=off"})
	must(p.T, err)
	defer kernel.Close()
	var messages strings.Builder
	must(p.T, kernel.Execute(p.Context(), cell, func(m jupyter.Message) error {
		messages.Write(m.Content)
		return nil
	}))
	p.contains(messages.String(), `"text":"`+want+`"`)
}

func TestKernelsOfTwoWorkspaces(t *testing.T) {
	p := newProject(t)
	p.fakeCompletion()
	install := func(place string) *project {
		w := p.at("../" + place + "/my study")
		w.write("go.mod", "module example.com/study\n\ngo 1.26.0\n\nrequire "+workspace.Module+" v0.0.0\n\nreplace "+workspace.Module+" => ./"+workspace.Pinned+"\n")
		w.write("mine/mine.go", "package mine\n\nconst Place = `"+place+"`\n")
		w.write(workspace.Pinned+"/go.mod", "module "+workspace.Module+"\n\ngo 1.26.0\n")
		w.write(workspace.Pinned+"/rml/rml.go", "package rml\n\nconst Place = `"+place+"`\n")
		w.at("notebooks").run("install", 0, w.root+`)" always serves this one`)
		return w
	}
	a, b := install("a"), install("b")
	const cell = "%%\nfmt.Print(mine.Place, rml.Place)"
	p.prints(notebook.KernelName, a.path("notebooks"), cell, "aa")
	p.prints(kernelspec.NameOf(a.root), b.path("notebooks"), cell, "aa")
	p.prints(notebook.KernelName, p.scratch, cell, "bb")

	b.run("install --undo", 0, kernelspec.NameOf(b.root))
	b.run("install --undo", 0, "nothing to undo")
	p.prints(notebook.KernelName, p.scratch, cell, "aa")

	must(t, os.RemoveAll(a.root))
	b.run("install --undo", 0, kernelspec.NameOf(a.root))
	if left, err := os.ReadDir(filepath.Join(p.jupyter, "kernels")); err != nil || len(left) > 0 {
		t.Errorf("Jupyter still has %v, %v", left, err)
	}
}

func TestInstallAndUndo(t *testing.T) {
	p := newProject(t)
	p.fakeCompletion()
	p.notebook("a", "# A")
	file := kernelspec.Path(p.jupyter, notebook.KernelName)
	p.run("doctor", 0, "missing  registration", "missing  library")
	p.run("install", 0, file)
	p.run("doctor", 0, "ok       registration", "ok       library")
	p.prints(notebook.KernelName, p.scratch, "%%\nfmt.Print(rml.Answer)", "42")

	must(t, os.RemoveAll(p.tools))
	p.run("doctor", 1, "BROKEN   registration", "has gone")
	p.run("install --undo", 0, "Removed")
	if p.exists(filepath.Dir(file)) {
		t.Error("the kernel's folder is still there")
	}
	p.run("install --undo", 0, "nothing to undo")

	const theirs = `{"argv": ["their-kernel"]}`
	p.write(file, theirs)
	p.run("install", 1, "was not written by kernel-setup")
	p.run("install --undo", 1, "was not written by kernel-setup")
	if p.read(file) != theirs {
		t.Error("someone else's kernel was changed")
	}
}
