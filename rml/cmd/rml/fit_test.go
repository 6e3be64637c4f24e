package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/catalogue"
)

func TestFitAndPredict(t *testing.T) {
	penguins := must(filepath.Abs("../../../data/penguins.csv"))
	t.Chdir(t.TempDir())
	contains(t, succeed(t, "fit", penguins, "--label", "species", "--save", "m").stdout,
		"Fitted blend to 344 rows", "accuracy", "which may be wrong")

	const rows = "tag,year,sex,island,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g,species\n" +
		"007,2009,female,Torgersen,38.50,18.4,185,3600,Emperor\n008,2009,,Atlantis,49.9,15.2,224,5600,\n"
	o := rmlRun(t, rows, "predict", "m", "-")
	for i, line := range strings.Split(strings.TrimSpace(rows), "\n") {
		contains(t, o.stdout, line+[]string{",rml_prediction,rml_p_Adelie,rml_p_Chinstrap,rml_p_Gentoo\n", ",Adelie,", ",Gentoo,"}[i])
	}
	if !strings.Contains(o.stderr, `"Atlantis" is not one of`) || strings.Contains(o.stderr, "Emperor") {
		t.Errorf("want a word of the new level and none of the label, got %q", o.stderr)
	}

	o = succeed(t, "importance", "m", penguins, "--metric", "log-loss", "--repeats", "2")
	if features := cells(o.stdout, 0); features[0] != "bill_length_mm" || len(features) != 7 {
		t.Errorf("got %s", o.stdout)
	}

	if err := os.WriteFile("notes.csv", []byte("island\nDream\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	refuse(t, `no column "bill_length_mm"`, "predict", "m", "notes.csv")
	refuse(t, "is not a saved model", "predict", "notes.csv", "m")
	refuse(t, "would overwrite the input", "predict", "m", penguins, "--out", "m", "--overwrite")
	refuse(t, "holds something else", "fit", penguins, "--label", "species", "--save", "notes.csv")
	refuse(t, "name its file", "fit", penguins, "--label", "species", "--save", "")
	refuse(t, "name a --method", "fit", penguins, "--label", "species", "--save", "m", "--metric", "auc")
	refuse(t, `no method called "svm"`, "fit", diabetes, "--label", "target", "--save", "m", "--method", "svm")
}

func TestEveryMethodCanBeFittedSavedAndApplied(t *testing.T) {
	t.Chdir(t.TempDir())
	for label, s := range map[string]rml.Schema{"class": {Classes: []string{"a", "b"}}, "number": {}} {
		lines := []string{"x,z," + label}
		for i := range 40 {
			x := float64(i*7%40) / 10
			y := map[string]any{"class": x > 2, "number": 3*x + float64(i%3)/4}[label]
			lines = append(lines, fmt.Sprintf("%g,%d,%v", x, i%5, y))
		}
		rows := strings.Join(lines, "\n")
		s.Features = []rml.Feature{{}}
		for _, m := range catalogue.Methods(s) {
			fitted := rmlRun(t, rows, "fit", "-", "--label", label, "--method", m.Name, "--save", "m")
			predicted := rmlRun(t, rows, "predict", "m", "-")
			if !strings.HasPrefix(fitted.stdout, "Fitted "+m.Name) || strings.Count(predicted.stdout, "\n") != 41 {
				t.Errorf("%s of a %s: %+v, then %+v", m.Name, label, fitted, predicted)
			}
		}
	}
}

func TestPredictWarnsOfAnotherModelsProbabilities(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "fit", writeFile(t, "train.csv", sizes()), "--label", "y", "--method", "tree", "--save", "m")
	got := rmlRun(t, "x,rml_p_low,rml_p_middle\n1,0.3,0.7\n38,0.4,0.6\n", "predict", "m", "-")
	contains(t, got.stderr, `"rml_p_middle": it came with the table`)
	if strings.Contains(got.stderr, "rml_p_low") {
		t.Errorf("want a warning of the stale column alone, got %q", got.stderr)
	}
}

func TestFitNamesAFoldThatCannotBeScored(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "rare.csv", "x,y\n1.5,a\n2.5,a\n3.5,b\n4.5,a\n5.5,a\n6.5,a\n7.5,b\n8.5,a\n")
	refuse(t, "of the 5 in cross-validation: AUC is undefined",
		"fit", "rare.csv", "--label", "y", "--method", "tree", "--metric", "auc", "--save", "m")
}
