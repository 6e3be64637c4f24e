package table_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/table"
)

func TestVotesShareTheirClasses(t *testing.T) {
	read := parse("by_a,by_b,by_c,by_all,size,truth\ncat,Cat,,cat,1.5,\ndog,,,dog,2.5,dog\n,,,,3.5,\ncat,fox,,cat,1,\n")
	for _, names := range [][]string{{"by_*"}, {"BY_?"}, {"by_a,by_b", "by_c"}} {
		v := must(read.Votes(names, "by_all", table.Roles{Verified: "truth"}))
		for _, f := range v.Annotators.Schema().Features {
			if !slices.Equal(f.Levels, []string{"cat", "dog", "fox"}) {
				t.Errorf("%s has the levels %q", f.Name, f.Levels)
			}
		}
		got := fmt.Sprint(v.Annotators.Row(0), v.Annotators.Row(3), v.Features.Row(0),
			v.Labelled.IDs(), v.Verified.Labels())
		if want := "[0 0 NaN] [0 2 NaN] [1.5] [0 1 3] [1]"; got != want {
			t.Errorf("%q gave %s, want %s", names, got, want)
		}
	}
}

func TestVotesAreRefused(t *testing.T) {
	votes := func(text string, names ...string) error {
		return fixture.Err(parse(text).Votes(names, "", table.Roles{}))
	}
	fixture.Refusals{
		`no column "c*"`: votes("a,b\nx,y\ny,x\n", "c*"),
		"two annotators": votes("a,b\nx,y\ny,x\n", "a"),
		"every vote":     votes("a,b\nx,x\nx,x\n", "*"),
		"look like none": votes("a,b\n1.5,2.5\n1.25,3\n", "*"),
	}.Check(t)
}
