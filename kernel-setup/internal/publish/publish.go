// Package publish writes sites and single pages. It changes no file that it did
// not write, or that has been edited since, and a failure leaves what was there.
package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

// A Site is a folder of pages that no other render can change until it is closed.
type Site struct {
	dir    string
	lock   *flock.Flock
	record record
}

// Check says, before any work is done, whether the named files could be written
// in dir. It changes nothing.
func Check(ctx context.Context, dir string, names []string) error {
	if err := disk.Writable(dir); err != nil {
		return fmt.Errorf("%w: choose another folder with --out", err)
	}
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	s, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	defer s.Close()
	for _, name := range names {
		if _, err := s.Read(name); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Open returns the site in dir, which it makes if need be. It waits while
// another process has the site open.
func Open(ctx context.Context, dir string) (*Site, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	s := &Site{dir: dir, lock: flock.New(dir, flock.SetFlag(os.O_RDONLY))}
	_, err := s.lock.TryLockContext(ctx, 50*time.Millisecond)
	if err != nil {
		err = fmt.Errorf("locking %s: %w", dir, err)
	} else if s.record, err = readRecord(dir); err == nil {
		return s, nil
	}
	s.Close()
	return nil, err
}

// Close lets others open the site.
func (s *Site) Close() { _ = s.lock.Close() }

// Pages returns those of the last commit.
func (s *Site) Pages() []Page { return s.record.Pages }

// Path returns where a file of the site lies.
func (s *Site) Path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

// Read returns a file as it was published. The error is [os.ErrNotExist] if
// nothing has that name, and otherwise says that someone else's work has.
func (s *Site) Read(name string) ([]byte, error) {
	info, err := os.Lstat(s.Path(name))
	if errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	if err == nil && info.Mode().IsRegular() && s.record.Files[name] != nil {
		if content, err := os.ReadFile(s.Path(name)); err == nil && s.record.wrote(name, content) {
			return content, nil
		}
	}
	return nil, fmt.Errorf("%s was not written by render, or has been edited since: move it away, or choose another folder with --out", s.Path(name))
}

// Commit makes files the whole of the site, apart from what the user has put
// there. All that changes is first written aside, so that an error or the end
// of ctx leaves the site as it was. Only renaming and removing come after that.
func (s *Site) Commit(ctx context.Context, files map[string][]byte, pages []Page) error {
	during := record{Pages: s.record.Pages, Files: maps.Clone(s.record.Files)}
	after := record{Pages: pages, Files: map[string][]string{}}
	var added, changed []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !filepath.IsLocal(name) || name == book.SiteRecord {
			return fmt.Errorf("a site cannot hold a file named %q", name)
		}
		switch old, err := s.Read(name); {
		case errors.Is(err, os.ErrNotExist):
			added = append(added, name)
		case err != nil:
			return err
		case !bytes.Equal(old, files[name]):
			changed = append(changed, name)
		}
		after.Files[name] = []string{digest(files[name])}
		during.Files[name] = slices.Concat(during.Files[name], after.Files[name])
	}

	st := &stage{site: s}
	defer st.clear()
	st.begin()
	st.addRecord(during)
	// A new name may need room in its folder. Nothing links to it yet, so it goes first.
	for _, name := range slices.Concat(added, changed) {
		if err := ctx.Err(); err != nil {
			return err
		}
		st.add(name, files[name])
	}
	st.addRecord(after)
	if st.err != nil {
		return fmt.Errorf("the site in %s is unchanged, because the new one could not be written: %w", s.dir, st.err)
	}

	last := len(st.names) - 1
	if err := st.move(0, last); err != nil {
		return err
	}
	for name := range s.record.Files {
		if _, stays := files[name]; !stays {
			s.remove(name)
		}
	}
	s.record = after
	return st.move(last, last+1)
}

// remove deletes a file if it is as it was published, and the folders that this empties.
func (s *Site) remove(name string) {
	if _, err := s.Read(name); err != nil {
		return
	}
	for name != "." && os.Remove(s.Path(name)) == nil {
		name = path.Dir(name)
		if !isFolder(s.Path(name)) {
			return
		}
	}
}

// isFolder is false for a link to a folder, which is the user's.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
