package memory

import (
	"runtime"
	"syscall"
)

// What counts against ulimit beside the heap, as measured on amd64.
const (
	reservedAddresses = 1.4e9 // the program, the runtime's maps, and the unused ends of the heap
	reservedData      = 0.1e9 // the part of those that can be written
	threadStack       = 8 << 20
	threadAddresses   = threadStack + 64<<20 // with the C library's arena
	spareThreads      = 5                    // beyond one for each core
)

// ulimits returns what ulimit leaves for the heap.
func ulimits() []Cap {
	threads := float64(runtime.GOMAXPROCS(0) + spareThreads)
	return []Cap{
		ulimit(syscall.RLIMIT_AS, "ulimit -v", reservedAddresses+threads*threadAddresses),
		ulimit(syscall.RLIMIT_DATA, "ulimit -d", reservedData+threads*threadStack),
	}
}

func ulimit(resource int, source string, reserved float64) Cap {
	const arena = 64 << 20 // the heap of a process that has started has this much
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(resource, &limit) // It fails only for an unknown resource.
	return Cap{max(arena, float64(limit.Cur)-reserved), source}
}
