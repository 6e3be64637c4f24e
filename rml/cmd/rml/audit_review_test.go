package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func csvOf(rows [][]string) string {
	var b strings.Builder
	for _, row := range rows {
		b.WriteString(strings.Join(row, ",") + "\n")
	}
	return b.String()
}

func readSummary(t *testing.T, path string) (s auditSummary) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &s)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// People sort the table to fill it in, and the sample must outlive that.
func TestARoundOfReviewOnASortedTable(t *testing.T) {
	const label, suggested, review, sample = 3, 8, 12, 13
	stdout, _, _ := auditPets(t, "--out", "-")
	rows := cellsOf(t, stdout)
	place := func(row []string) int { n, _ := strconv.Atoi(row[sample]); return n }
	slices.SortStableFunc(rows[1:], func(a, b []string) int { return place(b) - place(a) })
	for i, row := range rows {
		entry := ""
		if i == 0 {
			entry = "truth"
		} else if place(row) <= 30 {
			entry = strings.ToUpper(row[suggested])
		}
		rows[i] = append(row, entry)
	}
	path := filepath.Join(t.TempDir(), "summary.json")
	for range 2 { // the second replaces the first's summary
		got := rmlRun(t, csvOf(rows), "audit", "-", "--label", "animal", "--verified", "truth", "--out", "-", "--summary", path)
		for i, row := range cellsOf(t, got.stdout)[1:] {
			if row[sample] != rows[i+1][sample] || (row[review] == "") != (place(row) <= 30) || row[label] != rows[i+1][label] {
				t.Fatalf("%q was %q", row, rows[i+1])
			}
		}
		if s := readSummary(t, path); s.WrongShare.Sampled != 30 || s.Verified != 30 || s.WrongShare.High > 0.16 {
			t.Errorf("%+v", s)
		}
	}
}

func TestVerifiedEntriesThatAreNoClass(t *testing.T) {
	for entry, want := range map[string]string{
		"horses": `a slip for "horse"`, "mule": "a new class", "OK": "enter the true label", "?": "Flagged to recheck",
	} {
		rows := [][]string{{"size", "animal", "truth"}, {"1", "horse", entry}}
		for i := range 30 {
			rows = append(rows, []string{strconv.Itoa(2 + i*i), []string{"horse", "ox"}[i/15], ""})
		}
		contains(t, rmlRun(t, csvOf(rows), "audit", "-", "--label", "animal", "--verified", "truth", "--keep", "size", "--out", "-").stderr, want)
	}
}

func TestASummaryKeepsItsKeysAndSparesOtherFiles(t *testing.T) {
	if s := readSummary(t, "testdata/summary.v1.json"); s.Version != 1 || s.Labelled != 119 || s.WrongShare.High == 0 || s.Outlook.Rows != 100 {
		t.Errorf("%+v", s)
	}
	path := filepath.Join(t.TempDir(), "mine.json")
	if err := os.WriteFile(path, []byte(`{"mine": 1}`), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, stderr, status := auditPets(t, "--summary", path); status == 0 || !strings.Contains(stderr, "--overwrite") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestASecondAuditRenewsAnExplanation(t *testing.T) {
	stdout, _, _ := auditPets(t, "--out", "-", "--explain")
	rows := cellsOf(t, stdout)
	for i := range rows {
		rows[i] = rows[i][:15]
	}
	rows[6][3] = "dog"
	if got := cellsOf(t, rmlRun(t, csvOf(rows), "audit", "-", "--label", "animal", "--out", "-").stdout)[6]; got[14] != "sound" {
		t.Errorf("the mended row is %q", got)
	}
}

func TestProbabilitiesMayCoverAClassThatNoRowHas(t *testing.T) {
	rows := [][]string{{"x,y,p_a,p_b,p_c"}}
	for i := range 40 {
		rows = append(rows, []string{strconv.Itoa(i * i % 41), []string{"a,0.8,0.1,0.1", "b,0.1,0.7,0.2"}[i%2]})
	}
	got := rmlRun(t, csvOf(rows), "audit", "-", "--label", "y", "--probabilities", "p_")
	contains(t, got.stderr, `"p_c"`)
	contains(t, got.stdout, "Flagged to recheck: 0.")
}

func TestDuplicatesAreNoLeak(t *testing.T) {
	var rows [][]string
	for i := range 60 {
		rows = append(rows, []string{strconv.Itoa(i*37%101) + ".5", strconv.Itoa(i*53%103) + ".5", []string{"a", "b"}[i*i%7%2]})
	}
	if got := rmlRun(t, "u,v,y\n"+csvOf(rows)+csvOf(rows), "audit", "-", "--label", "y"); strings.Contains(got.stderr, "give the label away") || got.stdout == "" {
		t.Error(got.stderr)
	}
}

func TestTheCommandThatAWorkbookStatesReadsItBack(t *testing.T) {
	t.Chdir(t.TempDir())
	_, stderr, _ := auditPets(t, "--out", "pets.xlsx", "--seed", "7")
	const next = "audit pets.xlsx --label animal --verified rml_verified --seed 7 --out pets-round2.xlsx"
	contains(t, stderr, "rml "+next)
	contains(t, rmlRun(t, "", strings.Fields(next)...).stderr, "--out pets-round3.xlsx")
	contains(t, rmlRun(t, "", "fit", "pets.xlsx", "--label", "animal", "--verified", "rml_suggested",
		"--method", "tree", "--save", "pets.model").stderr, "verified labels take the place")
}

func TestTheNextRoundNamesAColumnOfTextOnce(t *testing.T) {
	c := auditCommand{Out: "a.xlsx"}
	c.Label = "team"
	c.Text = []string{"body"}
	const want = "rml audit a.xlsx --label team --verified rml_verified --text body --out a-round2.xlsx"
	if got := c.nextRound(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
