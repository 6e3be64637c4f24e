package simd

import (
	"os"
	"syscall"
	"unsafe"
)

// adviseLarge asks for large pages. It is only advice, so a refusal does not matter.
func adviseLarge(data []float64) {
	start := unsafe.Pointer(unsafe.SliceData(data))
	if uintptr(start)%uintptr(os.Getpagesize()) == 0 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(start), 8*len(data)), syscall.MADV_HUGEPAGE)
	}
}
