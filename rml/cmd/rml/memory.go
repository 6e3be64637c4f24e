package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// A Go program that runs out of memory cannot say so: it is killed, or dies with a trace.
// So under a cap, rml collects garbage sooner, and gives its advice while it still can.

// A memoryCap is the room that the heap has, and how to get more.
type memoryCap struct {
	bytes  uint64
	advice string
}

// tightestCap returns the least of the caps on this process.
func tightestCap() memoryCap {
	tightest := memoryCap{bytes: math.MaxInt64}
	if bytes, err := memlimit.FromCgroup(); err == nil && bytes < tightest.bytes {
		tightest = memoryCap{bytes, "ask for more, as with --sbatch=--mem=8G on Slurm"}
	}
	// Go reserves much that it never uses, and these limits count it.
	var mapped, data, skipped uint64
	statm, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(statm), &mapped, &skipped, &skipped, &skipped, &skipped, &data); err != nil {
		return tightest // only Linux has that file, or enforces them
	}
	for _, l := range []struct {
		resource int
		pages    uint64
		flag     string
	}{{syscall.RLIMIT_AS, mapped, "-v"}, {syscall.RLIMIT_DATA, data, "-d"}} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(l.resource, &limit) != nil || limit.Cur >= 1<<62 {
			continue
		}
		if bytes := limit.Cur - min(limit.Cur, l.pages*uint64(os.Getpagesize())); bytes < tightest.bytes {
			tightest = memoryCap{bytes, "raise ulimit " + l.flag}
		}
	}
	return tightest
}

// mindMemory keeps the heap within the tightest cap, unless GOMEMLIMIT says otherwise.
func (c *console) mindMemory(ctx context.Context) {
	limit := tightestCap()
	if limit.bytes == math.MaxInt64 {
		return
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(limit.bytes / 3 * 2))
	}
	go c.warnNear(ctx, limit)
}

// warnNear warns once the heap is within two steps of its cap, or over half of it.
func (c *console) warnNear(ctx context.Context, limit memoryCap) {
	const step = 64 << 20 // by which Go's heap grows
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for tick := time.Tick(50 * time.Millisecond); ; {
		metrics.Read(heap)
		if live := heap[0].Value.Uint64(); live+max(live, 2*step) > limit.bytes {
			c.warn("memory is short, with a cap that leaves %d MB; if rml is killed or runs out, %s, or use fewer rows, columns or cores", limit.bytes>>20, limit.advice)
			return
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}
