package table_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/rml-notebooks/robustml/rml/table"
)

const (
	header = "mass,town,day,kind\n"
	body   = "1200.5,Orléans,2024-01-31,cat\n-3.25,Bern,2024-02-01,dog\n,Bern,2024-03-04,cat\n4000,Orléans,2024-03-05,dog\n7.5,Bern,2024-12-25,cat\n"
	clean  = header + body
)

func edit(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(clean) }

func zipped(text string) string {
	var b bytes.Buffer
	w := must(gzip.NewWriterLevel(&b, gzip.BestCompression))
	must(io.WriteString(w, text))
	must(0, w.Close())
	return b.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = "[{mass []} {town [Bern Orléans]} {day []}] [cat dog] [0 1 0 1 0][1200.5 1 45322][-3.25 0 45323][NaN 0 45355][4000 1 45356][7.5 0 45651]"
	for name, c := range map[string]struct{ text, notice string }{
		"clean":           {text: clean},
		"gzip":            {text: zipped(clean)},
		"mark":            {text: "\ufeff" + clean},
		"UTF-16":          {text: must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit(",", "\t", "\n", "\r\n")))},
		"UTF-32":          {text: must(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewEncoder().String(clean))},
		"UTF-32, big end": {text: must(utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewEncoder().String(clean))},
		"UTF-16, big end": {text: must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean))},
		"Windows-1252":    {must(charmap.Windows1252.NewEncoder().String(clean)), "Windows-1252"},
		"split accent":    {text: strings.Replace(clean, "é", "e\u0301", 1)},
		"CR":              {text: edit("\n", "\r")},
		"no last end":     {text: strings.TrimSpace(clean)},
		"bars":            {text: edit(",", "|")},
		"aligned":         {text: edit(",", "   ", "\n,", "\n NA ")},
		"German":          {text: edit("1200.5", "1.200,5", "4000", "4.000", ",", ";", ".", ",", "2024-01-31", "31.01.2024")},
		"French":          {text: edit("1200.5", "1\u202f200,5", ",", ";", ".", ",")},
		"accounts":        {text: edit("1200.5", `"$1,200.50"`, "-3.25", "($3.25)", "4000", `"$4,000"`)},
		"American dates":  {text: edit("2024-01-31", "1/31/2024", "2024-02-01", "2/1/2024", "2024-03-04", "3/4/24")},
		"spaces":          {text: edit(",", " , ", "Bern", `"Bern"`)},
		"missing":         {text: edit("\n,", "\n#DIV/0!,")},
		"empty rows":      {text: edit("dog\n", "dog\n\n , ,,\n")},
		"empty columns":   {text: "," + edit("\n", ",,\n,")},
		"sep line":        {text: "sep=^\r\n" + edit(",", "^")},
		"title":           {"Pets, by town\n\n" + clean, `line 1: "Pets"`},
		"padded title":    {"Pets,,,\nMade:,2024-05-05,by us,\n" + clean, `line 1: "Pets" (and 1 more)`},
		"groups of names": {"Body,Visit,Visit,Visit\n" + clean, "above the table"},
		"units":           {header + "kg,,,\n" + body, "line 2: the row that starts \"kg\""},
		"ruled":           {header + "-,--,---,-\n" + body, "line 2"},
		"totals":          {clean + "5204.75,Total,,\n", "line 7: the row looks like totals"},
		"footer":          {clean + "Source: the vet,,,\n", "below the table"},
		"header again":    {edit("\n4000", "\n"+header+"4000"), "line 5: the row is a comment or the header again"},
		"JSON Lines": {text: `// pets
			{"mass": 1200.5, "town": "Orl\u00e9ans", "day": "2024-01-31", "kind": "cat"}
			{"kind": "dog", "mass": -325e-2, "town": "Bern", "day": "2024-02-01"}
			{"mass": NaN, "town": "Bern", "day": "2024-03-04", "kind": "cat"}

			{"mass": 4000, "town": "Orléans", "day": "2024-03-05", "kind": "dog"}
			{"mass": "7.5", "town": "Bern", "day": "2024-12-25", "kind": "cat"}`},
	} {
		t.Run(name, func(t *testing.T) {
			read := parse(c.text)
			if got := content(must(read.Dataset("kind", table.Roles{})).Labelled); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			wantNotices(t, read.Notices(), slices.DeleteFunc([]string{c.notice}, func(s string) bool { return s == "" })...)
		})
	}
}

func TestAGuessedEncodingIsAWarning(t *testing.T) {
	for accent, warned := range map[string]bool{"é": false, "\xe9": true} {
		read := parse("a,b\n" + strings.Repeat("1,plain\n", 20_000) + "2,caf" + accent + "\n")
		if got := must(read.Text("b"))[20_000]; got != "café" {
			t.Errorf("%q is read as %q", accent, got)
		}
		n := read.Notices()
		if got := len(n) == 1 && n[0].Warning && n[0].Fixes[0].Option == "encoding"; got != warned {
			t.Errorf("%q gives the notices %v", accent, n)
		}
	}
}

