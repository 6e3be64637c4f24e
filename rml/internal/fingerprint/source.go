package fingerprint

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

var started = time.Now()

// source is the files from which the running program was compiled.
type source struct {
	dir      string    // of package main
	began    time.Time // a moment before the compiler read any file
	info     *debug.BuildInfo
	main     *mainPackage
	packages map[string]listed // all that main imports, directly or not
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir string
	Standard        bool
	Deps            []string
	Error           *struct{}
	Module          *struct{ Path, GoVersion string }

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

// openSource returns nil unless the program was compiled just now, from files that it can find.
func openSource(ctx context.Context) *source {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	s := &source{info: info}
	if s.dir, s.began = cell(); s.dir == "" {
		s.dir, s.began = goRun()
	}
	if !filepath.IsAbs(s.dir) {
		return nil
	}
	var err error
	if s.main, err = parseMain(s.dir, s.began); err != nil || s.list(ctx) != nil {
		return nil
	}
	return s
}

// cell finds a notebook's cell. The kernel writes main.go just before it compiles.
func cell() (dir string, began time.Time) {
	dir = os.Getenv("GONB_TMP_DIR")
	path, err := os.Executable()
	if err != nil || dir == "" || realPath(filepath.Dir(path)) != realPath(dir) {
		return "", began
	}
	if began = changed(filepath.Join(dir, "main.go")); began.After(changed(path)) {
		return "", began
	}
	return dir, began
}

// goRun finds a program that the go command has compiled and started.
func goRun() (dir string, began time.Time) {
	name, began := parent()
	callers := make([]uintptr, 256)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := name == "go"; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "main.") {
			dir = filepath.Dir(frame.File) // the outermost is never code inlined from elsewhere
		}
	}
	return dir, began
}

func (s *source) list(ctx context.Context) error {
	args := []string{"list", "-e", "-deps", "-json=ImportPath,Dir,Standard,Deps,Error,Module,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"}
	for _, setting := range s.info.Settings {
		if setting.Key == "-tags" || setting.Key == "-race" {
			args = append(args, setting.Key+"="+setting.Value)
		}
	}
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, []string{"--"}, s.main.allImports())...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), "GOPROXY=off")
	out, err := cmd.Output()
	s.packages = map[string]listed{}
	for d := json.NewDecoder(bytes.NewReader(out)); err == nil && d.More(); {
		var p listed
		err = d.Decode(&p)
		s.packages[p.ImportPath] = p
	}
	return err
}

// hash covers the build's settings, the declarations of main that c reaches, and
// the whole of every other package that it does.
func (s *source) hash(c *code) (Sum, error) {
	h := sha256.New()
	fmt.Fprintln(h, s.info.GoVersion)
	for _, setting := range s.info.Settings {
		// Of the linker's flags, only -X changes what a program computes.
		if !strings.HasPrefix(setting.Key, "vcs") && (setting.Key != "-ldflags" || strings.Contains(setting.Value, "-X")) {
			fmt.Fprintf(h, "%q %q\n", setting.Key, setting.Value)
		}
	}
	r := s.main.reach(h, maps.Clone(c.packages))
	for _, name := range c.types {
		r.declared(name)
	}
	for _, f := range c.funcs {
		if dir := realPath(filepath.Dir(f.file)); dir == realPath(s.dir) {
			r.function(f)
		} else {
			fmt.Fprintf(h, "%q\n", f.name)
			r.packages[s.packageIn(dir)] = true
		}
	}
	if r.err != nil {
		return Sum{}, r.err
	}
	for _, path := range slices.Collect(maps.Keys(r.packages)) {
		for _, dep := range s.packages[path].Deps {
			r.packages[dep] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.packages)) {
		if err := s.hashPackage(h, s.packages[path]); err != nil {
			return Sum{}, err
		}
	}
	return Sum(h.Sum(nil)), nil
}

// packageIn returns the import path of the package in a folder, or "".
func (s *source) packageIn(dir string) string {
	for path, p := range s.packages {
		if filepath.Base(p.Dir) == filepath.Base(dir) && realPath(p.Dir) == dir {
			return path
		}
	}
	return ""
}

// hashPackage writes a published package's checksum, or a local package's files.
func (s *source) hashPackage(h io.Writer, p listed) error {
	if p.Standard {
		return nil
	}
	if p.Module == nil || p.Error != nil {
		return errDoubt
	}
	fmt.Fprintf(h, "package %q %s\n", p.ImportPath, p.Module.GoVersion)
	for _, m := range s.info.Deps {
		if sum := cmp.Or(m.Replace, m).Sum; m.Path == p.Module.Path && sum != "" {
			fmt.Fprintln(h, sum)
			return nil
		}
	}
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
		content, err := readCompiled(filepath.Join(p.Dir, name), s.began)
		if err != nil {
			return err
		}
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(content))
	}
	return nil
}

// readCompiled reads a file, unless it has changed since the build began.
func readCompiled(path string, began time.Time) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil || !unchangedSince(path, began) {
		return nil, errDoubt
	}
	return content, nil
}

func unchangedSince(path string, t time.Time) bool { return !changed(path).After(t) }

// changed returns when a file last changed, or the present if that is unknown.
// Unlike the time of modification, no copy or checkout can set it back.
func changed(path string) time.Time {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return time.Now()
	}
	return time.Unix(stat.Ctim.Unix())
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
