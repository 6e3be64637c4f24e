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
