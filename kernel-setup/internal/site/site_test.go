package site

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

// A folder is a site under test.
type folder struct {
	*testing.T
	dir string
}

func (f folder) publish(prune bool, names ...string) error {
	var pages []*Sheet
	for _, name := range names {
		pages = append(pages, &Sheet{Name: name, Title: "<" + name + ">", Notebook: []byte("{}"), body: "body of " + name})
	}
	return Publish(f.Context(), f.dir, pages, prune)
}

func (f folder) write(name, content string) {
	must(f.T, os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o644))
}

// read returns a file's content, or "" if it is absent.
func (f folder) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(content)
}

// holds checks that a file has the given parts, in order.
func (f folder) holds(name string, parts ...string) {
	f.Helper()
	rest := f.read(name)
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			f.Fatalf("%s lacks %q at its place", name, part)
		}
	}
}

func TestOnePageJoinsTheOthers(t *testing.T) {
	whole, pieces := folder{t, t.TempDir()}, folder{t, t.TempDir()}
	names := []string{"z", "part-one/a #1", "start-here"}
	must(t, whole.publish(true, names...))
	var runs sync.WaitGroup
	for _, name := range names {
		runs.Go(func() {
			if err := pieces.publish(false, name); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()

	whole.holds(Index, `"start-here.html">&lt;start-here&gt;`, "<h2>Part one</h2>", `"part-one/a%20%231.html"`, `"z.html"`)
	whole.holds("part-one/a #1.html", `"../index.html"`, `"a%20%231.ipynb"`, "body of part-one/a", `"../start-here.html"`, `"../z.html"`)
	for _, name := range []string{Index, book.SiteRecord, "z.html", "part-one/a #1.html", "start-here.html"} {
		if whole.read(name) != pieces.read(name) {
			t.Errorf("%s depends on whether the pages were published together", name)
		}
	}
}

func TestUsersFilesAreNeverTouched(t *testing.T) {
	f := folder{t, t.TempDir()}
	f.write("mine.html", "mine")
	must(t, f.publish(true, "a", "b", "c"))
	f.write("b.html", "edited")
	for _, name := range []string{"mine", "b"} {
		for _, err := range []error{CanPublish(f.dir, []book.Chapter{{Name: name}}), f.publish(false, name)} {
			if err == nil || !strings.Contains(err.Error(), name+".html was not written by render") {
				t.Errorf("publishing %s: %v", name, err)
			}
		}
	}
	must(t, f.publish(false, "a"))
	f.holds(Index, "a.html", "b.html", "c.html")

	must(t, f.publish(true, "a"))
	if f.read("c.html")+f.read("c.ipynb") != "" || strings.Contains(f.read(Index), "c.html") {
		t.Error("a page that left the book is still in the site")
	}
	if f.read("mine.html") != "mine" || f.read("b.html") != "edited" {
		t.Error("the user's files changed")
	}
}

// The fixture is a record of version 1, left by an update that was cut short
// after it had written the index and before it had written the page.
func TestInterruptedUpdateIsResumed(t *testing.T) {
	f := folder{t, t.TempDir()}
	f.write(book.SiteRecord, folder{t, "testdata"}.read("record-v1.json"))
	f.write(Index, "new")
	f.write("a.html", "old")
	must(t, f.publish(false, "a"))
	f.holds("a.html", "body of a")
}

func TestCanPublishRefuses(t *testing.T) {
	for _, c := range []struct{ record, names, want string }{
		{"", "index", "the site's index"},
		{"", "Claims", "the site's ledger of claims: rename it"},
		{"", "a A", "would share the page"},
		{"{", "a", "damaged"},
		{`{"version": 2, "files": {}, "titles": {"a": ""}, "cards": {"a": [{}, {}]}}`, "a", "damaged"},
		{`{"version": 3, "files": {}}`, "a", "newer"},
		{`{"version": 1, "files": {}, "titles": {"../outside": ""}}`, "a", "damaged"},
	} {
		f := folder{t, t.TempDir()}
		if c.record != "" {
			f.write(book.SiteRecord, c.record)
		}
		var chapters []book.Chapter
		for name := range strings.FieldsSeq(c.names) {
			chapters = append(chapters, book.Chapter{Name: name})
		}
		if err := CanPublish(f.dir, chapters); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
