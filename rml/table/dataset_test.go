package table_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
	"github.com/rml-notebooks/robustml/rml/table"
)

// Gota splits the shipped tables and parses their numbers without any of this package's guessing.
func TestShippedTablesInAnyOrder(t *testing.T) {
	for name, label := range map[string]string{
		"breast-cancer": "label", "concrete": "compressive_strength", "credit": "Status", "diabetes": "target",
		"diamonds": "price", "digits": "label", "penguins": "species", "wine": "label",
	} {
		head, rest, _ := strings.Cut(string(must(os.ReadFile("../../data/"+name+".csv"))), "\n")
		rows := slices.Collect(strings.Lines(rest))
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		rows = rows[:min(len(rows), 1800)]
		for _, rows := range [][]string{rows, slices.Sorted(slices.Values(rows))} {
			text := head + "\n" + strings.Join(rows, "")
			read := parse(text)
			got := must(read.Dataset(label, table.Roles{}))
			var blank []string
			if name == "digits" {
				blank = []string{"pixel_0_0", "pixel_4_0", "pixel_4_7"}
			} else {
				wantNotices(t, append(read.Notices(), got.Notices...))
			}
			want := must(rml.FromFrame(dataframe.ReadCSV(strings.NewReader(text)), label, rml.Ignore(blank...)))
			if content(got.Labelled) != content(want) {
				t.Errorf("%s: got %v, want %v", name, got.Labelled, want)
			}
		}
	}
}

// withColumn returns 60 rows of a noisy feature, a column to be judged, and a label.
func withColumn(name string, cell func(i int) string) *table.Table {
	return parse(lines("noise,"+name+",y", 60, func(i int) string { return fmt.Sprintf("%d.5,%s,%c", i%7, cell(i), "aabab"[i%5]) }))
}

func TestGuessesAboutAColumn(t *testing.T) {
	format := func(layout string, value func(i int) int) func(int) string {
		return func(i int) string { return fmt.Sprintf(layout, value(i)) }
	}
	shuffled := func(i int) int { return i*37%60 + 1 }
	scattered := func(i int) int { return 1000 + i*i*i%9973 }
	except := func(row int, odd string) func(int) string {
		return func(i int) string {
			if i == row {
				return odd
			}
			return fmt.Sprint(scattered(i))
		}
	}
	cycle := func(cells ...string) func(int) string { return func(i int) string { return cells[i%len(cells)] } }
	const out, number = -1, 0
	for _, c := range []struct {
		name   string
		cell   func(int) string
		levels int
		notice string
	}{
		{"n", format("%d", shuffled), out, "identifier"},
		{"PatientID", format("%d", scattered), out, "identifier"},
		{"sample no", format("%d.0", scattered), out, "identifier"},
		{"ref", format("A-%d", scattered), out, "identifier"},
		{"zip", format("%06d", scattered), out, "identifier"},
		{"patient_id", format("%d", func(i int) int { return i / 2 }), out, `Group: "patient_id"`},
		{"site_id", cycle("10", "20", "30"), 3, "codes"},
		{"remark", format("seen on day %d", scattered), out, "free text"},
		{"unit", cycle("kg"), out, "same in every row"},
		{"one", cycle("1", "1.0"), out, "same in every row"},
		{"none", cycle("", "NA"), out, "empty"},
		{"rml_suspicion", format("0.%d", scattered), out, "earlier audit"},
		{"mass", cycle("1 kg", "500 g", "2 kg", "30 g"), 4, ""},
		{"income", format("%d", scattered), number, ""},
		{"lipid", format("%d", scattered), number, ""},
		{"body_mass_index", format("%d", scattered), number, ""},
		{"cell_number", format("%d", scattered), number, ""},
		{"ID", format("%d.25", scattered), number, ""},
		{"day", format("%d", shuffled), number, ""},
		{"yr", format("%d", func(i int) int { return 1960 + i }), number, ""},
		{"dose", except(3, "<0.5"), number, `line 5, column "dose": "<0.5" is not a number`},
		{"dose", except(3, "5k"), number, `"5k" is not a number`},
		{"dose", except(3, "inf"), number, "beyond the limit"},
		{"dose", except(3, "unknown"), number, ""},
		{"dose", except(3, "0123"), number, ""},
		{"rooms", cycle("1", "2", "3", "4+"), 4, ""},
		{"month", cycle("01", "02", "11"), 3, ""},
		{"smoker", cycle("x", "", ""), 1, ""},
		{"garage", cycle("None", "Attached", "NA"), 2, ""},
		{"gene", cycle("AA", "Aa", "aa"), 3, ""},
		{"answer", cycle("Yes", "yes", "No", "no"), 2, `is read as "Yes" (and 1 more)`},
		{"vote", cycle("No", "no", "maybe"), 2, `"no" is read as "No"`},
		{"colour", cycle("red", "Red ", "blue"), 2, `"red" is read as "Red"`},
		{"outcome", cycle("9", "9", "4", "9", "4"), number, "give the label away"},
		{"mass", func(i int) string { return fmt.Sprint(scattered(i), cycle(" g", " kg")(i)) }, out, "mixes numbers"},
		{"score", func(i int) string { return fmt.Sprintf("%d.%d1", "aabab"[i%5], i) }, number, "give the label away"},
		{"died", cycle("", "", "2024-01-31", "", "2024-02-13"), number, "give the label away"},
		{"first_y", cycle("a", "a", "b", "a", "b", "b", "a", "b", "a", "b"), 2, "repeats the label in 90%"},
	} {
		t.Run(c.name, func(t *testing.T) {
			read := withColumn(c.name, c.cell)
			d := must(read.Dataset("y", table.Roles{}))
			levels := out
			if features := d.All.Schema().Features; len(features) == 2 {
				levels = len(features[1].Levels)
			}
			if levels != c.levels {
				t.Errorf("%d levels, want %d", levels, c.levels)
			}
			wantNotices(t, d.Notices, slices.DeleteFunc([]string{c.notice}, func(s string) bool { return s == "" })...)
			if kept := must(read.Dataset("y", table.Roles{Keep: []string{c.name}})); kept.All.Schema().Index(c.name) != 1 {
				t.Error("Keep does not keep it")
			}
		})
	}
}

