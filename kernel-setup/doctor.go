package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/kernelspec"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

type doctorCommand struct{}

// A state is doctor's verdict on one thing.
type state string

const (
	fine   state = "ok"
	absent state = "missing" // Optional, or set up on first use.
	broken state = "BROKEN"  // The user must act.
)

// A finding is a state, with the details or the fix.
type finding struct {
	state  state
	detail string
}

func (doctorCommand) Run(ctx context.Context, a *app) error {
	var failure error
	report := func(subject string, f finding) {
		fmt.Fprintf(a.stdout, "%-8s %-13s %s\n", f.state, subject, f.detail)
		if f.state == broken {
			failure = errors.New("fix what is marked BROKEN above")
		}
	}
	report("Go", finding{fine, a.kit.GoVersion + " at " + a.kit.Go})
	if a.outside {
		const detail = "none here or above, so the book is the built-in one: %s makes a workspace"
		report("module", finding{absent, fmt.Sprintf(detail, a.command("init DIR"))})
	}
	if workspace.Is(a.kit.Root) {
		report("pinned copy", a.examinePin())
	}
	report("notebooks", examineBook(a.kit.Root))
	report("cache", examineFolder(a.kit.Cache, "RML_TOOLS"))
	report("scratch", examineFolder(os.TempDir(), "TMPDIR"))
	report("kernel", a.examinePart(a.kit.Kernel(), "GoNB and goimports are built", "render"))
	report("library", a.examinePart(a.kit.Library(), "downloaded and compiled, so cells run offline", "render"))
	report("completion", a.examinePart(a.kit.Completion(), "gopls is built", "lab"))
	report("JupyterLab", a.examineExternal(ctx, tools.JupyterLab, "lab"))
	report("Pandoc", a.examineExternal(ctx, tools.Pandoc, "export --out NAME.pdf"))
	report("Typst", a.examineExternal(ctx, tools.Typst, "export --out NAME.pdf"))
	report("registration", a.examineRegistration())
	return failure
}

func (a *app) examinePin() finding {
	const restore = ": restore it from version control, or run `kernel-setup update`"
	pin, err := workspace.ReadPin(a.kit.Root)
	if errors.Is(err, os.ErrNotExist) {
		return finding{broken, err.Error() + restore}
	} else if err != nil {
		return finding{broken, err.Error()}
	}
	edited, lost, err := pin.Edits(a.kit.Root)
	switch {
	case err != nil:
		return finding{broken, err.Error()}
	case lost != nil:
		return finding{broken, "it has lost " + workspace.Some(lost) + restore}
	case edited != nil:
		return finding{fine, fmt.Sprintf("%v, with your edits to %s", pin, workspace.Some(edited))}
	}
	if ours, err := carried().Pin(); err == nil && !ours.Same(pin) {
		return finding{fine, fmt.Sprintf("%v; this program's `update` would make it %v", pin, ours)}
	}
	return finding{fine, pin.String()}
}

func examineBook(root string) finding {
	chapters, err := book.Find(root, nil)
	if err != nil {
		return finding{broken, err.Error() + ": run this command in a checkout or a workspace"}
	}
	b, err := book.Load(root)
	if err == nil {
		err = b.CheckSettings()
	}
	if err != nil {
		return finding{broken, err.Error()}
	}
	return finding{fine, fmt.Sprintf("%d in %s", len(chapters), filepath.Join(root, book.Folder))}
}

func examineFolder(dir, variable string) finding {
	if err := disk.Writable(dir); err != nil {
		return finding{broken, fmt.Sprintf("%v: set %s to another folder", err, variable)}
	}
	return finding{fine, dir}
}

func (a *app) examinePart(p tools.Part, ready, command string) finding {
	if p.Ready() {
		return finding{fine, ready}
	}
	return finding{absent, a.command(command) + " sets it up, and needs the network once"}
}

// examineExternal looks for a program, which the given command would install.
func (a *app) examineExternal(ctx context.Context, e tools.External, command string) finding {
	if path := e.Find(ctx, a.kit.Cache); path != "" {
		return finding{fine, path}
	}
	if installers := e.Installers(); len(installers) > 0 {
		return finding{absent, a.command(command) + " installs a private copy with " + installers[0]}
	}
	return finding{absent, e.Advice}
}

func (a *app) examineRegistration() finding {
	data, err := kernelspec.UserData()
	if err != nil {
		return finding{absent, err.Error()}
	}
	own := kernelspec.NameOf(a.kit.Root)
	for _, name := range []string{own, notebook.KernelName} {
		switch spec, err := kernelspec.Read(data, name); {
		case err != nil:
			return finding{broken, err.Error()}
		case spec == nil:
			return finding{absent, "only your own Jupyter or VS Code needs it: run " + a.command("install")}
		case spec.Missing() != "":
			return finding{broken, spec.Missing() + " has gone: run " + a.command("install") + " again"}
		}
	}
	return finding{fine, kernelspec.Path(data, own)}
}
