package limit

import "math"

// rounding is the share of a number by which arithmetic, or printing to 15 digits, can be
// expected to blur it. It is some 450 units in the last place, or 0.2 ms of a Unix time.
const rounding = 1e-13

// Blurred reports whether low ≤ high differ by no more than rounding. Two whole numbers
// that a float64 holds exactly never do, unless they are equal.
func Blurred(low, high float64) bool {
	size := max(-low, high)
	if !(high-low <= rounding*size) {
		return false
	}
	return low == high || size > 1<<53 || low != math.Trunc(low) || high != math.Trunc(high)
}
