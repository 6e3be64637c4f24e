package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/internal/atomicfile"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVersion1(t *testing.T) {
	s := At(t.TempDir())
	file, err := os.ReadFile("testdata/v1.kept")
	check(t, err)
	check(t, os.WriteFile(s.path(Key{1}), file, 0o600))
	if data, ok := s.Get(Key{1}); !ok || string(data) != "a result" {
		t.Errorf("got %q, %v", data, ok)
	}

	check(t, os.WriteFile(s.path(Key{2}), file, 0o600))
	if _, ok := s.Get(Key{2}); ok {
		t.Error("read another key's file")
	}
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i]++
		for _, damaged := range [][]byte{file[:i], flipped} {
			check(t, os.WriteFile(s.path(Key{1}), damaged, 0o600))
			if _, ok := s.Get(Key{1}); ok {
				t.Errorf("read a file damaged at byte %d", i)
			}
		}
	}
}

func TestBoundedGrowth(t *testing.T) {
	s := At(t.TempDir())
	age := func(path string, hours time.Duration) {
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-hours*time.Hour)))
	}
	for i := range byte(3) {
		check(t, s.Put(Key{i}, nil))
		age(s.path(Key{i}), time.Duration(10-i))
	}
	notes, leftover := filepath.Join(s.Dir, "notes.kept"), filepath.Join(s.Dir, atomicfile.DraftPrefix+"123")
	for _, path := range []string{notes, leftover} {
		check(t, os.WriteFile(path, nil, 0o600))
		age(path, 100)
	}
	s.limit = 3 * blockSize
	s.Get(Key{0})
	check(t, s.Put(Key{3}, nil))

	for path, want := range map[string]bool{s.path(Key{0}): true, s.path(Key{1}): false, s.path(Key{2}): true, s.path(Key{3}): true, notes: true, leftover: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: got %v, want it present: %v", path, err, want)
		}
	}
	if s.Put(Key{4}, make([]byte, s.limit)) == nil {
		t.Error("stored more than the limit")
	}
}

func TestReadersNeverSeeHalfAFile(t *testing.T) {
	s := At(t.TempDir())
	want := bytes.Repeat([]byte("result"), 50_000)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 5 {
				err := s.Put(Key{}, want)
				if got, _ := s.Get(Key{}); err != nil || !bytes.Equal(got, want) {
					t.Errorf("got %v and %d bytes", err, len(got))
				}
			}
		})
	}
	wg.Wait()
}
