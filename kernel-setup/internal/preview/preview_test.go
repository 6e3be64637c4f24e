package preview

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

func write(t *testing.T, path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Error(err)
	}
}

func get(t *testing.T, s *Server, url string) (int, string) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))
	return w.Code, w.Body.String()
}

func TestServesOnlyTheSiteAndOnlyOnLoopback(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/site/index.html", "<body>front</body>")
	write(t, dir+"/site/.hidden", "secret")
	write(t, dir+"/beside", "secret")
	if err := os.Symlink("../beside", dir+"/site/link"); err != nil {
		t.Fatal(err)
	}
	s := NewServer(dir + "/site")
	for url, want := range map[string]int{
		"http://127.0.0.1:8000/": 200, "http://localhost/index.html": 200, "http://[::1]:1" + scriptPath: 200,
		"http://example.org:8000/": 403, "http://localhost.example.org" + statePath: 403,
		"http://localhost/../beside": 404, "http://localhost/link": 404, "http://localhost/.hidden": 404,
	} {
		if code, body := get(t, s, url); code != want || strings.Contains(body, "secret") {
			t.Errorf("%s: %d, %s", url, code, body)
		}
	}
}

func TestPagesReloadOnlyAfterASuccess(t *testing.T) {
	s := NewServer(t.TempDir())
	_, page := get(t, s, "http://localhost/")
	_, edition, _ := strings.Cut(page, `data-edition="`)
	edition, _, _ = strings.Cut(edition, `"`)
	s.Built(errors.New("broken"))
	if _, state := get(t, s, "http://localhost"+statePath); !strings.Contains(state, `"`+edition+`"`) || !strings.Contains(state, "broken") {
		t.Errorf("after a failure: %s", state)
	}
	s.Built(nil)
	if _, state := get(t, s, "http://localhost"+statePath); strings.Contains(state, edition) || strings.Contains(state, "broken") {
		t.Errorf("after a success: %s", state)
	}
}

func TestRepeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		write(t, dir+"/a.ipynb", "")
		write(t, dir+"/site/"+book.SiteRecord, "")
		var w Watcher
		w.Add(dir)
		var builds atomic.Int32
		var hang atomic.Bool
		go w.Repeat(t.Context(), func(ctx context.Context) {
			write(t, dir+"/output.csv", strings.Repeat("x", int(builds.Add(1))))
			if hang.Swap(false) {
				<-ctx.Done()
			}
		})
		after := func(file, content string, want int32) {
			t.Helper()
			time.Sleep(time.Second + pause/3)
			write(t, filepath.Join(dir, file), content)
			time.Sleep(time.Second)
			if got := builds.Load(); got != want {
				t.Errorf("%d builds after writing %s, want %d", got, file, want)
			}
		}
		after("site/a.ipynb", "", 1)
		after(".ipynb_checkpoints/a.ipynb", "", 1)
		after("data/new.csv", "", 2)
		hang.Store(true)
		after("a.ipynb", "a cell that hangs", 3)
		after("a.ipynb", "mended", 4)
	})
}

func TestDataSavedDuringABuild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		data := filepath.Join(t.TempDir(), "data.csv")
		write(t, data, "")
		var w Watcher
		w.Add(data)
		var builds atomic.Int32
		go w.Repeat(t.Context(), func(context.Context) {
			write(t, data, strings.Repeat("x", int(builds.Add(1))))
			time.Sleep(time.Second)
		})
		time.Sleep(time.Minute)
		if got := builds.Load(); got != 2 {
			t.Errorf("%d builds, want one more and then rest", got)
		}
	})
}
