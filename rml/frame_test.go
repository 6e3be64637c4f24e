package rml_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

var nan = math.NaN()

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func pets() *rml.Dataset {
	return must(rml.FromFrame(csv("id,x,colour,w,y|a,,red,1,dog|b,1e-9,,2,cat|c,3,blue,0,dog"), "y", rml.Ignore("id"), rml.WeightedBy("w")))
}

func TestFromFrame(t *testing.T) {
	d := pets()
	equal(t, "schema", d.Schema(), rml.Schema{
		Features: []rml.Feature{{Name: "x"}, {Name: "colour", Levels: []string{"blue", "red"}}},
		Label:    "y", Classes: []string{"cat", "dog"}, Weight: "w",
	})
	equal(t, "features", d.Matrix().RawMatrix().Data, []float64{nan, 1, 1e-9, nan, 3, 0})
	equal(t, "labels", d.Labels(), []float64{1, 0, 1})
	equal(t, "weights", d.Weights(), []float64{1, 2, 0})

	back := must(rml.FromFrame(d.Frame(), "y", rml.WeightedBy("w")))
	equal(t, "after a round trip", must(back.MarshalBinary()), must(d.MarshalBinary()))
}

func TestColumnsOfText(t *testing.T) {
	for cells, want := range map[string]struct {
		levels []string
		values []float64
	}{
		"1.5|?| 2|N/A":             {nil, []float64{1.5, nan, 2, nan}},
		"| ||":                     {nil, []float64{nan, nan, nan, nan}},
		"a| a|b |":                 {[]string{"a", "b"}, []float64{0, 0, 1, nan}},
		"09.5|?|1|2":               {nil, []float64{9.5, nan, 1, 2}},
		"007|10|007|":              {[]string{"007", "10"}, []float64{0, 1, 0, nan}},
		"10|9|many|9":              {[]string{"9", "10", "many"}, []float64{1, 0, 2, 0}},
		"4|#DIV/0!|5|4":            {nil, []float64{4, nan, 5, 4}},
		"Yes|yes|No|no":            {[]string{"No", "Yes"}, []float64{1, 1, 0, 0}},
		"yes|y|no|n":               {[]string{"n", "y"}, []float64{1, 1, 0, 0}},
		"5%|10%||5%":               {nil, []float64{0.05, 0.1, nan, 0.05}},
		"2024-01-31|.|2024-02-01|": {nil, []float64{45322, nan, 45323, nan}},
		"1_2|1_3|1_2|12":           {[]string{"12", "1_2", "1_3"}, []float64{1, 2, 1, 0}},
	} {
		df := dataframe.New(series.New(strings.Split(cells, "|"), series.String, "x"), series.New([]int{0, 1, 0, 1}, series.Int, "y"))
		d := must(rml.FromFrame(df, "y"))
		equal(t, cells+": levels", d.Schema().Features[0].Levels, want.levels)
		equal(t, cells+": values", d.Column(0), want.values)
	}
}

func TestTaskIsGuessedOrGiven(t *testing.T) {
	for _, c := range []struct {
		labels  string
		options []rml.FrameOption
		classes []string
	}{
		{"10 2 2 10", nil, []string{"2", "10"}},
		{"1.0 -0.0 0.0 1.0", nil, []string{"0", "1"}},
		{"true false true true", nil, []string{"false", "true"}},
		{"cat dog Cat cat", nil, []string{"cat", "dog"}},
		{"cat Cat . cat", []rml.FrameOption{rml.Categorical("y")}, []string{".", "Cat", "cat"}},
		{"0.5 1 1 0.5", nil, nil},
		{"3 1 4 2", nil, nil},
		{"0 1 0 1", []rml.FrameOption{rml.As(rml.Regression)}, nil},
		{"1e-9 2e-9 1e-9 2e-9", []rml.FrameOption{rml.As(rml.Classification)}, []string{"0.000000001", "0.000000002"}},
		{"3 1 4 2", []rml.FrameOption{rml.Categorical("y")}, []string{"1", "2", "3", "4"}},
	} {
		d := must(rml.FromFrame(csv("x,y|0,"+strings.ReplaceAll(c.labels, " ", "|0,")), "y", c.options...))
		equal(t, c.labels, d.Schema().Classes, c.classes)
	}
}

func TestNewRowsAreReadByName(t *testing.T) {
	s := rml.Schema{Features: []rml.Feature{{Name: "zip", Levels: []string{"007", "120"}}, {Name: "x"}}, Label: "y", Classes: []string{"a", "b"}}
	d := must(s.Read(csv("x,zip,y|1,120,b|2,007,B|3,999,b ")))
	equal(t, "read", d.Matrix().RawMatrix().Data, []float64{1, 1, 0, 2, nan, 3})
	equal(t, "labels of one class", d.Labels(), []float64{1, 1, 1})

	other := must(must(rml.FromFrame(csv("x,zip,y|1,120,a|2,100,b"), "y", rml.Categorical("zip"))).Subset([]int{1, 0}))
	aligned := must(s.Align(other))
	equal(t, "aligned", aligned.Matrix().RawMatrix().Data, []float64{nan, 2, 1, 1})
	equal(t, "IDs", aligned.IDs(), []int{1, 0})
}

