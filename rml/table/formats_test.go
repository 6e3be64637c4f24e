package table_test

import (
	"archive/zip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/table/internal/tabletest"
)

func archiveOf(names ...string) string {
	var file strings.Builder
	out := zip.NewWriter(&file)
	for _, name := range names {
		must(out.Create(name))
	}
	must(0, out.Close())
	return file.String()
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	for file, want := range map[string]string{
		"% about\n@RELATION r\n\n@attribute x numeric\n@data\n1\n": "ARFF",
		"1 3:-0.1\n0 \n-1 1:1.6 12:1e-3\n":                         "LIBSVM",
		"\x93NUMPY\x01\x00":                                        ".npy",
		"\x80\x05\x95":                                             "pickle",
		"SQLite format 3\x00":                                      "SQLite",
		archiveOf("x.npy"):                                         ".npz",
		archiveOf("mimetype", "content.xml"):                       ".ods",
		archiveOf("a.csv"):                                         "zip archive",
		`[[1,"a"],[2,"b"]]`:                                        `orient "values"`,
		`{"columns":["x"],"index":[0],"data":[[1]]}`:               `orient "split"`,
		`{"schema":{"fields":[]},"data":[{"x":1}]}`:                `orient "table"`,
		`{"x":[1,2],"y":["a","b"]}`:                                "a list for each column",
	} {
		tabletest.Refused(t, file, want)
	}
}

func TestTextIsNotTakenForAnotherFormat(t *testing.T) {
	for _, start := range []string{
		"ORC,y", "FEA1,y", "ARROW1,y", "PARENT,y", "MATLAB score,y", "Obj\x01y", "PAR1,y", "X", "RDX2", "@relation,y",
		"1 09:30 10:15", "1 12:30 14:45", "question,DUCK", "BZh9,y",
	} {
		file := start + "\n" + strings.Repeat(strings.Map(func(r rune) rune {
			if r >= 'A' {
				return '1'
			}
			return r
		}, start)+"\n", 3)
		if _, err := table.Decode(t.Context(), strings.NewReader(file), table.Options{}); err != nil {
			t.Errorf("%q: %v", start, err)
		}
	}
}

func TestPandasJSON(t *testing.T) {
	const plain = "x,y\n1.5,a\n,b\n"
	for file, want := range map[string]string{
		`{"x":{"0":1.5,"1":null},"y":{"0":"a","1":"b"}}`: plain,
		`{"x":{"0":1.5},"y":{"1":"b","0":"a"}}`:          plain,
		`{"0":{"x":1.5,"y":"a"},"1":{"x":null,"y":"b"}}`: plain,
		`{"x":{"7":1,"3":2},"y":{"7":"a","3":"b"}}`:      "x,y,__index_level_0__\n1,a,7\n2,b,3\n",
		`{"size":{"width":1},"cost":{"net":2}}`:          "size.width,cost.net\n1,2\n",
	} {
		if got := tabletest.Encode(t, tabletest.Decode(t, file), "csv"); got != want {
			t.Errorf("%s is read as\n%s", file, got)
		}
	}
}

func TestRareKeysAreRefusedBeforeTheyTakeMemory(t *testing.T) {
	var file strings.Builder
	for i := range 34_485 {
		fmt.Fprintf(&file, `{"y":%d,"key%d":1}`+"\n", i%2, i)
	}
	fewer, _, _ := strings.Cut(file.String(), `{"y":0,"key15000"`)
	tabletest.Refused(t, fewer, "15001 different keys")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tabletest.Refused(t, file.String(), "limit of 250000000 cells")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 200<<20 {
		t.Errorf("%d MiB were allocated", used>>20)
	}
}

func TestListsOfNumbersAreFeatures(t *testing.T) {
	const rows = `{"emb":[1,2.5],"y":"a"} {"emb":[3,null],"y":"b"} {"emb":null,"y":"a"} {"emb":[-4,1e3],"y":"b"}`
	read := tabletest.Decode(t, rows)
	schema := must(read.Dataset("y", table.Roles{})).All.Schema()
	if len(schema.Features) != 2 || schema.Features[1].Name != "emb[1]" {
		t.Fatalf("features %v", schema.Features)
	}
	want := fmt.Sprint([][]float64{{1, 2.5}, {3, math.NaN()}, {math.NaN(), math.NaN()}, {-4, 1000}})
	asCSV := tabletest.Decode(t, tabletest.Encode(t, read, "csv"))
	for _, d := range []*rml.Dataset{
		must(read.Match(schema)).All, must(asCSV.Match(schema)).All, must(schema.Read(read.Frame())),
	} {
		if got := fmt.Sprint([][]float64{d.Row(0), d.Row(1), d.Row(2), d.Row(3)}); got != want {
			t.Errorf("got %s", got)
		}
	}
	for _, file := range []string{`{"emb":[1,2,3],"y":"a"}`, `{"emb":[1,2]} {"emb":[1]}`, `{"emb":"text"}`} {
		_, err := tabletest.Decode(t, file).Match(schema)
		wantError(t, err, "is not a list of 2 numbers")
	}
}

func TestFolderOfCSVParts(t *testing.T) {
	t.Chdir(t.TempDir())
	put := func(name, content string) {
		must(0, os.MkdirAll(filepath.Dir(name), 0o700))
		must(0, os.WriteFile(name, []byte(content), 0o600))
	}
	put("part-00000.csv", "x,y\n1,a\n2,b\n")
	put("part-00001.csv", "")
	put("part-00002.csv", "y,x\nc,3\nd,4\n")
	put("_SUCCESS", "")
	read := must(table.Read(t.Context(), ".", table.Options{}))
	if got := tabletest.Encode(t, read, "csv"); got != "x,y\n1,a\n2,b\n3,c\n4,d\n" {
		t.Errorf("got\n%s", got)
	}
	for name, want := range map[string]string{
		"part-00003.csv": "the columns are", "test.csv": "neither Parquet nor", "_delta_log": "Delta Lake",
	} {
		put(name, "x,z\n5,e\n6,f\n")
		_, err := table.Read(t.Context(), ".", table.Options{})
		wantError(t, err, want)
		must(0, os.Remove(name))
	}
}
