// Package memory knows how much memory the process may use, and refuses work that needs more.
// Go cannot recover from running out, so each study asks here before it starts.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Number is the size of a float64 or an int, in bytes.
const Number = 8

// heapShare is the share of a cap that the heap may fill. The rest is for the program, the
// collector's lag, and gaps between large arrays.
const heapShare = 0.85

// A Cap is a size that the process cannot outgrow.
type Cap struct {
	Bytes  float64
	Source string // what sets it, as in "ulimit -v"
}

// Least returns the least of the caps. Tests replace it.
var Least = sync.OnceValue(func() Cap {
	least := Cap{Bytes: math.Inf(1)}
	for _, c := range append(ulimits(),
		provided(memlimit.FromSystem, "this machine"), provided(memlimit.FromCgroup, "the container or job")) {
		if c.Bytes < least.Bytes {
			least = c
		}
	}
	return least
})

func provided(provider memlimit.Provider, source string) Cap {
	bytes, err := provider()
	if err != nil { // no such cap is known
		return Cap{Bytes: math.Inf(1)}
	}
	return Cap{float64(bytes), source}
}

// LimitHeap has the collector keep the heap under the least cap, as well as under GOMEMLIMIT.
// That affects the whole process, so it is for a command to call.
func LimitHeap() {
	if room := heapShare * Least().Bytes; room < softLimit() {
		debug.SetMemoryLimit(int64(room))
	}
}

func softLimit() float64 { return float64(debug.SetMemoryLimit(-1)) }

// A Need is an estimate of the most bytes that some work holds at once, garbage aside.
type Need struct {
	Shared    float64
	PerWorker float64
	// Spare is what else a worker may or may not hold. It lowers their number, and refuses nothing.
	Spare float64
}

// Model returns what a worker should have spare to fit an unknown learner. That is enough for the
// largest built-in ones: a forest of 100 full trees, or an SVM with its cache.
func Model(rows, outputs int) float64 {
	const perRow, perOutput, cache = 4000, 32, 128 << 20
	n := float64(rows)
	return n*(perRow+perOutput*float64(outputs)) + min(cache, Number*n*n)
}

// Check is [Need.Workers] for one array, or for other work that has no workers.
func Check(bytes float64) error {
	const slight = 1 << 20 // too little to be worth a look at the heap
	if bytes < slight {
		return nil
	}
	_, err := Need{Shared: bytes}.Workers(1)
	return err
}

// Workers returns how many of the wanted workers have room beside what the process already holds.
// If not even one has, the error says so, and the caller adds how to make the work smaller.
// GOMEMLIMIT is soft, so it lowers the number of workers and refuses nothing.
func (n Need) Workers(wanted int) (int, error) {
	least := Least()
	hard := heapShare * least.Bytes
	room := min(hard, softLimit())
	each := max(1, n.PerWorker+n.Spare)
	if heap()+n.Shared+float64(wanted)*each <= room {
		return wanted, nil
	}
	if wanted == 1 && heap()+n.Shared+n.PerWorker <= hard {
		return 1, nil
	}
	runtime.GC() // some of what is held may be garbage
	held := heap()
	if need := held + n.Shared + n.PerWorker; need > hard {
		return 0, fmt.Errorf("about %s of memory is needed, and %s leaves %s",
			size(need/heapShare), least.Source, size(least.Bytes))
	}
	return int(max(1, min(float64(wanted), (room-held-n.Shared)/each))), nil
}

// heap returns the bytes in the heap's objects, live or not.
func heap() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64())
}

func size(bytes float64) string {
	if bytes < 1e9 {
		return fmt.Sprintf("%.0f MB", bytes/1e6)
	}
	return fmt.Sprintf("%.1f GB", bytes/1e9)
}
