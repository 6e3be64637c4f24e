package table

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	gzipMagic    = "\x1f\x8b"
	zipMagic     = "PK\x03\x04"
	parquetMagic = "PAR1\x15"
)

// A signature is the bytes by which a format that is refused is known.
type signature struct {
	at      int
	magic   string
	also    string // must stand in the head too, where a CSV file might have the magic
	refusal string
}

const (
	unpack  = "; unpack it first"
	webPage = "a web page; download the table itself"
	feather = "in Arrow's Feather format" + inPython + "pandas.read_feather(FILE)" + toParquet
	pickle  = "a Python pickle; if you trust it, convert it with pandas.read_pickle(FILE)" + toParquet
	rData   = `R's RData; convert it in R with write.csv(get(load(FILE)), "table.csv", row.names = FALSE)`
	spss    = "an SPSS file" + inPython + "pandas.read_spss(FILE)" + toParquet
	stata   = "a Stata file" + inPython + "pandas.read_stata(FILE)" + toParquet
	sas     = "a SAS file" + inPython + `pandas.read_sas(FILE, encoding="latin1")` + toParquet
	netCDF  = "in NetCDF format" + inPython + "xarray.open_dataset(FILE).to_dataframe()" + toParquet

	inPython  = "; convert it in Python with "
	toParquet = `.to_parquet("table.parquet")`
	toCSV     = `.to_csv("table.csv", index=False)`
)

var signatures = []signature{
	{magic: "\xd0\xcf\x11\xe0", refusal: "an old .xls workbook, or one with a password; save it as a plain .xlsx"},
	{magic: "\x28\xb5\x2f\xfd", refusal: "compressed with zstd" + unpack},
	{magic: "\xfd7zXZ", refusal: "compressed with xz" + unpack},
	{magic: "\x04\x22\x4d\x18", refusal: "compressed with LZ4" + unpack},
	{at: 4, magic: "1AY&SY", also: "BZh", refusal: "compressed with bzip2" + unpack},
	{magic: gzipMagic, refusal: "compressed twice" + unpack},
	{magic: "7z\xbc\xaf\x27\x1c", refusal: "a 7-Zip archive" + unpack},
	{magic: "Rar!\x1a\x07", refusal: "a RAR archive" + unpack},
	{at: 257, magic: "ustar", also: "\x00", refusal: "a tar archive" + unpack},
	{magic: "ARROW1\x00", refusal: feather},
	{magic: "FEA1\x00", refusal: feather},
	{magic: "\xff\xff\xff\xff", also: "\x00",
		refusal: "an Arrow stream" + inPython + "pyarrow.ipc.open_stream(FILE).read_pandas()" + toParquet},
	{magic: "PARE", also: "\x00\x00", refusal: "encrypted Parquet; save it without encryption"},
	{magic: "ORC", also: "\x00", refusal: "in ORC format" + inPython + "pandas.read_orc(FILE)" + toParquet},
	{magic: "Obj\x01", also: "avro.",
		refusal: "in Avro format" + inPython + `polars.read_avro(FILE).write_parquet("table.parquet")`},
	{magic: "\x89HDF\r\n", refusal: "in HDF5 format" + inPython + "pandas.read_hdf(FILE)" + toParquet},
	{magic: "CDF\x01\x00", refusal: netCDF},
	{magic: "CDF\x02\x00", refusal: netCDF},
	{magic: "\x93NUMPY", refusal: "a NumPy .npy array" + inPython + "pandas.DataFrame(numpy.load(FILE))" + toCSV},
	{magic: "\x80\x02", refusal: pickle},
	{magic: "\x80\x03", refusal: pickle},
	{magic: "\x80\x04", refusal: pickle},
	{magic: "\x80\x05", refusal: pickle},
	{magic: "X\n\x00\x00\x00",
		refusal: `R's RDS; convert it in R with write.csv(readRDS(FILE), "table.csv", row.names = FALSE)`},
	{magic: "RDX2\nX\n\x00", refusal: rData},
	{magic: "RDX3\nX\n\x00", refusal: rData},
	{magic: "$FL2@(#)", refusal: spss},
	{magic: "$FL3@(#)", refusal: spss},
	{magic: "<stata_dta>", refusal: stata},
	{magic: "q\x02\x01\x00", refusal: stata}, // releases 113 to 115
	{magic: "r\x02\x01\x00", refusal: stata},
	{magic: "s\x02\x01\x00", refusal: stata},
	{at: 12, magic: "\xc2\xea\x81\x60\xb3\x14\x11\xcf", refusal: sas},
	{magic: "HEADER RECORD*******LIB", refusal: sas},
	{magic: "MATLAB ", also: " MAT-file",
		refusal: `a MATLAB file; load it in MATLAB, and convert its table T with writetable(T, "table.csv")`},
	{magic: "SQLite format 3\x00",
		refusal: `an SQLite database; export a table with sqlite3 -header -csv FILE "select * from NAME" > table.csv`},
	{at: 8, magic: "DUCK", also: "\x00",
		refusal: `a DuckDB database; export a table with duckdb FILE "copy NAME to 'table.parquet'"`},
	{magic: "%PDF-", refusal: "a PDF; export its table as CSV"},
	{magic: "<!DOCTYPE", refusal: webPage},
	{magic: "<!doctype", refusal: webPage},
	{magic: "<html", refusal: webPage},
	{magic: "<?xml", refusal: "XML; export its table as CSV"},
	{magic: "version https://git-lfs.", refusal: "a Git LFS pointer; fetch the table itself with git lfs pull"},
}

