// Package limit has the limits on a data set. Input beyond them is refused. They are not
// public, so that a later release may raise them.
package limit

const (
	// Levels is the most classes of a label or levels of a category.
	Levels = 1000
	// Magnitude bounds numbers and weights, so that sums of their squared products
	// cannot overflow.
	Magnitude = 1e50
)
