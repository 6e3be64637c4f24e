// Package zero lets a nil pointer, as comes with an unchecked error, act as the zero value
// of its type. Its methods then give an error or an empty answer, and do not panic.
package zero

// IfNil returns p, or a pointer to a new zero value if p is nil.
func IfNil[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}
