package gbdt

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// blockRows is the size of a task that goes by rows. It is fixed, so that sums over blocks do
	// not depend on the number of workers.
	blockRows = 1024
	// cellsPerWorker is the least part of a table that repays another worker.
	cellsPerWorker = 50_000
	// vigil is how many times an idle helper looks for work before it sleeps: about a millisecond.
	vigil = 10_000
)

// A team shares out tasks that last microseconds, which is less than it takes to wake a thread.
// So its helpers stay awake between jobs, and the caller never waits for one to arrive.
type team struct {
	helpers []chan *job
	running sync.WaitGroup
}

type job struct {
	do      func(task int)
	claimed []atomic.Bool
	undone  atomic.Int64
}

// newTeam returns a team for a table of so many cells. The caller is one of its workers.
func newTeam(workers, cells int) *team {
	t := new(team)
	workers = min(workers, cells/cellsPerWorker)
	for place := 1; place < workers; place++ {
		jobs := make(chan *job, 1)
		t.helpers = append(t.helpers, jobs)
		t.running.Go(func() {
			for j := await(jobs); j != nil; j = await(jobs) {
				j.work(place, workers)
			}
		})
	}
	return t
}

// await returns the next job, or nil when there will be no more.
func await(jobs chan *job) *job {
	for range vigil {
		select {
		case j := <-jobs:
			return j
		default:
			runtime.Gosched()
		}
	}
	return <-jobs
}

func (t *team) dismiss() {
	for _, jobs := range t.helpers {
		close(jobs)
	}
	t.running.Wait()
}

// each calls do for each of n tasks, and returns when all are done.
func (t *team) each(n int, do func(task int)) {
	if len(t.helpers) == 0 || n < 2 {
		for task := range n {
			do(task)
		}
		return
	}
	j := &job{do: do, claimed: make([]atomic.Bool, n)}
	j.undone.Store(int64(n))
	for _, jobs := range t.helpers {
		select {
		case jobs <- j:
		default: // it has yet to look at the last
		}
	}
	j.work(0, len(t.helpers)+1)
	for j.undone.Load() > 0 {
		runtime.Gosched()
	}
}

// work does the tasks that nobody has claimed. Each worker starts at a place of its own, and so
// tends to meet the data that it already has in its cache.
func (j *job) work(place, workers int) {
	n := len(j.claimed)
	for i := range n {
		if task := (n*place/workers + i) % n; !j.claimed[task].Swap(true) {
			j.do(task)
			j.undone.Add(-1)
		}
	}
}

func blocks(rows int) int { return (rows + blockRows - 1) / blockRows }

// eachBlock calls do for each block of so many rows.
func (t *team) eachBlock(rows int, do func(from, to int)) {
	t.each(blocks(rows), func(block int) { do(block*blockRows, min((block+1)*blockRows, rows)) })
}
