// Package kernelspec writes the files through which Jupyter and VS Code find
// the kernel.
package kernelspec

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// A Spec tells Jupyter how to start the kernel.
type Spec struct {
	Argv          []string `json:"argv"`
	DisplayName   string   `json:"display_name"`
	Language      string   `json:"language"`
	InterruptMode string   `json:"interrupt_mode"`
	Metadata      struct {
		// Origin is absent from a specification that something else wrote.
		Origin *Origin `json:"robustml"`
	} `json:"metadata"`
}

const version = 1

// An Origin says which module a specification was written for.
type Origin struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
}

// UserData returns the folder where the user's Jupyter looks for kernels.
func UserData() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" && runtime.GOOS != "darwin" {
		return filepath.Join(dir, "jupyter"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: set JUPYTER_DATA_DIR to Jupyter's data folder", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Jupyter"), nil
	}
	return filepath.Join(home, ".local", "share", "jupyter"), nil
}

// Path returns a kernel's file in one of Jupyter's data folders.
func Path(data, name string) string {
	return filepath.Join(data, "kernels", name, "kernel.json")
}

// Read returns a kernel's specification in a data folder, or nil if there is
// none. It is an error if something else has taken the name.
func Read(data, name string) (*Spec, error) {
	content, err := os.ReadFile(Path(data, name))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var spec Spec
	if json.Unmarshal(content, &spec) != nil || spec.Metadata.Origin == nil {
		return nil, fmt.Errorf("%s was not written by kernel-setup: rename or remove its folder", Path(data, name))
	}
	if spec.Metadata.Origin.Version > version {
		return nil, fmt.Errorf("%s was written by a newer kernel-setup: use that one, or remove the file", Path(data, name))
	}
	return &spec, nil
}

// Write gives a data folder one kernel, under the name that notebooks ask for.
// The command takes a connection file as one further argument.
func Write(data, root string, command []string) error {
	return write(data, notebook.KernelName, notebook.KernelTitle, root, command)
}

func write(data, name, title, root string, command []string) error {
	if _, err := Read(data, name); err != nil {
		return err
	}
	spec := Spec{
		Argv:          append(slices.Clone(command), "{connection_file}"),
		DisplayName:   title,
		Language:      "go",
		InterruptMode: "message",
	}
	spec.Metadata.Origin = &Origin{Version: version, Root: root}
	content, err := json.MarshalIndent(spec, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(Path(data, name)), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(Path(data, name), append(content, '\n'), 0o644)
}

func remove(data, name string) error {
	err := os.Remove(Path(data, name))
	_ = os.Remove(filepath.Dir(Path(data, name))) // It stays if the user has added to it.
	return err
}

// Missing returns a file or folder that the kernel needs and that has gone, or "".
func (s *Spec) Missing() string {
	for _, arg := range s.Argv {
		if _, err := os.Stat(arg); filepath.IsAbs(arg) && err != nil {
			return arg
		}
	}
	return ""
}