func TestUnmarkedUTF16MustBeNamed(t *testing.T) {
	text := must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(clean))
	_, err := decode(text, table.Options{})
	wantError(t, err, "Encoding", "UTF-16")
	if got := encode(must(decode(text, table.Options{Encoding: "utf-16be"})), "csv"); got != "\ufeff"+clean {
		t.Errorf("got %q", got)
	}
}

func TestAQuoteThatSwallowsRowsIsAWarning(t *testing.T) {
	const top = "x\ty\ttext\n1\ta\tplain\n"
	read := parse(top + "2\tb\t\"Great, he began\n3\ta\tplain\n4\tb\tit is 15\"\n5\ta\tplain\n")
	wantNotices(t, read.Notices(), "line 3: a quote makes one cell of this line and the next 2")
	if !read.Notices()[0].Warning {
		t.Error("it is only a note")
	}
	wantNotices(t, parse(top+"2\tb\t\"two\nlines\"\n5\ta\tplain\n").Notices())
}

func TestHeaders(t *testing.T) {
	const flowers = "5.1,3.5,rose\n4.9,3,iris\n4.7,3.2,rose\n4.6,3.1,iris\n5,3.6,iris\n5.4,3.9,rose\n"
	for name, c := range map[string]struct {
		text    string
		options table.Options
		names   string
		rows    int
	}{
		"none":          {text: flowers, names: "column_1 column_2 column_3", rows: 6},
		"none, numbers": {text: "5.1,3.5,0\n4.9,3,1\n4.7,3.2,0\n", names: "column_1 column_2 column_3", rows: 3},
		"years":         {text: "2019,2020,kind\n" + flowers, names: "2019 2020 kind", rows: 6},
		"counted":       {text: "0,1,2\n5.1,3.5,0\n4.9,3,1\n", names: "0 1 2", rows: 2},
		"repeated":      {text: "a,a,a_2\n" + flowers, names: "a a_2_ a_2", rows: 6},
		"empty":         {text: ",b,c\n" + flowers, names: "column_1 b c", rows: 6},
		"hash":          {text: "# a comment\n#,b,c\n" + flowers, names: "# b c", rows: 6},
		"row names":     {text: "x,y\nr1,1,a\nr2,2,b\nr3,3,a\n", names: "column_1 x y", rows: 3},
		"all text":      {text: "Survey,\nq,r\nyes,no\nno,no\nyes,yes\n", names: "q r", rows: 3},
		"a total class": {text: "x,kind\n1,total\n2,partial\n3,total\n", names: "x kind", rows: 3},
		"statistics":    {text: "who,x\nAnn,1\nMax,3\nMean,2\nSD,1.4\nN,2\n", names: "who x", rows: 2},
		"a sparse row":  {text: "id,x,kind\nA1,1,a\nA2,2,b\nA3,,\n", names: "id x kind", rows: 3},
		"nested":        {text: `[{"a": {"b": 1, "c": {"d": 2}}, "e": [1, 2]}, {"f": null}]`, names: "a.b a.c.d e f", rows: 2},
		"chosen":        {"a,b,c\n\nd,e,f\n" + flowers, table.Options{Header: 3}, "d e f", 6},
		"denied":        {"a,b,c\n" + flowers, table.Options{NoHeader: true}, "column_1 column_2 column_3", 7},
		"all rows":      {"a,b,c\nkg,m,\n" + flowers + "9,9,Total\n", table.Options{AllRows: true}, "a b c", 8},
		"encoding":      {"\xe4\xe0,b\n1,2\n", table.Options{Encoding: "windows-1251"}, "да b", 1},
	} {
		t.Run(name, func(t *testing.T) {
			read := must(decode(c.text, c.options))
			if got := strings.Join(read.Names(), " "); got != c.names || read.Len() != c.rows {
				t.Errorf("%d rows of %q, want %d of %q", read.Len(), got, c.rows, c.names)
			}
		})
	}
}

func TestLinesAreThoseOfTheFile(t *testing.T) {
	read := parse("sep=,\r\nTitle\r\n\r\na,b,c\r\n1,\"x\r\ny\",2\r\n\r\n2,z\r\n3,z,4\r\n")
	if got := []int{read.Line(0), read.Line(1), read.Line(2)}; !slices.Equal(got, []int{5, 8, 9}) {
		t.Errorf("lines %v", got)
	}
	wantNotices(t, read.Notices(), "line 2", "line 8: the row has 2 cells for 3 columns")
}

