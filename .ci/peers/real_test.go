package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rml-notebooks/robustml/rml/table"
)

func TestAReviewFindsTheErrorsInAFolder(t *testing.T) {
	given, truth := "x,label\n", "truth\n"
	for i := range 60 {
		class := i % 2
		truth += fmt.Sprintln([]string{"a", "b"}[class])
		if i == 7 || i == 20 {
			class = 1 - class
		}
		given += fmt.Sprintf("%d.%02d,%s\n", 5*(i%2), i, []string{"a", "b"}[class])
	}
	folder := t.TempDir()
	err := errors.Join(os.Mkdir(filepath.Join(folder, "truth"), 0o755),
		os.WriteFile(filepath.Join(folder, "t.csv"), []byte(given), 0o644),
		os.WriteFile(filepath.Join(folder, "truth", "t.csv"), []byte(truth), 0o644))
	read, errRead := readWithTruth(t.Context(), folder, "t.csv")
	d, errData := read.Dataset("label", table.Roles{})
	if err := errors.Join(err, errRead, errData); err != nil {
		t.Fatal(err)
	}
	person := checker{Data: d}
	first, err := person.audit(t.Context(), nil)
	checked, errReview := person.review(t.Context(), first)
	slices.Sort(checked)
	found := slices.Contains(checked, 7) && slices.Contains(checked, 20)
	if err := errors.Join(err, errReview); err != nil || !found || len(slices.Compact(checked)) != 9 {
		t.Errorf("checked %v: %v", checked, err)
	}
}
