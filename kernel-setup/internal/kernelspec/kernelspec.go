// Package kernelspec writes the file through which Jupyter and VS Code find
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

	"github.com/google/renameio/v2"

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

// Path returns the specification's file in one of Jupyter's data folders.
func Path(data string) string {
	return filepath.Join(data, "kernels", notebook.KernelName, "kernel.json")
}

// Read returns the specification in a data folder, or nil if there is none.
// It is an error if something else has taken the kernel's name.
func Read(data string) (*Spec, error) {
	content, err := os.ReadFile(Path(data))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var spec Spec
	if json.Unmarshal(content, &spec) != nil || spec.Metadata.Origin == nil {
		return nil, fmt.Errorf("%s was not written by kernel-setup: rename or remove its folder", Path(data))
	}
	return &spec, nil
}

// Write registers, in a data folder, the kernel of the module in root. The
// command takes a connection file as one further argument.
func Write(data, root string, command []string) error {
	if _, err := Read(data); err != nil {
		return err
	}
	spec := Spec{
		Argv:          append(slices.Clone(command), "{connection_file}"),
		DisplayName:   notebook.KernelTitle,
		Language:      "go",
		InterruptMode: "message",
	}
	spec.Metadata.Origin = &Origin{Version: 1, Root: root}
	content, err := json.MarshalIndent(spec, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(Path(data)), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(Path(data), append(content, '\n'), 0o644)
}

// Remove undoes [Write], and reports whether there was anything to undo.
func Remove(data string) (bool, error) {
	if spec, err := Read(data); spec == nil {
		return false, err
	}
	if err := os.Remove(Path(data)); err != nil {
		return false, err
	}
	_ = os.Remove(filepath.Dir(Path(data))) // It stays if the user has added to it.
	return true, nil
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