func TestAQuantityGivenAway(t *testing.T) {
	read := parse(lines("cube,band,other,y", 40, func(i int) string { return fmt.Sprintf("%d,b%d,%d,%d.%d", -i*i*i, i/10, i%3, 100*(i/10), i%10) }))
	wantNotices(t, must(read.Dataset("y", table.Roles{})).Notices, `"cube": it puts the rows`, `"band": its levels all but fix`)
}

func TestLabels(t *testing.T) {
	for name, c := range map[string]struct {
		cells   string
		roles   table.Roles
		classes string
		missing int
	}{
		"spellings":    {cells: "Big cat|big  cat |Big cat|dog|dog|DOG.", classes: "[Big cat dog]"},
		"as they are":  {"A|a|NA|", table.Roles{Categorical: []string{"Y"}}, "[A NA a]", 1},
		"missing":      {cells: "a|b|N/A||?|none", classes: "[a b none]", missing: 3},
		"signs":        {cells: "+|-|+|-", classes: "[+ -]"},
		"whole":        {cells: "10|2|2.0|2|1|NA", classes: "[1 2 10]", missing: 1},
		"codes":        {cells: "01|1|02", classes: "[01 1 02]"},
		"fractions":    {cells: "1.5|2|2|", classes: "[]", missing: 1},
		"forced":       {"1.5|2|2", table.Roles{Task: rml.Classification}, "[1.5 2]", 0},
		"forced other": {"1|2|3|2", table.Roles{Task: rml.Regression}, "[]", 0},
	} {
		t.Run(name, func(t *testing.T) {
			cells := strings.Split(c.cells, "|")
			d := must(parse(lines("x,y", 3*len(cells), func(i int) string { return fmt.Sprint(i%2, ",", cells[i%len(cells)]) })).Dataset("y", c.roles))
			if got := fmt.Sprint(d.All.Schema().Classes); got != c.classes || d.Unlabelled.Len() != 3*c.missing {
				t.Errorf("classes %s and %d unlabelled, want %s and %d", got, d.Unlabelled.Len(), c.classes, 3*c.missing)
			}
		})
	}
	numbered := func(name string) rml.Task {
		read := parse(lines("x,"+name, 260, func(i int) string { return fmt.Sprint(i%7, ",", i%26) }))
		return must(read.Dataset(name, table.Roles{})).All.Schema().Task()
	}
	if numbered("class") != rml.Classification || numbered("rings") != rml.Regression {
		t.Error("26 numbers should be classes only if they are called so")
	}
}

