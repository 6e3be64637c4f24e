package moda

import "sync"

// A lazy is a value that the first run to need it computes for all.
type lazy[T any] struct {
	once  sync.Once
	value T
	err   error
}

// get returns the value, and reports whether there is one. If not, it fails the run.
func (l *lazy[T]) get(s *State, compute func() (T, error)) (T, bool) {
	l.once.Do(func() { l.value, l.err = compute() })
	s.Fail(l.err)
	return l.value, l.err == nil
}
