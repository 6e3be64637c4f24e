package key

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// hashFiles writes the contents of the listed files and folders. As a net for a
// file that a package reads unlisted, it does the same for any other string
// that is the name of a file.
func hashFiles(h io.Writer, listed, others map[string]bool) error {
	for _, path := range slices.Sorted(maps.Keys(listed)) {
		if err := hashPath(h, path); err != nil {
			return fmt.Errorf("nb.File: %w", err)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(others)) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !listed[path] {
			_ = hashFile(h, path) // what cannot be read here cannot be read by the function
		}
	}
	return nil
}

// hashPath follows symbolic links. The system ends a loop of them with an error.
func hashPath(h io.Writer, path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return hashFile(h, path)
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a folder", path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	fmt.Fprintf(h, "folder %q\n", path)
	for _, entry := range entries {
		if err := hashPath(h, filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func hashFile(h io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // it is only read
	content := sha256.New()
	if _, err := io.Copy(content, f); err != nil {
		return err
	}
	fmt.Fprintf(h, "file %q %x\n", path, content.Sum(nil))
	return nil
}