// A saved model may have levels that were never merged, or that are marks of missing values.
func TestASchemaIsReadByItsOwnLevels(t *testing.T) {
	for _, c := range []struct {
		levels, cells string
		want          []float64
	}{
		{"No|Yes|n|no|y|yes", "yes|y|Yes|no|n|No", []float64{5, 4, 1, 3, 2, 0}},
		{"4|5|#DIV/0!|.|n/a", ".|#DIV/0!|5|N/A|?", []float64{3, 2, 1, 4, nan}},
		{"2024-01|2024-02", "2024-02|2024-03", []float64{1, nan}},
		{"a  b|a b", "a b|a  b", []float64{1, 0}},
		{"no|yes", "Y|0|TRUE|maybe", []float64{1, 0, 1, nan}},
		{"E|N|S|W", "n|no|0", []float64{1, nan, nan}},
		{"1 g|1 kg", "1kg|1.0 g|1 lb", []float64{1, 0, nan}},
		{"Na.|K.", "na.|NA", []float64{0, nan}},
	} {
		s := rml.Schema{Label: "y", Features: []rml.Feature{{Name: "x", Levels: strings.Split(c.levels, "|")}}}
		d := must(s.Read(dataframe.New(series.New(strings.Split(c.cells, "|"), series.String, "x"))))
		equal(t, c.levels, d.Column(0), c.want)
	}
}

func TestBooleansCountAsNumbers(t *testing.T) {
	s := rml.Schema{Label: "y", Features: []rml.Feature{{Name: "x"}}}
	equal(t, "values", must(s.Read(csv("x|true|false"))).Column(0), []float64{1, 0})
}

func TestBadInput(t *testing.T) {
	from := func(lines string, options ...rml.FrameOption) error {
		return fixture.Err(rml.FromFrame(csv(lines), "y", options...))
	}
	var typo, ids, commas strings.Builder
	for i := range limit.Levels + 1 {
		fmt.Fprintf(&typo, "|%d,%d", i, i%2)
		fmt.Fprintf(&commas, `|"1,%03d",%d`, i%30, i%2)
		fmt.Fprintf(&ids, "|row%d,%d", i, i%2)
	}
	good, x := "x,w,y|1,1,a|2,1,b", mat.NewDense(2, 1, nil)
	fixture.Refusals{
		`no column "y"; the columns are ["x" "Y"]`: from("x,Y|1,a|2,b"),
		`no column "z"`:                         from(good, rml.Ignore("z")),
		`no column "v"`:                         from(good, rml.WeightedBy("v")),
		`"y" is used twice`:                     from(good, rml.WeightedBy("y")),
		"no features":                           from(good, rml.Ignore("x", "w")),
		"unknown task":                          from(good, rml.As(7)),
		`"a" is not a number`:                   from(good, rml.As(rml.Regression)),
		`the one class "a"`:                     from("x,y|1,a|2,a"),
		`the one class "1"`:                     from("x,y|1,1|2,1"),
		`"y" is missing in row 1`:               from("x,y|1,a|2,|3,b"),
		`"y" is missing in row 4`:               from("x,y|1,0|2,1|3,0|4,1|5,?"),
		`column "x", row 1: +Inf is beyond`:     from("x,y|1,a|Inf,b"),
		"label of row 0: -Inf is beyond":        from("x,y|1,-Inf|2,0.5"),
		"weight of row 1: -1 is negative":       from("x,w,y|1,1,a|2,-1,b", rml.WeightedBy("w")),
		"weight of row 0: the value is missing": from("x,w,y|1,,a|2,1,b", rml.WeightedBy("w")),
		"every weight is zero":                  from("x,w,y|1,0,a|2,0,b", rml.WeightedBy("w")),
		`row 0: "1O" is not a number`:           from("x,y|1O,0" + typo.String()),
		"leave it out with rml.Ignore":          from("x,y" + ids.String()),
		"error from an earlier step":            fixture.Err(rml.FromFrame(csv(good).Select("z"), "y")),
		"no rows":                               fixture.Err(rml.FromFrame(csv(good).Filter(dataframe.F{Colname: "x", Comparator: ">", Comparando: 9}), "y")),
		`"bird" is not one of the classes`:      fixture.Err(pets().Schema().Read(csv("x,colour,y|1,red,bird"))),
		"a category on one side":                fixture.Err(pets().Schema().Align(must(rml.FromFrame(csv("x,colour,y|1,2,a|1,2,b"), "y")))),
		"the data has no rows":                  fixture.Err(rml.New(rml.Schema{}, new(mat.Dense), nil)),
		"1 labels for 2 rows":                   fixture.Err(rml.New(rml.Schema{}, x, []float64{1})),
		"2 is not the index":                    fixture.Err(rml.New(rml.Schema{Classes: []string{"a", "b"}}, x, []float64{0, 2})),
		"names 2 features":                      fixture.Err(rml.New(pets().Schema(), x, nil)),
		"no row 3":                              fixture.Err(pets().Subset([]int{3})),
		`"1,000" may have a decimal mark`:       from("x,y" + commas.String()),
		"takes numbers for booleans":            from("x,y|1.5,a|2.5,b|false,a"),
		`"N/A", which looks like a missing`:     from("x,y|1,a|2,b|3,N/A"),
		`".", which looks like a missing`:       from("x,y|1,a|2,b|3,."),
		`"y" is missing in row 2`:               from("x,y|1,0|2,1|3,?", rml.As(rml.Classification)),
		"or next to it":                         from("x,w,y|1,1e-200,a|2,1e-200,b", rml.WeightedBy("w")),
		"1001 different values, over":           from("x,y"+ids.String(), rml.Categorical("x")),
	}.Check(t)
}
