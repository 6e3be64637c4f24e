package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/table"
)

func TestTextAsToolsWriteIt(t *testing.T) {
	const (
		numbers  = "1.5e+00 -2 1\n2.5e+00 4 0\n3.5e+00 8 1\n"
		numbered = "1.5e+00,-2,1\n2.5e+00,4,0\n3.5e+00,8,1\n"
		named    = "a,b,y\n" + numbered
		unnamed  = "column_1,column_2,column_3\n" + numbered
	)
	for name, c := range map[string]struct{ text, want string }{
		"R": {
			"\"x\" \"the town\"\n\"1\" 1.5 \"New York\"\n\"2\" NA \"Bern\"\n\"7\" 3 \"Bern\"\n",
			",x,the town\n1,1.5,New York\n2,NA,Bern\n7,3,Bern\n",
		},
		"R, commas": {
			"\"x\" \"s\"\n\"1\" 1,5 \"a, b\"\n\"2\" 2,5 \"c, d\"\n\"3\" 3,5 \"e, f\"\n",
			",x,s\n1,1.5,\"a, b\"\n2,2.5,\"c, d\"\n3,3.5,\"e, f\"\n",
		},
		"R, escapes": {
			"\"x\" \"s\"\n\"1\" 1 \"a \\\"b\\\" c\"\n\"2\" 2 \"d\"\n\"3\" 4 \"d\"\n",
			",x,s\n1,1,\"a \"\"b\"\" c\"\n2,2,d\n3,4,d\n",
		},
		"R, no quotes":        {"x s\n1 1.5 a\n2 2.5 b\n3 3 a\n", ",x,s\n1,1.5,a\n2,2.5,b\n3,3,a\n"},
		"NumPy":               {"# a b y\n" + numbers, named},
		"NumPy, commas":       {"# a,b,y\n" + numbered, named},
		"NumPy, both":         {"# a, b, y\n" + numbers, named},
		"NumPy, no mark":      {"a,b,y\n" + numbers, named},
		"NumPy, no space":     {"#a b y\n" + numbers, named},
		"NumPy, tabs":         {"# a b y\n" + strings.ReplaceAll(numbers, " ", "\t"), named},
		"NumPy, remarks":      {"# run 7\n# a b y\n" + numbers + "# the end\n", named},
		"NumPy, only remarks": {"# my data\n" + numbers, unnamed},
		"NumPy, no header":    {numbers, unnamed},
		"a count":             {"# of rooms,b,y\n" + numbered, "# of rooms,b,y\n" + numbered},
		"Spark": {
			"s,x\n\"a \\\"b\\\", c\",1\n\"15\\\"\",2\n\"\",3\n\"\\\"\\\\\",4\nC:\\\\d,5\n\"e\\\"\nf\",6\n",
			"s,x\n\"a \"\"b\"\", c\",1\n\"15\"\"\",2\n,3\n\"\"\"\\\",4\nC:\\\\d,5\n\"e\"\"\nf\",6\n",
		},
		"Spark, late": {
			"s,x\n" + strings.Repeat("\"a,b\",1\n", 20_000) + "\"15\\\"\",2\n",
			"s,x\n" + strings.Repeat("\"a,b\",1\n", 20_000) + "\"15\"\"\",2\n",
		},
		"no escapes": {"s,x\n\"C:\\d\\\",1\n\"a\\\"\"b\",2\n", "s,x\nC:\\d\\,1\n\"a\\\"\"b\",2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := encode(parse(c.text), "csv"); got != c.want {
				t.Errorf("got\n%.200s\nwant\n%.200s", got, c.want)
			}
		})
	}
}

