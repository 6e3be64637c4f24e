package parquet_test

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/rml-notebooks/robustml/rml/table/internal/tabletest"
	_ "github.com/rml-notebooks/robustml/rml/table/parquet"
)

func fixture(t *testing.T) string {
	file, err := os.ReadFile("testdata/pyarrow.parquet")
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// types lists the types of a file's columns.
func types(t *testing.T, file string) string {
	f, err := parquet.OpenFile(strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, field := range f.Schema().Fields() {
		names = append(names, strings.Replace(field.Type().String(), "isAdjustedToUTC=", "", 1))
	}
	return strings.Join(names, " ")
}

func TestReadsPyarrowAndKeepsItsTypes(t *testing.T) {
	const want = `whole,unsigned,half,single,double,decimal,code,ok,day,local,zoned,tags,size.width
,1,-1.5,0.1,0.30000000000000004,-1.50,00123,true,1890-01-31,1970-01-01 00:00:00.000000001,1970-01-01 00:00:00Z,"[""a"",""b""]",1
4611686018427387905,18446744073709551615,,2,,,00123,,,,1970-01-01 00:00:01.5Z,[],
`
	read := tabletest.Decode(t, fixture(t))
	if got := tabletest.Encode(t, read, "csv"); got != want {
		t.Errorf("got\n%s", got)
	}
	file := tabletest.Encode(t, read, "parquet")
	if got := tabletest.Encode(t, tabletest.Decode(t, file), "csv"); got != want {
		t.Errorf("copied, it is\n%s", got)
	}
	if got := types(t, file); got != strings.ReplaceAll(types(t, fixture(t)), "INT64", "INT(64,true)") {
		t.Errorf("copied, its types are %s", got)
	}

	for _, name := range read.Names() { // a column that was edited gets a type from its cells
		read = must(read.Replace(name, nil))
	}
	file = tabletest.Encode(t, read, "parquet")
	if got := tabletest.Encode(t, tabletest.Decode(t, file), "csv"); got != strings.Replace(want, "-1.50", "-1.5", 1) {
		t.Errorf("written and read again, it is\n%s", got)
	}
	if got := types(t, file); got != "INT(64,true) INT(64,false) DOUBLE FLOAT DOUBLE DOUBLE STRING BOOLEAN DATE "+
		"TIMESTAMP(false,unit=NANOS) TIMESTAMP(true,unit=MICROS) STRING INT(64,true)" {
		t.Errorf("types %s", got)
	}
}

func TestCSVGetsTypesThatLoseNothing(t *testing.T) {
	const text = "z,y,zip,huge,mixed\n1,0.1,00123,123456789012345678901234567,9007199254740993\n,2,4,1,0.5\n"
	file := tabletest.Encode(t, tabletest.Decode(t, text), "parquet")
	if got := types(t, file); got != "INT(64,true) DOUBLE STRING STRING STRING" {
		t.Errorf("types %s", got)
	}
	if got := tabletest.Encode(t, tabletest.Decode(t, file), "csv"); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestFaultyFiles(t *testing.T) {
	file := fixture(t)
	tabletest.Refused(t, file[:len(file)/2], "cut short")
	tabletest.Refused(t, file[:len(file)-8]+"\xff\xff\xff\x7fPAR1", "damaged")
	tabletest.Refused(t, file[:5]+strings.Repeat("\x00", 500)+file[505:], "damaged")

	type row struct{ A bool }
	var many strings.Builder
	out := parquet.NewGenericWriter[row](&many)
	if _, err := out.Write(make([]row, 1)); err != nil || out.Close() != nil {
		t.Fatal(err)
	}
	// The one row is made 2³⁴ wherever the file's description counts it.
	start := len(many.String()) - 8 - int(binary.LittleEndian.Uint32([]byte(many.String()[many.Len()-8:])))
	footer := strings.ReplaceAll(many.String()[start:many.Len()-8], "\x16\x02", "\x16\x80\x80\x80\x80\x80\x01")
	length := string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer))))
	tabletest.Refused(t, many.String()[:start]+footer+length+"PAR1", "limit of 20000000 rows")
}
