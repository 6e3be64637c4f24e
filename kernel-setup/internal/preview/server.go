// Package preview shows a site in the browser while its sources are edited.
package preview

import (
	"bytes"
	"cmp"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

//go:embed reload.js
var reloadScript []byte

// The addresses that the preview adds to the site's.
const (
	scriptPath = "/.preview/reload.js"
	statePath  = "/.preview/state"
)

// state is what a page learns when it asks.
type state struct {
	Edition  string `json:"edition"` // Changes when the site does.
	Building bool   `json:"building"`
	Failure  string `json:"failure"`
}

// A Server serves the site in a folder. It adds to each page a script that
// reloads it after a build, or shows why the build failed.
type Server struct {
	dir   string
	mu    sync.Mutex
	state state
}

// NewServer returns a server for the site in dir, which need not exist yet.
func NewServer(dir string) *Server { return &Server{dir: dir, state: state{Edition: rand.Text()}} }

// Building tells the pages that a build has begun.
func (s *Server) Building() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Building, s.state.Failure = true, ""
}

// Built tells the pages how a build ended.
func (s *Server) Built(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.state = state{Edition: s.state.Edition, Failure: err.Error()}
	} else {
		s.state = state{Edition: rand.Text()}
	}
}

// ServeHTTP answers only to a loopback name. Another site can point its own
// name at this machine, and the browser would then let it read the answers.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, _, _ := net.SplitHostPort(r.Host) // Without a port, it is all host.
	if !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower(cmp.Or(host, r.Host))) {
		http.Error(w, "The preview answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		http.Error(w, "The preview can only be read.", http.StatusMethodNotAllowed)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	s.mu.Lock()
	now := s.state
	s.mu.Unlock()

	switch r.URL.Path {
	case statePath:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(now) // The page will ask again.
	case scriptPath:
		http.ServeContent(w, r, scriptPath, time.Time{}, bytes.NewReader(reloadScript))
	default:
		s.serveFile(w, r, now.Edition)
	}
}

// missing stands in for a page, until a build makes it.
const missing = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Preview</title><link rel="icon" href="data:,">` +
	`<body style="font-family: sans-serif"><p>There is no page here yet. <a href="/">Go to the front page.</a></p></body></html>`

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, edition string) {
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	content, err := s.read(name)
	if err != nil {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(withScript([]byte(missing), edition)) // The browser has gone.
		return
	}
	if path.Ext(name) == ".html" {
		content = withScript(content, edition)
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// read returns a file of the site. No name or link leads outside it, or to a hidden file.
func (s *Server) read(name string) ([]byte, error) {
	if strings.Contains(name, "/.") {
		return nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return root.ReadFile(strings.TrimPrefix(name, "/"))
}

// policy matches a page's ban on requests, which would stop the script.
var policy = regexp.MustCompile(`(?i)<meta http-equiv="Content-Security-Policy"[^>]*>`)

func withScript(page []byte, edition string) []byte {
	page = policy.ReplaceAll(page, nil)
	end := bytes.LastIndex(page, []byte("</body>"))
	if end < 0 {
		end = len(page)
	}
	return slices.Concat(page[:end], fmt.Appendf(nil, `<script src="%s" data-edition="%s"></script>`, scriptPath, edition), page[end:])
}
