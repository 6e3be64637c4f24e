package kernelspec

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/workspace"
)

// NameOf returns the name of the kernel that serves only the module in root.
func NameOf(root string) string {
	sum := sha256.Sum256([]byte(resolved(root)))
	return fmt.Sprintf("%s-%.40s-%x", notebook.KernelName, workspace.Slug(filepath.Base(resolved(root))), sum[:4])
}

// TitleOf returns the title of that kernel. It has the whole path, since two
// folders can have one name.
func TitleOf(root string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(root, home+"/") {
		root = "~" + root[len(home):]
	}
	return "Go (" + root + ")"
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// Install registers the module in root with the user's Jupyter.
//
// It writes two kernels. One is the module's own. But a notebook must name the
// same kernel on every machine, so the other has that common name, and serves
// the module around the notebook. Outside any it serves the one installed last.
func Install(data, root string, command []string) error {
	if err := share(data, root, command); err != nil {
		return err
	}
	return write(data, NameOf(root), TitleOf(root), root, command)
}

func share(data, root string, command []string) error {
	return Write(data, root, append(slices.Clone(command), tools.Nearest))
}

// Uninstall undoes [Install], also for modules that have since been moved or
// deleted, and returns the files that it removed. The common kernel stays while
// any module is installed.
func Uninstall(data, root string) (removed []string, err error) {
	common, err := Read(data, notebook.KernelName)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(data, "kernels"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var heir *Spec
	for _, entry := range entries {
		name := entry.Name()
		spec, _ := Read(data, name) // Other programs' kernels are no concern of ours.
		if spec == nil || name == notebook.KernelName {
			continue
		}
		other := spec.Metadata.Origin.Root
		if _, err := os.Stat(other); name != NameOf(root) && !errors.Is(err, os.ErrNotExist) {
			if len(spec.Argv) > 0 && (heir == nil || common != nil && other == common.Metadata.Origin.Root) {
				heir = spec
			}
			continue
		}
		if err := remove(data, name); err != nil {
			return removed, err
		}
		removed = append(removed, Path(data, name))
	}
	switch {
	case common == nil:
		return removed, nil
	case heir != nil:
		return removed, share(data, heir.Metadata.Origin.Root, heir.Argv[:len(heir.Argv)-1])
	}
	if err := remove(data, notebook.KernelName); err != nil {
		return removed, err
	}
	return append(removed, Path(data, notebook.KernelName)), nil
}