// magic returns enough of the start of a file to hold any signature.
func magic(file *io.SectionReader) []byte {
	head := make([]byte, 4096)
	n, _ := file.ReadAt(head, 0) // whatever reads the rest will meet any failure again
	return head[:n]
}

// binaryFormat returns the name of a file's format in [grid.Formats], or "" if it may be text.
// It refuses a format that is known and not read.
func binaryFormat(file *io.SectionReader, head []byte) (string, error) {
	switch {
	case bytes.HasPrefix(head, []byte(parquetMagic)):
		return "parquet", nil
	case bytes.HasPrefix(head, []byte(zipMagic)):
		return "xlsx", checkArchive(file)
	}
	for _, s := range signatures {
		if bytes.HasPrefix(head[min(s.at, len(head)):], []byte(s.magic)) && bytes.Contains(head, []byte(s.also)) {
			return "", refuse("the file is %s", s.refusal)
		}
	}
	return "", nil
}

// checkArchive refuses a zip archive that is plainly no .xlsx workbook.
func checkArchive(file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil //nolint:nilerr // The reader of workbooks tells of the damage.
	}
	has := func(end string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool {
			return strings.HasSuffix(strings.ToLower(path.Base(f.Name)), end)
		})
	}
	switch {
	case has("workbook.bin"):
		return refuse("the file is a binary .xlsb workbook; save it as a plain .xlsx")
	case has(".rels"), has("workbook.xml"):
		return nil
	case has("mimetype") && has("content.xml"):
		return refuse("the file is an OpenDocument file, such as .ods; save it as a plain .xlsx")
	case has(".iwa"):
		return refuse("the file is from Apple's Numbers; export it as CSV")
	case has(".npy"):
		return refuse("the file is a NumPy .npz archive%spandas.DataFrame(numpy.load(FILE)[NAME])%s", inPython, toCSV)
	}
	return refuse("the file is a zip archive, and not a workbook%s", unpack)
}

// textFormats matches the start of text that would otherwise be misread as delimited.
var textFormats = []struct {
	start   *regexp.Regexp
	refusal string
}{
	{regexp.MustCompile(`(?i)^(\s*%.*\n)*\s*@relation\s.*\n(\s*%.*\n)*\s*@attribute\s`),
		"in Weka's ARFF format" + inPython + "pandas.DataFrame(scipy.io.arff.loadarff(FILE)[0])" + toParquet},
	// Two rows of a label and index:value pairs. A value of two digits may be a time of day, so is no sign.
	{regexp.MustCompile(`^(#.*\n)*([-+\d.,]+ *\r?\n)*[-+\d.,e]+[ \t]+(qid:\d+ )?` +
		`(\d+:\d\d )*\d+:(\d|\d{3,}|[-+]\d+|[-+]?\d*\.\d+)([eE][-+]?\d+)?([ \t]+\d+:[-+.\deE]+)*[ \t]*(#.*)?\r?\n` +
		`[-+\d.,e]+([ \t]+(qid|\d+):[-+.\deE]+)*[ \t]*(#.*)?\r?\n`),
		"in LIBSVM's sparse format" + inPython + "X, y = sklearn.datasets.load_svmlight_file(FILE); " +
			"pandas.DataFrame(X.toarray()).assign(label=y)" + toCSV},
	{regexp.MustCompile(`^%%MatrixMarket `),
		"in Matrix Market format" + inPython + "pandas.DataFrame(scipy.io.mmread(FILE).toarray())" + toCSV},
	{regexp.MustCompile(`^\s*\[\s*\[\s*("|-?\d|null|true|false)[^\]]*\]\s*,\s*\[`),
		`JSON in pandas' orient "values"` + inPython + "pandas.read_json(FILE)" + toCSV},
}

// checkText refuses text in a format that is known and not read.
func checkText(head []byte) error {
	for _, f := range textFormats {
		if f.start.Match(head) {
			return refuse("the file is %s", f.refusal)
		}
	}
	return nil
}
