package nb_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gota/gota/series"
	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml/nb"
)

func TestTableTypes(t *testing.T) {
	df := nb.NewTable("", "int", "float", "bool", "mixed", "stringer").
		Add("a", uint8(1), 2, true, 1e-9, time.Second).
		Add(nil, math.NaN(), float32(0.5), nil, false, nil).
		Frame()
	check(t, df.Err)
	if diff := cmp.Diff([]series.Type{"string", "int", "float", "bool", "string", "string"}, df.Types()); diff != "" {
		t.Error(diff)
	}
	want := [][]string{
		{"", "int", "float", "bool", "mixed", "stringer"},
		{"a", "1", "2.000000", "true", "1e-09", "1s"},
		{"NaN", "NaN", "0.500000", "NaN", "false", "NaN"},
	}
	if diff := cmp.Diff(want, df.Records()); diff != "" {
		t.Error(diff)
	}
}

func TestTableWithRepeatedName(t *testing.T) {
	if nb.NewTable("k", "k").Frame().Err == nil {
		t.Error("no error")
	}
}
