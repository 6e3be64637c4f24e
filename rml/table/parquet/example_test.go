package parquet_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rml-notebooks/robustml/rml/table"
	_ "github.com/rml-notebooks/robustml/rml/table/parquet"
)

func Example() {
	t, err := table.Read(context.Background(), "testdata/pyarrow.parquet", table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t)
	// Output: 2 rows, 13 columns
}
