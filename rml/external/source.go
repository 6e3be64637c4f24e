package external

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/inputs"
)

// scripts are the extensions that mark an argument as code. Any other file might be a log that
// the program writes.
var scripts = []string{".py", ".r", ".jl", ".js", ".mjs", ".ts", ".rb", ".pl", ".lua", ".sh", ".m", ".go", ".jar"}

// codeIn returns the executable and the scripts that a command names.
func codeIn(command []string) []string {
	executable, _ := exec.LookPath(command[0]) // it has just been started
	files := []string{executable}
	for _, argument := range command[1:] {
		if slices.Contains(scripts, strings.ToLower(filepath.Ext(argument))) {
			files = append(files, argument)
		}
	}
	return files
}

// A source is a program's code, as it was when a process started.
type source struct {
	hash   string // it does not depend on where the files lie
	files  []string
	stamps string
}

func newSource(version string, files []string) source {
	s := source{files: files, stamps: stamps(files)}
	h := sha256.New()
	fmt.Fprintf(h, "%q", version)
	for _, file := range files {
		fmt.Fprintln(h, inputs.HashFile(file))
	}
	s.hash = fmt.Sprintf("%.8x", h.Sum(nil))
	return s
}

func (s source) edited() bool { return stamps(s.files) != s.stamps }

// stamps gives the size and the time of each file, which is quick enough to do for every request.
func stamps(files []string) string {
	var b strings.Builder
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(&b, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return b.String()
}
