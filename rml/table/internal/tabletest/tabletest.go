// Package tabletest holds what the tests of the table formats share.
package tabletest

import (
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/table"
)

// Decode reads a table from the content of a file, or ends the test.
func Decode(t *testing.T, file string) *table.Table {
	t.Helper()
	read, err := table.Decode(t.Context(), strings.NewReader(file), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// Encode returns the content of a table's file, or ends the test.
func Encode(t *testing.T, read *table.Table, format string) string {
	t.Helper()
	var file strings.Builder
	if err := read.Encode(t.Context(), &file, format); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// Refused checks that a file is refused with an error that holds the given text.
func Refused(t *testing.T, file, want string) {
	t.Helper()
	_, err := table.Decode(t.Context(), strings.NewReader(file), table.Options{})
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
