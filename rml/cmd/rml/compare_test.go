package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

func TestCompareRanksBestFirst(t *testing.T) {
	flags := []string{"--methods", "constant,tree,Ridge", "--splits", "4", "--noise", "0,0.1"}
	classes := succeed(t, append([]string{"compare", wine, "--label", "label", "--out", "-"}, flags...)...).stdout
	if got, want := cells(classes, 1), []string{"ridge", "tree", "constant", "ridge", "tree", "constant"}; !slices.Equal(got, want) {
		t.Errorf("by accuracy the order is %q, want %q", got, want)
	}
	if behind := cells(classes, 5); behind[0] != "false" || behind[2] != "true" {
		t.Errorf("behind is %q, want it for the constant and not for the leader", behind)
	}
	errors := numbers(succeed(t, append([]string{"compare", diabetes, "--label", "target", "--out", "-"}, flags...)...).stdout, 2)
	if !slices.IsSorted(errors[:3]) || !slices.IsSorted(errors[3:]) {
		t.Errorf("the errors %v do not rise", errors)
	}
	readable := succeed(t, append([]string{"compare", wine, "--label", "label", "--rows", "100"}, flags...)...)
	contains(t, readable.stdout, "1  ridge", "symmetric noise at 0.1, over 4 splits", "clearly behind")
	contains(t, readable.stderr, "a random 100 of the 178 rows")

	for flags, words := range map[string]string{
		"--noise 20": "such as 0.2", "--methods svm": "use any of constant, ridge", "--metric auc": "does not suit regression",
		"--noise 0.1 --noise-kind symmetric": "does not suit regression", "--noise-kind outliers": "needs a rate",
	} {
		refuse(t, words, append([]string{"compare", diabetes, "--label", "target"}, strings.Fields(flags)...)...)
	}
}

func TestCompareRunsANamedOracle(t *testing.T) {
	out := succeed(t, "compare", wine, "--label", "label", "--methods", "network,clean-oracle", "--splits", "3",
		"--noise", "0.4", "--noise-kind", "pair-flip", "--out", "-").stdout
	if got, want := cells(out, 1), []string{"clean-oracle", "network"}; !slices.Equal(got, want) {
		t.Errorf("the order is %q, want %q", got, want)
	}
}

func TestTooFewGroupsToCompareAreNamed(t *testing.T) {
	contains(t, rmlRun(t, "x,site,y\n1,a,p\n2,a,q\n3,b,p\n4,b,q\n5,c,p\n", "compare", "-", "--label", "y", "--group", "site").stderr, "finer --group")
}

func TestComparisonShardsMerge(t *testing.T) {
	t.Chdir(t.TempDir())
	command := []string{"compare", wine, "--label", "label", "--methods", "knn,tree,focal", "--splits", "2", "--noise", "0.2"}
	for i := range 4 {
		succeed(t, append(command, "--shard", fmt.Sprint(i, "/4"), "--out", fmt.Sprint(i, ".shard"))...)
	}
	if got, want := succeed(t, "merge", ".", "--save", "r.rml"), succeed(t, command...); got != want {
		t.Errorf("merged: %+v, want %+v", got, want)
	}
	if runs := must(compare.Load("r.rml")).Runs(); len(runs) != 6 {
		t.Errorf("the saved result has %d runs, want 6", len(runs))
	}
}

// drift has two features that wander from day to day, and a label that changes every 25 days.
func drift(days ...int) string {
	var text strings.Builder
	text.WriteString("day,a,b,y\n")
	for _, day := range days {
		fmt.Fprintf(&text, "%d,%.3f,%.3f,%c\n", day, math.Sin(float64(day)/70), math.Cos(float64(day)/90), "pq"[day/25%2])
	}
	return text.String()
}

func TestCompareInOrderOfTime(t *testing.T) {
	t.Chdir(t.TempDir())
	days := ints.UpTo(500)
	command := []string{"compare", writeFile(t, "days.csv", drift(days...)), "--label", "y", "--methods", "knn", "-o", "-"}
	random, timed := succeed(t, command...), succeed(t, append(command, "--time", "day")...)
	contains(t, random.stderr, "warning: neighbouring rows are related", "--time COLUMN")
	contains(t, timed.stderr, "over 5 periods")
	if strings.Contains(timed.stderr, "warning") || numbers(random.stdout, 2)[0] < 0.9 || numbers(timed.stdout, 2)[0] > 0.65 {
		t.Errorf("at random: %+v; in order of time: %+v", random, timed)
	}
	slices.Reverse(days)
	writeFile(t, "days.csv", drift(days...))
	if got := succeed(t, append(command, "--time", "day")...); got != timed {
		t.Errorf("with the latest row first: %+v, want %+v", got, timed)
	}
	contains(t, succeed(t, append(command, "--time", "day", "--rows", "200")...).stderr, "the latest 200 of the 500")
}

