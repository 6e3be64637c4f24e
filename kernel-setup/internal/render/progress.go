package render

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

// reminder is the time between reports on a notebook that is still running.
const reminder = 30 * time.Second

// A progress reports each notebook as it starts, while it runs and as it ends.
type progress struct {
	log         io.Writer
	mu          sync.Mutex
	done, total int
}

// start announces a chapter and why it runs. Call running as each cell begins,
// and done with the outcome. A chapter that was interrupted ends in silence.
func (p *progress) start(c book.Chapter, why string) (running func(cell int), done func(error)) {
	p.report("run", c, "  ("+why+")")
	start := time.Now()
	var current atomic.Int64
	current.Store(1)
	stop := tools.Every(reminder, func() {
		p.report("...", c, fmt.Sprintf("  %.0f s, at cell %d", time.Since(start).Seconds(), current.Load()))
	})
	return func(cell int) { current.Store(int64(cell)) }, func(err error) {
		stop()
		if errors.Is(err, context.Canceled) {
			return
		}
		state := "ok"
		if err != nil {
			state = "FAIL"
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.done++
		fmt.Fprintf(p.log, "%-5s %s  %.1f s  (%d of %d)\n", state, c, time.Since(start).Seconds(), p.done, p.total)
	}
}

func (p *progress) report(state string, c book.Chapter, detail string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.log, "%-5s %s%s\n", state, c, detail)
}
