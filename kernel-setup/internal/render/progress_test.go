package render

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
)

func TestProgressNamesTheCellOfASlowNotebook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		p := &progress{log: &log, total: 2}
		running, done := p.start(book.Chapter{Path: "/a"}, "forced")
		running(4)
		time.Sleep(45 * time.Second)
		running(7)
		time.Sleep(20 * time.Second)
		done(errors.New("hung"))
		_, done = p.start(book.Chapter{Path: "/b"}, "new")
		done(context.Canceled)
		time.Sleep(time.Hour)

		const want = `run   /a  (forced)
...   /a  30 s, at cell 4
...   /a  60 s, at cell 7
FAIL  /a  65.0 s  (1 of 2)
run   /b  (new)
`
		if log.String() != want {
			t.Errorf("got\n%swant\n%s", &log, want)
		}
	})
}
