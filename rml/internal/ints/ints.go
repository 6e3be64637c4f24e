// Package ints makes and converts lists of whole numbers.
package ints

// UpTo returns 0, 1, …, n-1.
func UpTo(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}

// Floats returns the numbers as the values of a ladder's axis.
func Floats(s []int) []float64 {
	values := make([]float64, len(s))
	for i, n := range s {
		values[i] = float64(n)
	}
	return values
}

// Spread returns s itself if it has at most n elements, or else n evenly spaced ones.
func Spread(s []int, n int) []int {
	if len(s) <= n {
		return s
	}
	some := make([]int, n)
	for i := range some {
		some[i] = s[i*len(s)/n]
	}
	return some
}

// Pick returns the elements of s at the given places, or nil if s is nil.
func Pick[T any](s []T, at []int) []T {
	if s == nil {
		return nil
	}
	picked := make([]T, len(at))
	for i, j := range at {
		picked[i] = s[j]
	}
	return picked
}
