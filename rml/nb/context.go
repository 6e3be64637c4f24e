package nb

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rml-notebooks/robustml/rml"
)

// grace is how long an interrupted cell has to stop by itself.
const grace = time.Second

var (
	interrupted    atomic.Bool
	errInterrupted = errors.New("interrupted")
)

// Context returns the cell's context. Declare it once in a notebook:
//
//	var ctx = nb.Context()
//
// An interrupt cancels it, and a second later ends a cell that is still running.
// Work that reports to it for more than half a second gets a progress bar,
// unless the environment has RML_HEADLESS=1.
func Context() context.Context { return cellContext() }

var cellContext = sync.OnceValue(func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	go func() {
		<-signals
		interrupted.Store(true)
		cancel()
		bar.close()
		select {
		case <-signals:
		case <-time.After(grace):
		}
		fail(errInterrupted)
	}()
	if os.Getenv("RML_HEADLESS") == "1" {
		return ctx
	}
	return rml.WithProgress(ctx, func(p rml.Progress) { bar.report(p, time.Now()) })
})
