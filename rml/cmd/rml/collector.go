package main

import "runtime/debug"

// collectOften has the garbage collector run far more often, until restore is called. Go lets
// the heap double between collections. Most of a large study's heap is a few arrays of numbers,
// which the collector need not read, so there this costs little.
func collectOften() (restore func()) {
	const growth = 10 // percent
	usual := debug.SetGCPercent(growth)
	return func() { debug.SetGCPercent(usual) }
}
