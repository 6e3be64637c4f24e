package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/programtest"
)

func serving(mode string) string { return "'" + strings.Join(programtest.Command(mode), "' '") + "'" }

func TestSweepOfAProgramKeepsTheOrderOfItsSteps(t *testing.T) {
	sweep := []string{"sweep", wine, "--label", "label", "--replicates", "4", "--program", serving("sound")}
	o := succeed(t, append(sweep, "--vary", "split", "--ladder", "13.5:12.5:0.5")...)
	if got := numbers(o.stdout, 0); !slices.Equal(got, []float64{13.5, 13, 12.5}) {
		t.Errorf("the steps are %v", got)
	}
	refuse(t, "--vary and --ladder together", append(sweep, "--vary", "split")...)
	refuse(t, "one model", append(sweep, "--model", "knn")...)
	refuse(t, "not one command", append(sweep, "--program", "a | b")...)
	refuse(t, "applies only to", "sweep", wine, "--label", "label", "--timeout", "1s")
}

func TestAProgramIsComparedButNeverStored(t *testing.T) {
	comparison := []string{"compare", wine, "--label", "label", "--splits", "2", "--methods", "constant"}
	store := t.TempDir()
	o := succeed(t, append(comparison, "--store", store,
		"--program", serving("sound"), "--vary", "split", "--ladder", "12.8,14")...)
	contains(t, o.stdout, "split = 12.8")
	contains(t, o.stderr, "--store keeps no fit")
	refuse(t, "out of cheese", append(comparison, "--program", serving("crash"))...)
	refuse(t, "tune only", append(comparison, "--vary", "split", "--ladder", "1")...)
}

func TestSweepOverRows(t *testing.T) {
	sweep := []string{"sweep", wine, "--label", "label", "--replicates", "20"}
	o := succeed(t, append(sweep, "--rows", "6,120", "--ladder", "1")...)
	contains(t, o.stdout, "variance_se,training_error,training_error_se\n")
	heldOut, training := numbers(o.stdout, 1), numbers(o.stdout, 7)
	if !(training[0] < training[1] && training[1] < heldOut[1] && heldOut[1] < heldOut[0]) {
		t.Errorf("the learning curves %v and %v do not close in", heldOut, training)
	}
	contains(t, succeed(t, append(sweep, "--rows", "20")...).stderr, "depth = 6")
	contains(t, succeed(t, append(sweep, "--training-error")...).stdout, "training_error")
	refuse(t, "single value", append(sweep, "--rows", "20", "--ladder", "1,2")...)
	refuse(t, "below 178", append(sweep, "--rows", "178")...)
	refuse(t, "--rows has rows = 0.5", append(sweep, "--rows", "0.5")...)
	refuse(t, "--rows", append(sweep, "--vary", "rows")...)
}
