package parquet_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/table/internal/tabletest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func opened(file string) *parquet.File {
	return must(parquet.OpenFile(strings.NewReader(file), int64(len(file))))
}

func TestPandasGetsItsColumnsBack(t *testing.T) {
	source := string(must(os.ReadFile("testdata/pandas.parquet")))
	read := must(tabletest.Decode(t, source).With(dataframe.New(series.New([]int{7, 8, 9}, series.Int, "score"))))
	file := tabletest.Encode(t, must(read.Without([]int{1})), "parquet")
	const want = `grade,wait,when,box,score,__index_level_0__
low,1,2023-12-31 23:00:00Z,"[[1,2],[3]]",7,10
low,3,2024-01-02 23:00:00Z,"[[],null,[null]]",9,30
`
	if got := tabletest.Encode(t, tabletest.Decode(t, file), "csv"); got != want {
		t.Errorf("got\n%s", got)
	}
	f := opened(file)
	if got := types(t, file); got != "STRING INT(64,true) TIMESTAMP(true,unit=MICROS) LIST INT(64,true) INT(64,true)" {
		t.Errorf("types %s", got)
	}
	levels := must(f.RowGroups()[0].ColumnChunks()[0].Pages().ReadPage()).Dictionary()
	if levels.Len() != 3 || levels.Index(0).String() != "high" || levels.Index(1).String() != "unused" {
		t.Error("the categorical has lost its levels, or their order")
	}
	if note, _ := f.Lookup("pandas"); !strings.Contains(note, `"index_columns":["__index_level_0__"]`) {
		t.Errorf("pandas' note is %s", note)
	}
	encoded, _ := f.Lookup("ARROW:schema")
	arrow := must(base64.StdEncoding.DecodeString(encoded))
	if !bytes.Contains(arrow, []byte("Europe/Paris")) || !bytes.Contains(arrow, []byte("score")) {
		t.Errorf("Arrow's schema lacks the time zone or the new column: %q", arrow)
	}
	// Only a schema that lists every field is kept in a further copy.
	again := tabletest.Encode(t, tabletest.Decode(t, file), "parquet")
	if _, ok := opened(again).Lookup("ARROW:schema"); !ok {
		t.Error("Arrow's schema does not list every field")
	}
}

func written[T any](rows []T, options ...parquet.WriterOption) string {
	var file strings.Builder
	must(0, parquet.Write(&file, rows, options...))
	return file.String()
}

func TestPartitionedFolder(t *testing.T) {
	type row struct {
		N int32 `parquet:"n"`
	}
	root := t.TempDir()
	files := map[string]string{
		"city=New%20York/year=2023/a.parquet":                written([]row{{1}, {2}}),
		"city=New%20York/year=2023/b.parquet":                written([]row{}),
		"city=__HIVE_DEFAULT_PARTITION__/year=2024/000000_0": written([]row{{3}}),
		"_SUCCESS": "", "._SUCCESS.crc": "crc",
	}
	for name, content := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	var read *table.Table
	notes := trail.Record(func() { read = must(table.Read(t.Context(), root, table.Options{})) })
	for _, name := range []string{"", "city=New%20York", "city=New%20York/year=2023/a.parquet"} {
		if !slices.Contains(notes, trail.Note{Kind: trail.Read, Value: filepath.Join(root, name)}) {
			t.Errorf("no note of reading %q", name)
		}
	}
	file := tabletest.Encode(t, must(read.Without([]int{1})), "parquet")
	if got := tabletest.Encode(t, tabletest.Decode(t, file), "csv"); got != "n,city,year\n1,New York,2023\n3,,2024\n" {
		t.Errorf("got\n%s", got)
	}
	if got := types(t, file); got != "INT(32,true) STRING INT(64,true)" {
		t.Errorf("types %s", got)
	}
	if read.CheckWrite(filepath.Join(root, "out.parquet"), table.WriteOptions{}) == nil {
		t.Error("a file may be written into the folder")
	}
}

// withFooter returns a file with an edit made to its description.
func withFooter(file string, edit func(*format.FileMetaData), replace *strings.Replacer) string {
	metadata := opened(file).Metadata()
	edit(metadata)
	footer := replace.Replace(string(must(thrift.Marshal(new(thrift.CompactProtocol), metadata))))
	start := len(file) - 8 - int(binary.LittleEndian.Uint32([]byte(file[len(file)-8:])))
	return file[:start] + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

func TestValidFilesAreNotCalledDamaged(t *testing.T) {
	type row struct{ A *float32 }
	file := written(make([]row, 1), parquet.DataPageVersion(2), parquet.KeyValueMetadata("key", "value"))
	codec := func(c format.CompressionCodec) func(*format.FileMetaData) {
		return func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.Codec = c }
	}
	tabletest.Refused(t, withFooter(file, codec(format.Lz4), strings.NewReplacer()), "the old LZ4 codec")
	noValue := strings.NewReplacer("key\x18\x05value", "key")
	tabletest.Refused(t, withFooter(file, codec(format.Uncompressed), noValue), "a metadata key with no value")

	var header format.PageHeader
	in := new(thrift.CompactProtocol).NewReaderFromBytes([]byte(file[4:]))
	must(0, thrift.NewDecoder(in).Decode(&header))
	header.DataPageHeaderV2.V.IsCompressed.Set(true)
	file = file[:4] + string(must(thrift.Marshal(new(thrift.CompactProtocol), &header))) + file[4+in.BytesRead():]
	tabletest.Refused(t, withFooter(file, codec(format.Snappy), strings.NewReplacer()), "page with no values")
}

func TestSmallFilesCannotExhaustMemory(t *testing.T) {
	type row struct {
		A string `parquet:",dict"`
	}
	long := []row{{strings.Repeat("words ", 1000)}}
	file := written(long, parquet.Compression(&parquet.Lz4Raw))
	at := strings.Index(file, "words ")
	tabletest.Refused(t, file[:at]+strings.Repeat("\xff", 12)+file[at+12:], "damaged")

	long[0].A = strings.Repeat("x", 1<<18)
	tabletest.Refused(t, written(slices.Repeat(long, 1<<14+1)), "limit of 4 GiB")
}
