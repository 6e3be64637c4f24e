//go:build !linux

package memory

// ulimits returns none, since what counts against them is known only for Linux.
func ulimits() []Cap { return nil }
