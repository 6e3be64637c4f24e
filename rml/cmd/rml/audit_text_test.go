package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// tickets writes a table whose class shows only in its text. The label of its first row is wrong.
func tickets(t *testing.T) string {
	t.Helper()
	topics := [][]string{{"refund", "invoice", "charge"}, {"crash", "login", "freeze"}}
	filler := strings.Fields("please help my the today again app we it soon")
	rng := random.New(1, "tickets", 0)
	var text strings.Builder
	text.WriteString("body,age,team\n\"refund the\n\x1b[2Jinvoice charge\",3,bugs\n")
	for i := range 80 {
		var words []string
		for range 3 {
			words = append(words, filler[rng.IntN(len(filler))], topics[i%2][rng.IntN(3)])
		}
		team := []string{"money", "bugs"}[i%2]
		fmt.Fprintf(&text, "%s,%.2f,%s\n", strings.Join(words, " "), rng.Float64(), team)
	}
	return writeFile(t, filepath.Join(t.TempDir(), "tickets.csv"), text.String())
}

func TestASuspectsTextIsShown(t *testing.T) {
	o := succeed(t, "audit", tickets(t), "--label", "team", "--show", "1")
	contains(t, o.stderr, "read as free text", "--categorical body")
	contains(t, o.stdout, "refund the ", "invoice charge")
	if strings.Contains(o.stdout, "\x1b") || strings.Contains(o.stdout, "body:") {
		t.Errorf("the summary has a control character or a component:\n%s", o.stdout)
	}
}

func TestASavedModelReadsText(t *testing.T) {
	file, model := tickets(t), filepath.Join(t.TempDir(), "team.model")
	succeed(t, "fit", file, "--label", "team", "--save", model)
	later := writeFile(t, filepath.Join(t.TempDir(), "later.csv"),
		"age,body\n0.5,Login CRASH!\n0.5,a refund or invoice\n0.5,\n")
	if got := cells(succeed(t, "predict", model, later).stdout, 2); !slices.Equal(got[:2], []string{"bugs", "money"}) {
		t.Errorf("predicted %q", got)
	}
	if got := cells(succeed(t, "importance", model, file).stdout, 0); !slices.Equal(got, []string{"body", "age"}) {
		t.Errorf("the features by importance are %q", got)
	}
}

func TestAnnotators(t *testing.T) {
	dir := t.TempDir()
	rows := strings.Repeat("cat,cat,dog,,cat,\ndog,dog,dog,,dog,\n", 10) + "cat,cat,dog,,dog,\ncat,,dog,,,dog\n"
	file := writeFile(t, filepath.Join(dir, "votes.csv"), "by_a,by_b,by_c,by_d,final,truth\n"+rows)
	summary := filepath.Join(dir, "summary.json")
	o := succeed(t, "audit", file, "--annotators", "by_*",
		"--ignore", "final", "--ignore", "truth", "--summary", summary)
	contains(t, o.stdout, "by_a", "95% interval", "least certain")
	contains(t, o.stderr, `"by_c" always says "dog"`)
	s := fixture.JSON[consensusSummary](t, summary)
	if a := s.Annotators; s.Version != 1 || *a[0].Quality < 0.9 || *a[2].Quality > 0.6 || a[3].Quality != nil {
		t.Errorf("the summary is %s", readFile(summary))
	}

	out := succeed(t, "audit", file, "--annotators", "by_a", "--annotators", "by_b,by_c,by_d",
		"--label", "final", "--verified", "truth", "--summary", summary, "--out", "-").stdout
	got := fmt.Sprint(cells(out, 6)[19:], cells(out, 11)[19:], cells(out, 9)[21:])
	if want := "[dog cat dog] [false true false] []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	// The one label that a confident consensus contradicts comes first.
	listed := succeed(t, "audit", file, "--annotators", "by_*", "--label", "final", "--ignore", "truth", "--show", "1")
	contains(t, strings.Join(strings.Fields(listed.stdout), " "), "likeliest to be wrong", "votes 22 dog cat")
	again := writeFile(t, filepath.Join(dir, "again.csv"), out)
	contains(t, succeed(t, "audit", again, "--annotators", "by_*", "--out", "-").stderr, "rml_flag is kept")
	refuse(t, "--label", "audit", file)
	refuse(t, "one column of labels", "audit", file, "--annotators", "by_*", "--prediction", "final")
}
