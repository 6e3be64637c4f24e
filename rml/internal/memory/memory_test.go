package memory_test

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

func TestFewerWorkersComeBeforeARefusal(t *testing.T) {
	fixture.CapMemory(t, 10e9)
	for need, want := range map[memory.Need]int{
		{Shared: 1e9, PerWorker: 1e6}:             8,
		{Shared: 1e9, PerWorker: 2e9}:             3,
		{Shared: 1e9, PerWorker: 1e9, Spare: 1e9}: 3,
		{Shared: 1e9, Spare: 1e12}:                1,
	} {
		if got, err := need.Workers(8); got != want || err != nil {
			t.Errorf("%+v: got %d workers and %v, want %d", need, got, err, want)
		}
	}
	_, err := memory.Need{Shared: 8.5e9, PerWorker: 8.5e9}.Workers(8)
	if err == nil || !strings.Contains(err.Error(), "20.0 GB of memory is needed, and the test leaves 10.0 GB") {
		t.Errorf("got %v, want a refusal with both sizes", err)
	}
}

func TestASoftLimitRefusesNothing(t *testing.T) {
	fixture.CapMemory(t, 10e9)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1e9))
	if got, err := (memory.Need{Shared: 2e9, PerWorker: 1e9}).Workers(4); got != 1 || err != nil {
		t.Errorf("got %d workers and %v, want one", got, err)
	}
}

func TestTheHeapIsLimitedToTheLeastOfBoth(t *testing.T) {
	fixture.CapMemory(t, 10e9)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(20e9))
	memory.LimitHeap()
	if got := debug.SetMemoryLimit(1e9); got < 8e9 || got > 10e9 {
		t.Errorf("the limit is %d, want a little under the cap", got)
	}
	memory.LimitHeap()
	if got := debug.SetMemoryLimit(-1); got != 1e9 {
		t.Errorf("the limit is %d, want the user's own", got)
	}
}
