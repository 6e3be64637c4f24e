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

// Every small Gentoo was recorded as an Adelie. The models learn that rule, and a sample exposes it.
func ExampleReport_ToSample() {
	truth, err := rml.FromFrame(data.Penguins(), "species")
	if err != nil {
		log.Fatal(err)
	}
	labels := truth.Labels()
	for i, mass := range data.Penguins().Col("body_mass_g").Float() {
		if labels[i] == 2 && mass < 5000 {
			labels[i] = 0
		}
	}
	given, err := truth.WithLabels(labels)
	if err != nil {
		log.Fatal(err)
	}
	first, err := audit.Run(context.Background(), given, audit.Options{})
	if err != nil {
		log.Fatal(err)
	}

	var rows []int
	for _, row := range first.ToSample()[:100] {
		rows = append(rows, row.ID)
	}
	checked, err := truth.Subset(rows) // stands in for a person
	if err != nil {
		log.Fatal(err)
	}
	second, err := audit.Run(context.Background(), given, audit.Options{Verified: checked})
	if err != nil {
		log.Fatal(err)
	}
	next := second.ToReview()[0]
	fmt.Println("over a tenth are wrong:", second.Range.Low > 0.1)
	fmt.Println("check next:", second.Name(next.Label), "that may be", second.Name(next.Suggested))
	// Output:
	// over a tenth are wrong: true
	// check next: Adelie that may be Gentoo
}
