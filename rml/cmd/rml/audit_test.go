package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// pets returns a table of two well-separated classes, with a wrong label on line 7, none on
// line 10, and an impossible height on line 12. The p_ columns doubt only line 22.
func pets() string {
	rng, b := rand.New(rand.NewPCG(1, 2)), new(strings.Builder)
	b.WriteString("tag,height,mass,animal,p_dog,p_cat\n")
	for i := range 120 {
		label, height, dog := []string{"cat", "dog"}[i%2], 25+30*float64(i%2)+rng.NormFloat64(), 0.01+0.98*float64(i%2)
		switch i + 2 {
		case 7:
			label = "cat"
		case 10:
			label = ""
		case 12:
			height = -999
		case 22:
			dog = 0.99
		}
		fmt.Fprintf(b, "%05d,%.2f,%.3f,%s,%.2f,%.2f\n", i, height, 4+16*float64(i%2)+rng.Float64(), label, dog, 1-dog)
	}
	return b.String()
}

func auditPets(t *testing.T, flags ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	status = run(t.Context(), append([]string{"audit", "-", "--label", "animal"}, flags...), strings.NewReader(pets()), &out, &errs)
	return out.String(), errs.String(), status
}

func cellsOf(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 {
		t.Fatalf("%v in %q", err, text)
	}
	return rows
}

func flaggedLines(rows [][]string) (lines []int) {
	for i, row := range rows {
		if row[slices.Index(rows[0], "rml_flag")] == "true" {
			lines = append(lines, i+1)
		}
	}
	return lines
}

func TestAuditWritesEveryRowAsItWasAndThenItsFindings(t *testing.T) {
	stdout, stderr, _ := auditPets(t, "--out", "-")
	got, given := cellsOf(t, stdout), cellsOf(t, pets())
	if want := "rml_suspicion rml_flag rml_suggested rml_bias rml_variance rml_difficulty rml_review rml_sample"; strings.Join(got[0][6:], " ") != want || len(got) != len(given) {
		t.Fatalf("%d lines, with the columns %q\n%s", len(got), got[0], stderr)
	}
	for i, row := range got {
		suspicion, err := strconv.ParseFloat(row[6], 64)
		if !slices.Equal(row[:6], given[i]) || i > 0 && i != 9 && (err != nil || suspicion < 0 || suspicion > 1) {
			t.Errorf("line %d is %q", i+1, row)
		}
	}
	if lines := flaggedLines(got); !slices.Equal(lines, []int{7}) || got[6][8] != "dog" || got[6][11] != "hard" {
		t.Errorf("lines %v are flagged, and line 7 is %q", lines, got[6])
	}
	if want := []string{"", "false", "cat", "", "", "", "", ""}; !slices.Equal(got[9][6:], want) {
		t.Errorf("the row with no label is %q", got[9])
	}
}

func TestAuditExplains(t *testing.T) {
	stdout, _, _ := auditPets(t, "--out", "-", "--explain")
	got := cellsOf(t, stdout)
	if wrong := got[6][14:]; wrong[0] != "wrong" || strings.Count(wrong[1], "(dog)") != 3 || !strings.HasPrefix(got[11][16], "height is -999") {
		t.Errorf("line 7 is %q, and line 12 is %q", got[6], got[11])
	}
	summary, _, _ := auditPets(t)
	for _, want := range []string{"Flagged to recheck: 1.", " 7 cat dog ", " 10 cat ", " 12 height -999 "} {
		if !strings.Contains(strings.Join(strings.Fields(summary), " "), want) {
			t.Errorf("the summary lacks %q:\n%s", want, summary)
		}
	}
}

func TestAuditShowsAnImplausibleDateAsADate(t *testing.T) {
	text := bytes.NewBufferString("seen,size,animal\n1900-01-05,1,cat\n")
	for i := range 100 {
		fmt.Fprintf(text, "2024-03-%02d,%d,%s\n", 1+i%27, i%2*50+i%13, []string{"cat", "dog"}[i%2])
	}
	contains(t, rmlRun(t, text.String(), "audit", "-", "--label", "animal").stdout, "1900-01-05  2024-03-1")
}

func TestAuditSuggestsADateForADate(t *testing.T) {
	text := bytes.NewBufferString("week,due\n2.5,\n")
	for i := range 40 {
		fmt.Fprintf(text, "%.2f,%d March 2024\n", float64(i)/10, 10+i/4)
	}
	if got := cells(rmlRun(t, text.String(), "audit", "-", "--label", "due", "--task", "regression", "--out", "-").stdout, 4); got[0] != "2024-03-16" || got[1] != "2024-03-10" {
		t.Errorf("the suggestions start %q", got[:2])
	}
}

func TestAuditJudgesByTheUsersProbabilities(t *testing.T) {
	for _, more := range [][]string{nil, {"--ignore", "height", "--ignore", "mass"}} {
		stdout, stderr, _ := auditPets(t, append(more, "--out", "-", "--probabilities", "p_")...)
		if lines := flaggedLines(cellsOf(t, stdout)); !slices.Equal(lines, []int{7, 22}) {
			t.Errorf("%q: lines %v are flagged\n%s", more, lines, stderr)
		}
	}
}

func TestAuditRefusals(t *testing.T) {
	for want, flags := range map[string][]string{
		`no column "q_cat"`:      {"--probabilities", "q_"},
		"--probabilities PREFIX": {"--prediction", "p_dog"},
		"--ignore mass":          {"--weight", "mass"},
		"name a file with --out": {"--explain"},
	} {
		if _, stderr, status := auditPets(t, flags...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, and %q lacks %q", flags, status, stderr, want)
		}
	}
}
