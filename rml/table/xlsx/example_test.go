package xlsx_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rml-notebooks/robustml/rml/table"
	_ "github.com/rml-notebooks/robustml/rml/table/xlsx"
)

func Example() {
	t, err := table.Read(context.Background(), "testdata/openpyxl.xlsx", table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t)
	// Output: 3 rows, 8 columns
}
