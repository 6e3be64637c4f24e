package nb

import (
	"fmt"
	"html"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/rml-notebooks/robustml/rml"
)

// Work shorter than progressDelay shows nothing.
const progressDelay = 500 * time.Millisecond

// bar is the cell's progress display.
var bar = newProgressBar()

func newProgressBar() *progressBar {
	if gonbui.IsNotebook {
		return &progressBar{draw: drawBars, interval: 200 * time.Millisecond}
	}
	return &progressBar{draw: printProgress, interval: 2 * time.Second}
}

// A progressBar shows the unfinished tasks in one output, which it updates.
type progressBar struct {
	draw     func(id string, tasks []rml.Progress)
	interval time.Duration // between drawings

	mu     sync.Mutex
	tasks  []rml.Progress
	due    time.Time // nothing is drawn before this
	id     string    // names the output; empty until it is drawn
	shown  bool      // whether the output has anything in it
	closed bool
}

func (b *progressBar) report(p rml.Progress, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	if len(b.tasks) == 0 {
		b.due = now.Add(progressDelay)
	}
	if i := slices.IndexFunc(b.tasks, func(q rml.Progress) bool { return q.Task == p.Task }); i >= 0 {
		b.tasks[i] = p
	} else {
		b.tasks = append(b.tasks, p)
	}
	b.tasks = slices.DeleteFunc(b.tasks, func(q rml.Progress) bool { return q.Done >= q.Total })

	switch {
	case len(b.tasks) == 0:
		b.erase()
	case !now.Before(b.due):
		if b.id == "" {
			b.id = "progress-" + gonbui.UniqueId()
		}
		b.draw(b.id, b.tasks)
		b.shown = true
		b.due = now.Add(b.interval)
	}
}

// clear empties the output. Later progress gets a new one, further down the cell.
func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	b.tasks = nil
	b.id = ""
}

// close empties the output and ignores later reports.
func (b *progressBar) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	b.closed = true
}

func (b *progressBar) erase() {
	if b.shown {
		b.draw(b.id, nil)
		b.shown = false
	}
}

func printProgress(_ string, tasks []rml.Progress) {
	for _, p := range tasks {
		fmt.Fprintf(os.Stderr, "%s: %d of %d\n", p.Task, p.Done, p.Total)
	}
}

func drawBars(id string, tasks []rml.Progress) {
	var page strings.Builder
	for _, p := range tasks {
		fmt.Fprintf(&page, `<div><progress value="%d" max="%d"></progress> %s: %[1]d of %[2]d</div>`,
			p.Done, p.Total, html.EscapeString(p.Task))
	}
	// A lost bar is no reason to stop the work. The next display reports the fault.
	_ = send(&protocol.DisplayData{Data: bundle{protocol.MIMETextHTML: page.String()}, DisplayID: id})
}