func TestWaysOfSayingYesAreOneClass(t *testing.T) {
	for spellings, want := range map[string]string{
		"yes yes Y 1 TRUE no no N 0": "[no yes]",
		"1 1 1 yes 0 0 no":           "[0 1]",
		"Y N 1 0 M":                  "[0 1 M N Y]",
	} {
		words := strings.Fields(spellings)
		data := must(parse(lines("x,y", 90, func(i int) string { return fmt.Sprint(i%11, ",", words[i%len(words)]) })).Dataset("y", table.Roles{}))
		classes := data.Labelled.Schema().Classes
		if told := strings.Contains(fmt.Sprint(data.Notices), "is read as"); fmt.Sprint(classes) != want || told != (len(classes) == 2) {
			t.Errorf("%s: classes %v, want %s; notices %q", spellings, classes, want, data.Notices)
		}
	}
}

func TestARunOfNumbersWithAnOrdinaryNameIsAWarning(t *testing.T) {
	for name, want := range map[string]bool{"concentration": true, "id": false} {
		data := must(parse(lines(name+",x,y", 30, func(i int) string { return fmt.Sprint(1+i*7%30, ",", i%5, ",", i%2) })).Dataset("y", table.Roles{}))
		if n := data.Notices[0]; n.Column != name || n.Warning != want {
			t.Errorf("%s: %+v", name, n)
		}
	}
}

func TestGroupsWeightsAndIDs(t *testing.T) {
	read := parse("x,Who,w,y\n1,ann,2,a\n2,bo,,\n3,Ann,0.5,b\n4,,1,a\n5,,1,b\n")
	d := must(read.Dataset("y", table.Roles{Group: "who", Weight: "w"}))
	got := fmt.Sprint(d.Labelled.IDs(), d.Labelled.Weights(), d.Labelled.Groups(), d.Unlabelled.IDs(), d.Unlabelled.SourceLen(), d.All.Schema().Features)
	if want := "[0 2 3 4] [2 0.5 1 1] [0 0 1 2] [1] 5 [{x []}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTooManyLevels(t *testing.T) {
	read := parse(lines("x,town,y", 3000, func(i int) string { return fmt.Sprintf("%d,t%d,%d", i%7, i%1200, i%11/6) }))
	wantNotices(t, must(read.Dataset("y", table.Roles{})).Notices, "over the limit of 1000")
	d := must(read.Dataset("y", table.Roles{Keep: []string{"town"}})).All
	levels := d.Schema().Features[1].Levels
	for i := range 600 { // the commonest
		if got := levels[int(d.Row(i)[1])]; got != fmt.Sprint("t", i) || len(levels) != limit.Levels {
			t.Fatalf("row %d is in %s", i, got)
		}
	}
	_, err := read.Dataset("town", table.Roles{})
	wantError(t, err, "1200 classes")
}

