package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/compare"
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
