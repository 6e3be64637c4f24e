package table_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/table"
)

const awkward = `,a,a,zip,big,note
1.50,-0.0,1e-09,00123,12345678901234567890123,"x, ""y""
z"
NA,-5,0.30000000000000004,+441632960123,9007199254740993,'=1+1
`

func TestEveryCellComesBack(t *testing.T) {
	for _, format := range []string{"csv", "tsv", "csv.gz", "TSV.GZ"} {
		path := filepath.Join(t.TempDir(), "out."+format)
		must(0, parse(awkward).Write(t.Context(), path, table.WriteOptions{}))
		if got := encode(must(table.Read(t.Context(), path, table.Options{})), "csv"); got != awkward {
			t.Errorf("%s gives\n%s", format, got)
		}
	}
	if got := encode(parse("a;b\n\xe9;1,50\n=A1;-2\n"), "csv"); got != "\ufeffa,b\né,1.50\n'=A1,-2\n" {
		t.Errorf("got %q", got)
	}
}

func TestJSONHasTypes(t *testing.T) {
	want := `{"column_1":1.50,"a":-0.0,"a_2":1e-09,"zip":"00123","big":12345678901234567890123,"note":"x, \"y\"\nz"}
{"column_1":null,"a":-5,"a_2":0.30000000000000004,"zip":"+441632960123","big":9007199254740993,"note":"=1+1"}
`
	if got := encode(parse(awkward), "jsonl"); got != want || encode(parse(want), "jsonl") != want {
		t.Errorf("got\n%s", got)
	}
	if got := encode(parse("a;b\n1.234;5%\n0,5;6%\n"), "jsonl"); got != "{\"a\":1234,\"b\":\"5%\"}\n{\"a\":0.5,\"b\":\"6%\"}\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestFrameLosesNothing(t *testing.T) {
	df := parse("n,x,zip,big,ok,day,odd\n1,1e-09,00123,9007199254740993,TRUE,2024-01-31,1\n2,n/a,4,1,false,,two\n").Frame()
	got := fmt.Sprint(df.Types(), df.Col("x").Float(), df.Col("zip"), df.Col("big"), df.Col("day").IsNaN())
	if want := "[int float string string bool string string] [1e-09 NaN] [00123 4] [9007199254740993 1] [false true]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestChanges(t *testing.T) {
	read := parse(`{"x": 1.0, "y": 1, "rml_flag": true}` + "\n" + `{"x": 2, "y": 0}` + "\n" + `{"x": 3, "y": 0}`)
	changed := must(read.With(dataframe.New(
		series.New([]float64{1e-9, math.NaN(), 0.1}, series.Float, "rml_suspicion"), series.New([]bool{false, true, false}, series.Bool, "rml_flag"))))
	changed = must(must(changed.Replace("y", map[int]string{0: "", 2: "1"})).Without([]int{1, 1}))
	want := `{"x":1.0,"y":null,"rml_flag":false,"rml_suspicion":1e-09}` + "\n" + `{"x":3,"y":1,"rml_flag":false,"rml_suspicion":0.1}` + "\n"
	if got := encode(changed, "jsonl"); got != want || changed.Line(1) != 3 {
		t.Errorf("got\n%s", got)
	}
	if got := encode(read, "csv"); got != "x,y,rml_flag\n1.0,1,true\n2,0,\n3,0,\n" {
		t.Errorf("the first table has become\n%s", got)
	}
	_, err := read.Without([]int{3})
	wantError(t, err, "no row 3")
	_, err = read.With(dataframe.New(series.Ints([]int{1})))
	wantError(t, err, "1 row and the table has 3")
}

func TestNothingIsOverwrittenUnasked(t *testing.T) {
	t.Chdir(t.TempDir())
	must(0, os.WriteFile("in.csv", []byte(clean), 0o600))
	must(0, os.WriteFile("other.csv", []byte("mine"), 0o600))
	must(0, os.Symlink("in.csv", "soft.csv"))
	must(0, os.Link("in.csv", "hard.csv"))
	must(0, os.Symlink("other.csv", "to-other.csv"))
	must(0, os.Mkdir("folder.csv", 0o700))
	read := must(must(table.Read(t.Context(), "in.csv", table.Options{})).Without([]int{0}))
	force := table.WriteOptions{Overwrite: true}
	for _, path := range []string{"in.csv", "folder.csv/../in.csv", "soft.csv", "hard.csv"} {
		wantError(t, read.Write(t.Context(), path, force), "never overwritten")
	}
	wantError(t, read.Write(t.Context(), "other.csv", table.WriteOptions{}), "Overwrite: true")
	wantError(t, read.Write(t.Context(), "folder.csv", force), "not a plain file")
	wantError(t, read.CheckWrite("out.pdf", force), "unknown format")
	wantError(t, read.CheckWrite("out.parquet", force), "table/parquet")
	if err := read.CheckWrite("absent/out.csv", force); err == nil || !strings.Contains(err.Error(), `folder "absent"`) {
		t.Errorf("got %v", err)
	}
	must(0, read.CheckWrite("out.csv", force))
	if string(must(os.ReadFile("in.csv"))) != clean || string(must(os.ReadFile("other.csv"))) != "mine" || len(must(os.ReadDir("."))) != 6 {
		t.Error("the folder has changed")
	}
	must(0, read.Write(t.Context(), "to-other.csv", force))
	if string(must(os.ReadFile("other.csv"))) != encode(read, "csv") || must(os.Stat("other.csv")).Mode().Perm() != 0o600 {
		t.Error("the link's target is not replaced as it stood")
	}
}

func TestAnInterruptedWriteLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := parse(clean).Write(ctx, "out.csv", table.WriteOptions{}); !errors.Is(err, context.Canceled) || len(must(os.ReadDir("."))) > 0 {
		t.Errorf("got %v, and the files %v", err, must(os.ReadDir(".")))
	}
}

func TestChangedCellsAreToldOf(t *testing.T) {
	read := parse("a;b;c\n1.234,5;@ann;1\n2,5;bob;-2\n")
	wantNotices(t, read.WriteNotices("out.csv.gz"), `in "a", numbers`, `in "b", text`)
	wantNotices(t, read.WriteNotices("out.jsonl"), `in "a", numbers`)
	const lists = "a,b\n\"1,2\",1\n\"1,3\",2\n"
	wantNotices(t, parse(lists).WriteNotices("out.csv"))
	if got := encode(parse(lists), "csv"); got != lists {
		t.Errorf("got %q", got)
	}
}