func TestAmbiguityIsRefusedAndSettled(t *testing.T) {
	for _, c := range []struct {
		text, message, flags string
		options              table.Options
		want                 float64
	}{
		{"x;y\n7;a\n1.234;b\n", "table.Options{Decimal: ','}", "--decimal ,", table.Options{Decimal: ','}, 1234},
		{"x\ty\n7\ta\n1,234\tb\n", "table.Options{Decimal: '.'}", "--decimal .", table.Options{Decimal: ','}, 1.234},
		{"x,y\n1/1/2024,a\n1/2/2024,b\n", "table.Options{Dates: table.MonthFirst}", "--dates month-first", table.Options{Dates: table.MonthFirst}, 45293},
	} {
		_, err := parse(c.text).Dataset("y", table.Roles{})
		wantError(t, err, `line 3, column "x"`, c.message)
		if e, _ := errors.AsType[*table.Error](err); !strings.Contains(e.Worded(func(f table.Fix) string { return "--" + f.Option + " " + f.Value }), c.flags) {
			t.Errorf("%v lacks %s", e.Fixes, c.flags)
		}
		if got := must(must(decode(c.text, c.options)).Numbers("x")).At(1, 0); got != c.want {
			t.Errorf("%q gives %v, want %v", c.text, got, c.want)
		}
	}
	wantNotices(t, must(parse("x\ty\n7\ta\n1.234\tb\n").Dataset("y", table.Roles{})).Notices, `is read as 1.234; table.Options{Decimal: ','}`)
	wantNotices(t, must(parse("x,y\n7,a\n\"1,234\",b\n").Dataset("y", table.Roles{})).Notices, `is read as 1234; table.Options{Decimal: ','}`)
	// Another column settles it, and JSON leaves no doubt.
	for text, want := range map[string]float64{"x;z\n1.234;0,5\n": 1234, "x;z\n1.234;0.5\n": 1.234, `{"x": 1.234, "z": "0,5"}`: 1.234, "x,z\n85%,a\n": 0.85} {
		if got := must(parse(text).Numbers("x")).At(0, 0); got != want {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}

func TestFaultyRequests(t *testing.T) {
	read := parse("x,same,word,y\n1,7,p,a\n-2,7,q,b\n3,7,p,a\n")
	for want, c := range map[string]struct {
		label string
		roles table.Roles
	}{
		`no column "z"; the columns are "x"`: {label: "z"},
		`no column "w"`:                      {"y", table.Roles{Ignore: []string{"w"}}},
		"both the label and ignored":         {"y", table.Roles{Ignore: []string{"y"}}},
		"both a category and a number":       {"y", table.Roles{Numeric: []string{"x"}, Categorical: []string{"x"}}},
		`every label is "7"`:                 {label: "same"},
		`"a" (and 2 more) is not a number`:   {"y", table.Roles{Task: rml.Regression}},
		`line 3, column "x": "-2" is not a`:  {"y", table.Roles{Weight: "x"}},
		`no column is left`:                  {"y", table.Roles{Ignore: []string{"x", "word"}}},
	} {
		_, err := read.Dataset(c.label, c.roles)
		wantError(t, err, want)
	}
	_, err := read.Numbers("x", "word")
	wantError(t, err, `line 2, column "word"`)
	_, err = parse("Author,Ann\nx,y\n1,a\n2,b\n3,a\n").Dataset("y", table.Roles{})
	wantError(t, err, "table.Options{Header: 2}")
}

func TestMatchReadsNewRowsAsTheOldWere(t *testing.T) {
	schema := must(parse(clean).Dataset("kind", table.Roles{})).All.Schema()
	d := must(parse("Day;extra;TOWN;mass\n31.01.2024;1;orléans;1.200,5\n01.02.2024;2;Rome;\n").Match(schema))
	if got, want := content(d.All), "[{mass []} {town [Bern Orléans]} {day []}] [cat dog] [][1200.5 1 45322][NaN NaN 45323]"; got != want || d.Labelled != nil {
		t.Errorf("got %s, want %s", got, want)
	}
	wantNotices(t, d.Notices, `line 3, column "TOWN": "Rome" is not one of`)
	if got := must(parse(header + "1,Bern,,Dog\n").Match(schema)).Labelled.Labels(); !slices.Equal(got, []float64{1}) {
		t.Errorf("labels %v", got)
	}
	_, err := parse("mass,town\n1,Bern\n").Match(schema)
	wantError(t, err, `no column "day"`)
}

func TestTimeOrdersTheRows(t *testing.T) {
	const text = "when,x,y\n2024-03-01,1,a\n2023-12-31 18:00,2,b\n,3,\n2024-01-02,4,a\n"
	roles := table.Roles{Time: "when"}
	d := must(parse(text).Dataset("y", roles)).Labelled
	if times := d.Times(); times[0]-times[2] != 59 || times[2]-times[1] != 1.25 || d.Schema().Index("when") >= 0 {
		t.Errorf("the times are %v, and the features %v", times, d.Schema().Features)
	}
	_, err := parse(text+"soon,5,b\n").Dataset("y", roles)
	wantError(t, err, `"soon" is not a time`, "line 6")
}

func TestClassesThatDifferByAnInnerCapitalStayApart(t *testing.T) {
	spellings := []string{"hid", "hId", "Had", "had", "had"}
	text := lines("x,y", 50, func(i int) string { return fmt.Sprint(i*i%17, ",", spellings[i%5]) })
	data := must(parse(text).Dataset("y", table.Roles{}))
	if got := fmt.Sprint(data.Labelled.Schema().Classes); got != "[had hId hid]" {
		t.Errorf("the classes are %s", got)
	}
}