func TestTwoRowsOfNames(t *testing.T) {
	const rows = "1.5,2,7,8,a\n2.5,1,9,3,b\n3.5,4,2,2,a\n0.5,3,1,5,b\n"
	for header, want := range map[string]string{
		"Size,,Dose,Age,y\nw,h,,,\n":           "w|h|Dose|Age|y",
		"Size,,Dose,Age,y\nw,h,Dose,Age,y\n":   "w|h|Dose|Age|y",
		"Size,,,,y\nw,h,d,e,\n":                "w|h|d|e|y",
		"Before,,After,,\nmean,sd,mean,sd,y\n": "Before mean|Before sd|After mean|After sd|y",
		"Sales,,,,y\n2019,2020,2022,2023,y\n":  "2019|2020|2022|2023|y",
		"w,h,Dose,Age,y\ncm,cm,mg,years,y\n":   "w|h|Dose|Age|y",
		"Trial 3\nSize,,Dose,Age,y\nw,h,,,\n":  "w|h|Dose|Age|y",
	} {
		read := parse(header + rows)
		if got := strings.Join(read.Names(), "|"); got != want || read.Len() != 4 || read.Notices() == nil {
			t.Errorf("%q gives %d rows of %s, and the notices %v", header, read.Len(), got, read.Notices())
		}
	}
}

func TestWhatIsNoVariableIsLeftOut(t *testing.T) {
	summary := func(i int) string { return []string{"mean,0.5", "sd,1.5", "n,60", ","}[min(i, 3)] }
	index := func(i int) string { return fmt.Sprint(i % 25) }
	for header, extra := range map[string]func(int) string{
		"x,y,,Summary,":   func(i int) string { return "," + summary(i) },
		"x,y,,what,value": func(i int) string { return "," + summary(i) },
		"x,y,Summary,":    summary,
		"what,value,,x,y": func(i int) string { return summary(i) + "," },
		",x,y":            index,
		",,x,y":           func(i int) string { return fmt.Sprint(i/25, ",", i%25) },
		"Unnamed: 0,x,y":  index,
		"index,x,y":       index,
	} {
		read := parse(lines(header, 60, func(i int) string {
			row := fmt.Sprintf("%d.5,%c", i*7%11, 'a'+i%2)
			if strings.HasPrefix(header, "x") {
				return row + "," + extra(i)
			}
			return extra(i) + "," + row
		}))
		d := must(read.Dataset("y", table.Roles{}))
		if got := fmt.Sprint(d.All.Schema().Features); got != "[{x []}]" || len(d.Notices) != len(read.Names())-2 {
			t.Errorf("%q gives the features %s, and the notices %v", header, got, d.Notices)
		}
	}
}

func TestStrayQuotesAreNamed(t *testing.T) {
	rows := slices.Repeat([]string{"1,a,b"}, 12)
	rows[2] = `1,"a,b`
	rows[5] = "1,a"
	rows[9] = `1,a",b`
	const want = "line 4: a quote makes one cell of this line and the next 7"
	wantNotices(t, parse("x,s,y\n"+strings.Join(rows, "\n")).Notices(), want)
	rows[9] = `1",a,b`
	_, err := decode("x,s,y\n"+strings.Join(rows, "\n"), table.Options{})
	wantError(t, err, want)
}

func TestLabelsThatMayBeMisread(t *testing.T) {
	regions := parse(lines("x,y", 20, func(i int) string { return fmt.Sprint(i%7, ".5,", []string{"EU", "NA"}[i%2]) }))
	_, err := regions.Dataset("y", table.Roles{})
	wantError(t, err, `"NA" is read as no label`, `Categorical: []string{"y"}`)
	kept := must(regions.Dataset("y", table.Roles{Categorical: []string{"y"}}))
	if got := fmt.Sprint(kept.All.Schema().Classes); got != "[EU NA]" {
		t.Errorf("the classes are %s", got)
	}
	letters := parse(lines("x,y", 60, func(i int) string { return fmt.Sprint(i%7, ".5,", i%26) }))
	wantNotices(t, must(letters.Dataset("y", table.Roles{})).Notices, "26 whole values are read as a quantity")
}
