package table_test

import (
	"fmt"
	"strings"
	"testing"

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
		if _, err := reviewed(t, entry, table.Roles{Verified: "truth"}); !strings.Contains(fmt.Sprint(err), "not a class") {
			t.Errorf("%s: %v", entry, err)
		}
	}
}
