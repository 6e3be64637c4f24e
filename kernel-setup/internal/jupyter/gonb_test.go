package jupyter

import (
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// patience is how long the real kernel may take over a request before it counts as hung.
const patience = 5 * time.Minute

// A sitting is the real kernel, as JupyterLab would use it.
type sitting struct {
	*testing.T
	kernel *Kernel
	kit    *tools.Kit
	dir    string // The working folder.
}

func newSitting(t *testing.T, mode tools.Mode) sitting {
	kit, err := tools.Find(t.Context(), ".", os.Getenv("RML_TOOLS"), os.Stderr)
	s := sitting{T: t, kit: kit, dir: t.TempDir()}
	s.must(err)
	argv, err := kit.Prepare(t.Context(), mode)
	s.must(err)
	s.kernel, err = Start(t.Context(), argv, s.dir, []string{"RML_CACHE=" + t.TempDir()})
	s.must(err)
	t.Cleanup(s.kernel.Close)
	return s
}

func (s sitting) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sitting) run(code string) {
	s.Helper()
	s.must(s.kernel.Execute(s.Context(), code, nil))
}

// A reply has the fields of all kinds.
type reply struct {
	Status      string
	Evalue      string
	Matches     []string
	CursorStart int `json:"cursor_start"`
	CursorEnd   int `json:"cursor_end"`
	Found       bool
	Data        map[string]string
}

// ask sends a request about a place in a cell, and waits for the reply.
func (s sitting) ask(kind, code string, position int) (r reply) {
	s.Helper()
	content, err := json.Marshal(map[string]any{"code": code, "cursor_pos": position, "detail_level": 0})
	s.must(err)
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	defer cancel()
	answer, err := s.kernel.request(ctx, kind, content, nil)
	if err != nil {
		s.Fatalf("%s at %d of %q: %v", kind, position, code, err)
	}
	s.must(json.Unmarshal(answer, &r))
	return r
}

// send sends a request, and does not wait.
func (s sitting) send(kind string, fields map[string]any) (id string) {
	s.Helper()
	content, err := json.Marshal(fields)
	s.must(err)
	frames, id, err := s.kernel.session.encode(kind+"_request", content)
	s.must(err)
	s.must(s.kernel.shell.SendMulti(zmq4.NewMsgFrom(frames...)))
	return id
}

// queue sends a cell, and does not wait.
func (s sitting) queue(code string) (id string) {
	s.Helper()
	return s.send("execute", map[string]any{"code": code, "silent": false, "store_history": true})
}

// await returns the reply to a cell that was queued.
func (s sitting) await(id string) (r reply) {
	s.Helper()
	for limit := time.After(patience); ; {
		select {
		case m := <-s.kernel.messages:
			if m.Parent == id && m.Type == "execute_reply" {
				s.must(json.Unmarshal(m.Content, &r))
				return r
			}
		case <-limit:
			s.Fatal("the cell does not end")
		}
	}
}
