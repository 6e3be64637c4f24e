package memory

import (
	"syscall"
	"testing"
)

func TestUlimitIsSeen(t *testing.T) {
	const ample = 1 << 46 // so that the test itself is not held back
	for place, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var before syscall.Rlimit
		if err := syscall.Getrlimit(resource, &before); err != nil {
			t.Fatal(err)
		}
		lowered := syscall.Rlimit{Cur: min(ample, before.Cur), Max: before.Max}
		if err := syscall.Setrlimit(resource, &lowered); err != nil {
			t.Fatal(err)
		}
		got := ulimits()[place]
		if err := syscall.Setrlimit(resource, &before); err != nil {
			t.Fatal(err)
		}
		if reserved := float64(lowered.Cur) - got.Bytes; reserved <= 0 || reserved > ample/100 {
			t.Errorf("%s of %d leaves %.0f, want somewhat less", got.Source, lowered.Cur, got.Bytes)
		}
	}
}
