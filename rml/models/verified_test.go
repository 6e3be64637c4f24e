package models_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/models"
	"github.com/rml-notebooks/robustml/rml/table"
)

// fitChecked fits y to x, with the verified labels in the column truth, and predicts every row.
func fitChecked(t *testing.T, row func(x int) (y, truth string)) (*models.Model, []float64) {
	t.Helper()
	text := bytes.NewBufferString("x,y,truth\n")
	for x := range 90 {
		y, truth := row(x)
		fmt.Fprintf(text, "%d.5,%s,%s\n", x, y, truth)
	}
	read := fixture.Must(table.Decode(t.Context(), text, table.Options{}))
	d := fixture.Must(read.Dataset("y", table.Roles{Verified: "truth", Keep: []string{"x"}}))
	m := fixture.Must(models.Fit(t.Context(), d.Labelled, models.Options{Verified: d.Verified}))
	return m, fixture.Must(m.Predict(t.Context(), d.All)).Labels()
}

func TestVerifiedClassesReplaceAndJoinTheLabels(t *testing.T) {
	m, predicted := fitChecked(t, func(x int) (y, truth string) {
		switch {
		case x < 20:
			return "ant", ""
		case x < 40:
			return "ant", "bee"
		case x < 70:
			return "bee", ""
		}
		return "", "wasp"
	})
	if got := fmt.Sprint(predicted[10], predicted[25], predicted[80], m.Estimate().Rows); got != "0 1 2 90" {
		t.Errorf("three classes and the rows learned from are %s", got)
	}
}

func TestAVerifiedNumberIsNoOutlier(t *testing.T) {
	at := func(verified string) float64 {
		_, predicted := fitChecked(t, func(x int) (y, truth string) {
			if x == 45 {
				return "300", verified
			}
			return fmt.Sprint(float64(x) + float64(x*7%5)/4), ""
		})
		return predicted[45]
	}
	if doubted, trusted := at(""), at("300"); trusted < doubted+1 {
		t.Errorf("the prediction is %v if the label is trusted, and %v if not", trusted, doubted)
	}
}
