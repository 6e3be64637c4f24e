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
	// vigil is how many times a worker looks for what it awaits before it sleeps, which takes under
	// a millisecond. After every looksPerTurn, it lets other goroutines run.
	vigil, looksPerTurn = 100_000, 1000
)

// A team shares out tasks that last microseconds, which is less than it takes to wake a thread.
// So the workers stay awake between jobs, and the caller never waits for another to arrive.
type team struct {
	others  []chan *job
	running sync.WaitGroup
}

type job struct {
	do      func(task int)
	claimed []atomic.Bool
	undone  atomic.Int64
	done    chan struct{}
}

// newTeam returns a team for a table of this size. The caller is one of its workers.
func newTeam(workers, rows, columns int) *team {
	t := new(team)
	workers = min(workers, rows*columns/cellsPerWorker, (columns+abreast-1)/abreast)
	for place := 1; place < workers; place++ {
		jobs := make(chan *job, 1)
		t.others = append(t.others, jobs)
		t.running.Go(func() {
			for j := await(jobs); j != nil; j = await(jobs) {
				j.work(place, workers)
			}
		})
	}
	return t
}

// await receives from c, and stays awake for a while before it sleeps.
func await[T any](c chan T) T {
	for look := 1; look < vigil; look++ {
		select {
		case v := <-c:
			return v
		default:
		}
		if look%looksPerTurn == 0 {
			runtime.Gosched()
		}
	}
	return <-c
}

func (t *team) dismiss() {
	for _, jobs := range t.others {
		close(jobs)
	}
	t.running.Wait()
}

// each calls do for each of n tasks, and returns when all are done.
func (t *team) each(n int, do func(task int)) {
	if len(t.others) == 0 || n < 2 {
		for task := range n {
			do(task)
		}
		return
	}
	j := &job{do: do, claimed: make([]atomic.Bool, n), done: make(chan struct{})}
	j.undone.Store(int64(n))
	for _, jobs := range t.others {
		select {
		case jobs <- j:
		default: // it has yet to look at the last
		}
	}
	j.work(0, len(t.others)+1)
	await(j.done)
}

// work does the tasks that nobody has claimed. Each worker starts at a place of its own, and so
// tends to meet the data that it already has in its cache.
func (j *job) work(place, workers int) {
	n := len(j.claimed)
	for i := range n {
		task := (n*place/workers + i) % n
		if j.claimed[task].Swap(true) {
			continue
		}
		j.do(task)
		if j.undone.Add(-1) == 0 {
			close(j.done)
		}
	}
}

func blocks(rows int) int { return (rows + blockRows - 1) / blockRows }

// eachBlock calls do for each block of so many rows.
func (t *team) eachBlock(rows int, do func(from, to int)) {
	t.each(blocks(rows), func(block int) { do(block*blockRows, min((block+1)*blockRows, rows)) })
}