func TestCompareOnATestTable(t *testing.T) {
	t.Chdir(t.TempDir())
	var rows strings.Builder
	for i := range 40 {
		fmt.Fprintf(&rows, "s%d,%d.5,%s\n", i%8, i, []string{"low", "high"}[i/20])
	}
	train := "site,x,y\n" + rows.String()
	writeFile(t, "train.csv", train)
	writeFile(t, "test.csv", "y;x;site\nlow;1;s1\nlow;2;t\nlow;38;t\nhigh;39;u\nother;5;u\n")
	command := []string{"compare", "train.csv", "--label", "y", "--test", "test.csv", "--methods", "tree", "--group", "site"}
	got := succeed(t, append(command, "--metric", "precision", "--positive", "high")...)
	contains(t, got.stdout, "precision of high", "0.5000", "one test table")
	contains(t, got.stderr, "test.csv: 1 of its 5 rows", `1 of the 4 test rows share their "site"`)
	refuse(t, "would overwrite the input", append(command, "--out", "test.csv", "--overwrite")...)
	writeFile(t, "test.csv", train)
	contains(t, succeed(t, command...).stderr, "40 of the 40 test rows have the same features")
	writeFile(t, "test.csv", "x,site\n1,a\n2,b\n")
	refuse(t, "test.csv: no row has a label", command...)
}

// sizes is a table whose decimal commas cannot be thousands marks, as those of laterSizes could.
func sizes() string {
	var b strings.Builder
	b.WriteString("x,y\n")
	for i := range 40 {
		fmt.Fprintf(&b, "\"%d,5\",%s\n", i, []string{"low", "high"}[i/20])
	}
	return b.String()
}

const laterSizes = "x,y\n\"1,250\",low\n\"2,125\",low\n\"37,250\",high\n\"38,125\",high\n"

func TestATestTableIsReadAsTheTrainingTableWas(t *testing.T) {
	t.Chdir(t.TempDir())
	got := succeed(t, "compare", writeFile(t, "train.csv", sizes()), "--label", "y", "--methods", "tree",
		"--test", writeFile(t, "test.csv", laterSizes), "--splits", "2")
	contains(t, got.stdout, "tree      1.0000")
}

func TestScoringLabelsThatAReviewCorrectedIsWarnedOf(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "train.csv", sizes())
	writeFile(t, "test.csv", "x,y,rml_verified\n1,low,\n2,high,low\n37,high,High\n38,high,\n")
	const warning = `"rml_verified" corrects 1 of the labels`
	got := succeed(t, "compare", "train.csv", "--label", "y", "--methods", "tree", "--test", "test.csv", "--splits", "2")
	contains(t, got.stderr, warning)
	succeed(t, "fit", "train.csv", "--label", "y", "--method", "tree", "--save", "m")
	contains(t, succeed(t, "importance", "m", "test.csv").stderr, warning)
}

func TestSuggestedLabelsAreWarnedOf(t *testing.T) {
	var rows strings.Builder
	for i := range 30 {
		fmt.Fprintf(&rows, "%d.5,%d,%d.0,%v,%[3]d\n", i, (i+i/28)%2, i%2, i >= 28)
	}
	text := "x,original,copied,rml_flag,rml_suggested\n" + rows.String()
	for _, c := range []struct{ text, label, want string }{
		{text, "original", ""},
		{text, "rml_suggested", "warning: the labels are an audit's"},
		{text, "copied", "warning: 2 of the labels are an audit's"},
		{strings.Replace(text, "rml_suggested", "clean", 1), "clean", "warning: the labels are an audit's"},
	} {
		got := rmlRun(t, c.text, "compare", "-", "--label", c.label, "--methods", "constant").stderr
		if !strings.Contains(got, c.want) || c.want == "" && strings.Contains(got, "suggestions") {
			t.Errorf("for the label %s, got %q, want %q", c.label, got, c.want)
		}
	}
}

func TestCompareAcrossTables(t *testing.T) {
	t.Chdir(t.TempDir())
	other := writeFile(t, "other_%.csv", strings.Replace(readFile(wine), "label", "kind", 1))
	command := []string{
		"compare", wine, other, "--label", "label", "--label-of", other + "=kind", "--methods", "constant,ridge",
		"--splits", "2", "--metric", "auc", "--grid", "grid.tex", "--grid", "grid.md",
	}
	contains(t, succeed(t, command...).stdout, "Ranks by AUC on 2 tables", "χ² = 2.00", "0-0-2")
	contains(t, readFile("grid.tex"), `other\_\%`, `constant &`, `\mathbf{`)
	contains(t, readFile("grid.md"), "| constant |", "0.500 ± 0.000", "**")
	succeed(t, command...)
	writeFile(t, "grid.tex", "edited")
	refuse(t, "--overwrite", command...)
	refuse(t, "ends in .md or .tex", "compare", wine, "--label", "label", "--grid", "grid.csv")
	refuse(t, "given twice", "compare", wine, wine, "--label", "label")
	refuse(t, "not among the tables", "compare", wine, "--label", "label", "--label-of", "x.csv=y")
	refuse(t, "--test suits one table", "compare", wine, other, "--label", "label", "--test", "x.csv")
}
