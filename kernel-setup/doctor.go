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
	"github.com/rml-notebooks/robustml/kernel-setup/internal/lab"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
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
	report("notebooks", examineBook(a.kit.Root))
	report("cache", examineFolder(a.kit.Cache, "RML_TOOLS"))
	report("scratch", examineFolder(os.TempDir(), "TMPDIR"))
	report("kernel", examinePart(a.kit.Kernel(), "GoNB and goimports are built", "render"))
	report("library", examinePart(a.kit.Library(), "downloaded and compiled, so cells run offline", "render"))
	report("completion", examinePart(a.kit.Completion(), "gopls is built", "lab"))
	report("JupyterLab", examineLab(ctx, a.kit.Cache))
	report("registration", examineRegistration(a.kit.Root))
	return failure
}

func command(name string) string { return "`go run ./kernel-setup " + name + "`" }

func examineBook(root string) finding {
	chapters, err := book.Find(root, nil)
	if err != nil {
		return finding{broken, err.Error() + ": run this command inside the robustml folder"}
	}
	return finding{fine, fmt.Sprintf("%d in %s", len(chapters), filepath.Join(root, book.Folder))}
}

func examineFolder(dir, variable string) finding {
	if err := disk.Writable(dir); err != nil {
		return finding{broken, fmt.Sprintf("%v: set %s to another folder", err, variable)}
	}
	return finding{fine, dir}
}

func examinePart(p tools.Part, ready, builder string) finding {
	if p.Ready() {
		return finding{fine, ready}
	}
	return finding{absent, command(builder) + " sets it up, and needs the network once"}
}

func examineLab(ctx context.Context, cache string) finding {
	if path := lab.Find(ctx, cache); path != "" {
		return finding{fine, path}
	}
	if installer := lab.Installer(); installer != "" {
		return finding{absent, command("lab") + " installs a private copy with " + installer}
	}
	return finding{absent, lab.ErrNoInstaller.Error()}
}

func examineRegistration(root string) finding {
	data, err := kernelspec.UserData()
	if err != nil {
		return finding{absent, err.Error()}
	}
	spec, err := kernelspec.Read(data)
	switch {
	case err != nil:
		return finding{broken, err.Error()}
	case spec == nil:
		return finding{absent, "only your own Jupyter or VS Code needs it: run " + command("install")}
	case spec.Missing() != "":
		return finding{broken, spec.Missing() + " has gone: run " + command("install") + " again"}
	case spec.Metadata.Origin.Root != root:
		return finding{absent, "its cells import from " + spec.Metadata.Origin.Root + ": to use this folder, run " + command("install")}
	}
	return finding{fine, kernelspec.Path(data)}
}
