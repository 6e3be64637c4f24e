package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
)

// reviewed reads an audited table whose column "truth" has two entries, of which the second is given.
func reviewed(t *testing.T, entry string, r table.Roles) (*table.Data, error) {
	t.Helper()
	text := "x,y,rml_review,truth\n1.5,cat,1,cat\n0.2,dog,2," + entry + "\n7.1,cat,3,\n3.3,dog,4,\n2.9,cat,5,\n"
	read, err := table.Decode(t.Context(), strings.NewReader(text), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return read.Dataset("y", r)
}

func TestVerifiedLabelsThatAreNotNamedGetAWarning(t *testing.T) {
	for i, r := range []table.Roles{{}, {Verified: "truth"}, {Ignore: []string{"truth"}}} {
		d, err := reviewed(t, "cat", r)
		if err != nil {
			t.Fatal(err)
		}
		if warned := strings.Contains(fmt.Sprint(d.Notices), "looks like verified labels"); warned != (i == 0) {
			t.Errorf("%+v: %v", r, d.Notices)
		}
	}
}

func TestAnEntryOfDoubtIsNoNewClass(t *testing.T) {
	for _, entry := range []string{"Don't know", "can’t tell", "not sure"} {
		_, err := reviewed(t, entry, table.Roles{Verified: "truth"})
		if !strings.Contains(fmt.Sprint(err), "not a class") {
			t.Errorf("%s: %v", entry, err)
		}
	}
}

func TestANumberThatNearlyRepeatsItsLabelGetsAWarning(t *testing.T) {
	for cells, want := range map[string]bool{
		"0.123456,0.1235": true, "19%,19": true, "19%,19%": false, "0.123456,0.123456": false, "0.123456,0.2": false,
	} {
		label, _, _ := strings.Cut(cells, ",")
		text := fmt.Sprintf("x,y,truth\n1.5,%s\n0.2,1%[2]s,\n7.1,2%[2]s,\n3.3,3%[2]s,\n", cells, label)
		read, err := table.Decode(t.Context(), strings.NewReader(text), table.Options{})
		if err != nil {
			t.Fatal(err)
		}
		d, err := read.Dataset("y", table.Roles{Task: rml.Regression, Verified: "truth"})
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(fmt.Sprint(d.Notices), "copy its cell") != want {
			t.Errorf("%s: %v", cells, d.Notices)
		}
	}
}
