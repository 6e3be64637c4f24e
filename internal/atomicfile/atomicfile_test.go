package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheFileIsOldOrNew(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	holds := func(want string) {
		t.Helper()
		got, err := os.ReadFile(path)
		must(t, err)
		entries, err := os.ReadDir(dir)
		must(t, err)
		if string(got) != want || len(entries) != 1 {
			t.Errorf("got %q among %d files, want %q alone", got, len(entries), want)
		}
	}
	must(t, Write(path, []byte("old"), 0o600))
	draft, err := Create(path, 0o666)
	must(t, err)
	_, err = draft.WriteString("abandoned")
	must(t, err)
	draft.Discard()
	holds("old")

	must(t, Write(path, []byte("new"), 0o666))
	holds("new")
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("a private file became %v", info.Mode())
	}
}
