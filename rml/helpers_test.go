package rml_test

import (
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

// csv reads a table whose lines are separated by "|", as gota would by default.
func csv(lines string) dataframe.DataFrame {
	return dataframe.ReadCSV(strings.NewReader(strings.ReplaceAll(lines, "|", "\n")))
}
