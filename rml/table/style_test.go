package table_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/rml-notebooks/robustml/rml/table"
)

func TestNewRowsAreReadInTheStyleOfTheOld(t *testing.T) {
	const (
		german  = "x;y\n1.473,5;a\n2,25;b\n3,5;a\n"
		british = "x,y\n31/01/2024,a\n01/02/2024,b\n05/02/2024,a\n"
		russian = "x,y\n\xe4\xe0,a\n\xed\xe5\xf2,b\n\xe4\xe0,a\n"
		titled  = "a,b\nc,d\nx,y\n1,a\n2,b\n4,a\n"
		unnamed = "1.5,7,a\n2.5,9,b\n4.5,8,a\n"
	)
	for name, c := range map[string]struct {
		old     string
		options table.Options
		new     string
		want    string
		notices []string
	}{
		"a thousands mark":    {old: german, new: "x;id\n1.250;7\n", want: "[1250]", notices: []string{"read as 1250"}},
		"a decimal comma":     {old: german, new: "x\n1,250\n", want: "[1.25]"},
		"another way to mark": {old: german, new: "x,z\n1.250,0.5\n", want: "[1.25]"},
		"a mark that was given": {
			old: "x,z,y\n1.473,0.5,a\n2.000,0.25,b\n3.100,0.5,a\n", options: table.Options{Decimal: ','},
			new: "x,z\n1.250,0.5\n", want: "[1250 0.5]", notices: []string{"read as 1250"},
		},
		"the day first":   {old: british, new: "x\n02/01/2024\n", want: "[45293]"},
		"the month first": {old: british, new: "x\n02/01/2024\n12/31/2024\n", want: "[45323]"},
		"no longer dates": {old: british, new: "x\n20240102\n", want: "[2.0240102e+07]", notices: []string{"held dates"}},
		"another unit": {
			old: "x,y\n1 kg,a\n2 kg,b\n4 kg,a\n", new: "x\n500 g\n", want: "[500]", notices: []string{`held numbers in "kg"`},
		},
		"an encoding":   {old: russian, options: table.Options{Encoding: "windows-1251"}, new: "x\n\xed\xe5\xf2\n", want: "[1]"},
		"UTF-8 instead": {old: russian, options: table.Options{Encoding: "windows-1251"}, new: "x\nнет\n", want: "[1]"},
		"a header line": {old: titled, options: table.Options{Header: 3}, new: titled, want: "[1]"},
		"no title":      {old: titled, options: table.Options{Header: 3}, new: "x\n5\n6\n7\n8\n", want: "[5]"},
		"no header":     {old: unnamed, new: "3.5,6\n", want: "[3.5 6]", notices: []string{"found by position"}},
		"our own names": {old: unnamed, new: "column_2,column_1\n6,3.5\n", want: "[3.5 6]"},
	} {
		t.Run(name, func(t *testing.T) {
			old := must(decode(c.old, c.options))
			names := old.Names()
			learned := must(old.Dataset(names[len(names)-1], table.Roles{Keep: names[:len(names)-1]}))
			var style table.Style
			if err := json.Unmarshal(must(json.Marshal(learned.Style)), &style); err != nil {
				t.Fatal(err)
			}
			data := must(must(decode(c.new, table.Options{Like: &style})).Match(learned.All.Schema()))
			if got := fmt.Sprint(data.All.Row(0)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			wantNotices(t, data.Notices, c.notices...)
		})
	}
}
