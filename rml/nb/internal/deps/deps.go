// Package deps hashes packages as they were compiled into the running program.
package deps

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// ErrEdited means that the files on disk may no longer be those that were compiled.
var ErrEdited = errors.New("a source file changed after the cell was compiled")

// A Build says how the running program was made.
type Build struct {
	Dir     string    // the folder of its main package
	Started time.Time // a moment before the compiler read any file
	Info    *debug.BuildInfo
}

// A Closure is some packages and all that they import.
type Closure struct {
	Sum   [sha256.Size]byte // covers their contents, the Go version and the build settings
	Paths []string
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir string
	Standard        bool
	Module          *module

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

type module struct {
	Path, Version, GoVersion string
	Replace                  *module
}

const fields = "ImportPath,Dir,Standard,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"

// Closure hashes the packages with the given import paths or folders.
func (b Build) Closure(packages []string) (Closure, error) {
	all, err := b.list(packages)
	if err != nil {
		return Closure{}, err
	}
	h := sha256.New()
	fmt.Fprintln(h, b.Info.GoVersion)
	for _, s := range b.Info.Settings {
		// Of the linker's flags, only -X changes what a program computes.
		if !strings.HasPrefix(s.Key, "vcs") && (s.Key != "-ldflags" || strings.Contains(s.Value, "-X")) {
			fmt.Fprintf(h, "%q %q\n", s.Key, s.Value)
		}
	}
	var c Closure
	for _, p := range all {
		c.Paths = append(c.Paths, p.ImportPath)
		if !p.Standard {
			if err := b.hash(h, p); err != nil {
				return Closure{}, err
			}
		}
	}
	h.Sum(c.Sum[:0])
	return c, nil
}

func (b Build) list(packages []string) ([]listed, error) {
	if len(packages) == 0 {
		return nil, nil
	}
	args := []string{"list", "-deps", "-json=" + fields}
	for _, s := range b.Info.Settings {
		if s.Key == "-tags" || s.Key == "-race" {
			args = append(args, s.Key+"="+s.Value)
		}
	}
	cmd := exec.Command("go", slices.Concat(args, []string{"--"}, packages)...)
	cmd.Dir = b.Dir
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	var all []listed
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listed
		if err := d.Decode(&p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		all = append(all, p)
	}
	slices.SortFunc(all, func(p, q listed) int { return strings.Compare(p.ImportPath, q.ImportPath) })
	return all, nil
}

// hash writes a published package's version, or a local package's files.
func (b Build) hash(h io.Writer, p listed) error {
	name := p.ImportPath
	if rest, ok := strings.CutPrefix(name, b.Info.Main.Path+"/"); ok {
		name = "./" + rest // the main module's name is random
	}
	fmt.Fprintf(h, "package %q\n", name)
	if m := p.Module; m != nil {
		fmt.Fprintln(h, m.GoVersion)
		source := m
		if m.Replace != nil {
			source = m.Replace
		}
		if source.Version != "" {
			if b.otherVersion(m.Path, source.Version) {
				return ErrEdited
			}
			fmt.Fprintln(h, source.Path, source.Version)
			return nil
		}
	}
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
		path := filepath.Join(p.Dir, name)
		content, err := os.ReadFile(path)
		if err != nil {
			return ErrEdited
		}
		if changed, err := Changed(path); err != nil || changed.After(b.Started) {
			return ErrEdited
		}
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(content))
	}
	return nil
}

// otherVersion reports whether the program holds a different version of a module.
func (b Build) otherVersion(path, version string) bool {
	return slices.ContainsFunc(b.Info.Deps, func(m *debug.Module) bool {
		if m.Replace != nil {
			return m.Path == path && m.Replace.Version != version
		}
		return m.Path == path && m.Version != version
	})
}

// Changed returns when a file last changed. Unlike the time of modification, no
// copy or checkout can set it back.
func Changed(path string) (time.Time, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return time.Time{}, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	return time.Unix(stat.Ctim.Unix()), nil
}
