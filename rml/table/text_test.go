package table_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/table"
)

// remarks returns a table whose column of text is made by a format from two small numbers.
func remarks(format string) *table.Table {
	return parse(lines("x,note,y", 60, func(i int) string {
		return fmt.Sprintf("%d.5,"+format+",%c", i%4, i%7, i%11, "ab"[i%3/2])
	}))
}

func TestFreeTextIsToldFromIdentifiers(t *testing.T) {
	for format, isText := range map[string]bool{
		"the lid%d came off box%d": true,
		"这个盒子%d的盖子%d掉了":            true,
		"AB %d %d":                 false,
		"/photos/set%d/cat%d.jpg":  false,
		"Ann%d Lee%d":              false,
	} {
		d := must(remarks(format).Dataset("y", table.Roles{}))
		if got := d.All.Schema().Texts() != nil; got != isText {
			t.Errorf("%q is read as text: %t", format, got)
		}
		wantNotices(t, d.Notices, map[bool]string{true: "read as free text", false: "identifier"}[isText])
	}
}

func TestRolesOverruleTheGuessOfText(t *testing.T) {
	note := []string{"note"}
	s := must(remarks("Ann%d Lee%d").Dataset("y", table.Roles{Text: note})).All.Schema()
	if !slices.Equal(s.Texts(), note) {
		t.Errorf("the texts are %q", s.Texts())
	}
	s = must(remarks("the lid%d came off box%d").Dataset("y", table.Roles{Categorical: note})).All.Schema()
	if len(s.Features) != 2 || !s.Features[1].Categorical() {
		t.Errorf("the features are %v", s.Features)
	}
	wantError(t, fixture.Err(remarks("a%db%d").Dataset("y", table.Roles{Text: note})), "nothing can be learned")
}

func TestNewTextIsReadByTheSchema(t *testing.T) {
	d := must(remarks("the lid%d came off box%d").Dataset("y", table.Roles{})).All
	s := d.Schema()
	nothing := append([]float64{1}, make([]float64, len(s.Features)-1)...)

	matched := must(parse("note,x\nThe LID1 came off box1 again,1.5\n,1\nwholly new,1\n").Match(s))
	wantNotices(t, matched.Notices, `"wholly new" has no word that the model knows`)
	fixture.Near(t, "a known text", 0, matched.All.Row(0), d.Row(1)...)
	fixture.Near(t, "no text", 0, matched.All.Row(1), nothing...)
	fixture.Near(t, "new words", 0, matched.All.Row(2), nothing...)

	read := must(s.Read(dataframe.LoadRecords([][]string{{"x", "note"}, {"1.5", "lid1 box1"}})))
	fixture.Near(t, "a dataframe's text", 0, read.Row(0), d.Row(1)...)

	wantError(t, fixture.Err(parse("x,z\n1,2\n").Match(s)), `add "note", which`)
	other := must(remarks("the cap%d came off jar%d").Dataset("y", table.Roles{})).All
	fixture.Refusals{"another vocabulary": fixture.Err(s.Align(other))}.Check(t)
}

func TestLabelsHaveNoPartInReadingText(t *testing.T) {
	read := remarks("the lid%d came off box%d")
	relabelled := must(read.Replace("y", map[int]string{0: "b", 1: "", 2: "a"}))
	before := content(must(read.Dataset("y", table.Roles{})).All)
	if before != content(must(relabelled.Dataset("y", table.Roles{})).All) {
		t.Error("the features changed with the labels")
	}
}
