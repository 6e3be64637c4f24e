package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/data"
)

func TestTablesLoadFromAnyDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	type facts struct{ rows, columns, missing int }
	want := map[string]facts{
		"breast-cancer": {569, 31, 0}, "concrete": {1030, 9, 0}, "credit": {4454, 14, 455}, "diabetes": {442, 11, 0},
		"diamonds": {53940, 10, 0}, "digits": {1797, 65, 0}, "penguins": {344, 8, 19}, "wine": {178, 14, 0},
	}
	for name, want := range want {
		table, err := data.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		df := table.Frame()
		got := facts{df.Nrow(), df.Ncol(), 0}
		for _, column := range df.Names() {
			for _, missing := range df.Col(column).IsNaN() {
				if missing {
					got.missing++
				}
			}
		}
		if got != want || df.Col(table.Label).Err != nil {
			t.Errorf("%s has %+v, want %+v and the column %q", name, got, want, table.Label)
		}
	}
	if _, err := data.Find("iris"); err == nil || !strings.Contains(err.Error(), "penguins, wine") {
		t.Errorf("got error %v, want a list of the tables", err)
	}
}

func ExampleFind() {
	table, _ := data.Find("wine")
	fmt.Println(table.Frame().Nrow(), "rows by", table.Creators)
	// Output: 178 rows by Forina et al.
}