func TestFaultyFiles(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"empty":       {" \n\n", "empty"},
		"no rows":     {header, "no rows"},
		"long row":    {edit("Bern,2024-03", "Bern, CH,2024-03"), "line 4: the row has 5 cells"},
		"open quote":  {edit("4000", `"4000`), "line 5: a quote opens a cell and is never closed"},
		"lost quote":  {edit("-3.25", `"-3.25`, "7.5", `"7.5"`), "line 3: a quote opens"},
		"cut gzip":    {zipped(clean)[:60], "cut short"},
		"cut JSON":    {"{\"a\": 1}\n{\"a\": ", "line 2: the row is not valid JSON"},
		"key twice":   {`{"a": 1, "a": 2}`, "twice"},
		"not objects": {"{\"a\": 1}\n[1]", "line 2: the row is not an object"},
		"binary":      {strings.Repeat("\x00\x02\x03,\n", 9), "not text"},
		"xls":         {"\xd0\xcf\x11\xe0\xa1\xb1", "save it as a plain .xlsx"},
		"workbook":    {"PK\x03\x04", `import _ "github.com/rml-notebooks/robustml/rml/table/xlsx"`},
		"too wide":    {strings.Repeat("a,", 50_001), "limit of 50000 columns"},
		"lopsided":    {strings.Repeat("a,", 9000) + strings.Repeat("\n1", 9000), "far fewer"},
		"endless row": {"a,b\n\"" + strings.Repeat("x", 17<<20), "line 2: the row is longer than the limit"},
		"gzip bomb":   {strings.Repeat(zipped(strings.Repeat(strings.Repeat(" ", 1023)+"\n", 1<<10)), 5000), "times its size"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := decode(c.text, table.Options{})
			wantError(t, err, c.want)
		})
	}
	for _, o := range []table.Options{{Delimiter: '"'}, {Decimal: 'x'}, {Dates: 3}, {Header: -1}, {Header: 99}, {Encoding: "morse"}, {Sheet: "a"}} {
		_, err := decode(clean, o)
		wantError(t, err)
	}
}

func TestCancellingStopsAStalledStream(t *testing.T) {
	stalled, feed := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		must(io.WriteString(feed, header))
		cancel()
	}()
	if _, err := table.Decode(ctx, stalled, table.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	must(0, feed.Close())
}

// floats writes a file of normal numbers in all their digits, and returns its path.
func floats(tb testing.TB, rows, columns int, visit func(i, j int, v float64)) string {
	path, r := filepath.Join(tb.TempDir(), "floats.csv"), rand.New(rand.NewPCG(1, 1))
	var text []byte
	for j := range columns {
		text = fmt.Append(text, "x", j, ",")
	}
	for i := range rows {
		text[len(text)-1] = '\n'
		for j := range columns {
			v := r.NormFloat64()
			visit(i, j, v)
			text = append(strconv.AppendFloat(text, v, 'g', -1, 64), ',')
		}
	}
	must(0, os.WriteFile(path, text[:len(text)-1], 0o600))
	return path
}

func TestALargeFileIsReadExactly(t *testing.T) {
	want := make([][4]float64, 30_000)
	path := floats(t, len(want), 4, func(i, j int, v float64) { want[i][j] = v })
	read := must(table.Read(t.Context(), path, table.Options{}))
	d := must(read.Dataset("x3", table.Roles{})).Labelled
	for i, row := range want {
		if !slices.Equal(d.Row(i), row[:3]) || d.Label(i) != row[3] || read.Line(i) != i+2 {
			t.Fatalf("row %d is %v, want %v", i, d.Row(i), row)
		}
	}
	if encode(read, "csv") != string(must(os.ReadFile(path)))+"\n" {
		t.Error("it is not written back as it was")
	}
}

func BenchmarkMillionRows(b *testing.B) {
	path := floats(b, 1_000_000, 20, func(int, int, float64) {})
	b.Run("Read", func(b *testing.B) {
		for b.Loop() {
			must(table.Read(b.Context(), path, table.Options{}))
		}
	})
	b.Run("ReadAndDataset", func(b *testing.B) {
		for b.Loop() {
			must(must(table.Read(b.Context(), path, table.Options{})).Dataset("x0", table.Roles{}))
		}
	})
}

// Whatever is read can be used and written, and no message holds a control code.
func FuzzDecode(f *testing.F) {
	for _, text := range []string{clean, zipped(clean), "T\n\na;b\nkg;\n1,5;x\n2.000;X\nTotal;\n", "x\ny,1\nz,2\nw,3\n", "{\"a\":{\"b\":1},\"c\":\"\\u001b\"}\n{\"c\":[2],\"d\":NaN}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		safe := func(message any) {
			if s := fmt.Sprint(message); strings.ContainsFunc(s, func(r rune) bool { return r < ' ' }) {
				t.Fatalf("unsafe message %q", s)
			}
		}
		read, err := decode(text, table.Options{})
		if safe(err); err != nil {
			return
		}
		safe(read.Notices())
		if err := errors.Join(read.Frame().Err, read.Profile().Err); err != nil {
			t.Fatal(err)
		}
		names := read.Names()
		if back := parse(encode(read, "jsonl")); back.Len() != read.Len() || !slices.Equal(back.Names(), names) {
			t.Fatalf("%v of %q came back as %v of %q", read, names, back, back.Names())
		}
		d, err := read.Dataset(names[len(names)-1], table.Roles{})
		if safe(err); err != nil {
			wantError(t, err)
			return
		}
		if safe(d.Notices); d.Labelled.Len()+d.Unlabelled.Len() != read.Len() {
			t.Fatal("rows are lost")
		}
		must(read.Match(d.All.Schema()))
	})
}
