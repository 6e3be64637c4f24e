package store

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rml-notebooks/robustml/rml/internal/cache"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVersion1(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	file, err := os.ReadFile("testdata/v1.kept")
	check(t, err)
	check(t, os.WriteFile(s.files().Path(cache.Key{1}), file, 0o600))
	if data, ok := s.Get(cache.Key{1}); !ok || string(data) != "a result" {
		t.Errorf("got %q, %v", data, ok)
	}

	check(t, os.WriteFile(s.files().Path(cache.Key{2}), file, 0o600))
	if _, ok := s.Get(cache.Key{2}); ok {
		t.Error("read another key's file")
	}
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i]++
		for _, damaged := range [][]byte{file[:i], flipped} {
			check(t, os.WriteFile(s.files().Path(cache.Key{1}), damaged, 0o600))
			if _, ok := s.Get(cache.Key{1}); ok {
				t.Errorf("read a file damaged at byte %d", i)
			}
		}
	}
}

func TestBoundedGrowth(t *testing.T) {
	s := Store{Dir: t.TempDir(), Limit: 3 * cache.BlockSize}
	age := func(path string, hours time.Duration) {
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-hours*time.Hour)))
	}
	for i := range byte(3) {
		check(t, s.Put(cache.Key{i}, nil))
		age(s.files().Path(cache.Key{i}), time.Duration(10-i))
	}
	notes, leftover := filepath.Join(s.Dir, "notes.kept"), filepath.Join(s.Dir, "."+strings.Repeat("0", 64)+".kept123")
	for _, path := range []string{notes, leftover} {
		check(t, os.WriteFile(path, nil, 0o600))
		age(path, 100)
	}
	s.Get(cache.Key{0})
	check(t, s.Put(cache.Key{3}, nil))

	for path, want := range map[string]bool{s.files().Path(cache.Key{0}): true, s.files().Path(cache.Key{1}): false, s.files().Path(cache.Key{2}): true, s.files().Path(cache.Key{3}): true, notes: true, leftover: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: got %v, want it present: %v", path, err, want)
		}
	}
	if s.Put(cache.Key{4}, make([]byte, s.Limit)) == nil {
		t.Error("stored more than the limit")
	}
}

func TestReadersNeverSeeHalfAFile(t *testing.T) {
	s := Store{Dir: t.TempDir(), Limit: defaultLimit}
	want := bytes.Repeat([]byte("result"), 50_000)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 5 {
				err := s.Put(cache.Key{}, want)
				if got, _ := s.Get(cache.Key{}); err != nil || !bytes.Equal(got, want) {
					t.Errorf("got %v and %d bytes", err, len(got))
				}
			}
		})
	}
	wg.Wait()
}
