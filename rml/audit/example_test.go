package audit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/audit"
)

func Example() {
	d, err := rml.FromFrame(data.Penguins(), "species")
	if err != nil {
		log.Fatal(err)
	}
	labels := d.Labels()
	labels[10] = 2 // call an Adelie a Gentoo
	if d, err = d.WithLabels(labels); err != nil {
		log.Fatal(err)
	}

	report, err := audit.Run(context.Background(), d, audit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range report.With(audit.Wrong) {
		fmt.Printf("row %d is labelled %s, and looks like %s\n", row.ID, report.Name(row.Label), report.Name(row.Suggested))
	}
	// Output: row 10 is labelled Gentoo, and looks like Adelie
}
