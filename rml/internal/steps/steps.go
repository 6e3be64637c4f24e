// Package steps checks the steps of the built-in ladders.
package steps

import (
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// CheckCounts checks an axis that counts something, such as rounds or trees, for the
// package of that name.
func CheckCounts(pkg string, a rml.Axis) error {
	if err := a.Check(); err != nil {
		return err
	}
	if least := slices.Min(a.Values); least < 1 {
		return fmt.Errorf("%s: the ladder has a step at %.0f %s; use 1 or more", pkg, least, a.Name)
	}
	return nil
}
