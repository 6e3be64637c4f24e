// Package property runs property tests from a fixed seed, so that a test which passes
// once passes always. To try other cases, pass -rapid.seed and -rapid.checks.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// The command line is parsed after this, and so has the last word.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Check is [rapid.Check].
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
