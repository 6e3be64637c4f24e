package nb

import (
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/userpath"
)

// A File is the path of a file or a folder. As an input of [Keep], it stands
// for the contents at its [File.Path].
type File string

// Path returns the absolute path of f, or "" if f is empty. A leading ~/ is the
// home folder. A relative path starts from the notebook's folder or, if the file
// is not there, from the root of the module. A file that does not exist yet goes
// by where its folder is.
func (f File) Path() string {
	if f == "" {
		return ""
	}
	return Must(filepath.Abs(userpath.Find(string(f))))
}
