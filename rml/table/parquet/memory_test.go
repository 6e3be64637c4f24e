package parquet_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	shared "github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/table"
	_ "github.com/rml-notebooks/robustml/rml/table/xlsx"
)

func TestATableTooLargeToHoldIsRefused(t *testing.T) {
	const rows = 100_000
	text := "a,b,c\n" + strings.Repeat("1,2.5,3\n4,5.5,6\n", rows/2)
	whole := shared.Must(table.Decode(t.Context(), bytes.NewReader([]byte(text)), table.Options{}))
	dir := t.TempDir()
	for _, extension := range []string{"csv", "jsonl", "jsonl.gz", "xlsx", "parquet"} {
		if err := whole.Write(t.Context(), filepath.Join(dir, "t."+extension), table.WriteOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	shared.CapMemory(t, 0)
	for _, file := range shared.Must(os.ReadDir(dir)) {
		_, err := table.Read(t.Context(), filepath.Join(dir, file.Name()), table.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), "table: the table is too large to hold") {
			t.Errorf("%s: got %v", file.Name(), err)
		}
	}
}
