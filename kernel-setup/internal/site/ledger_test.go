package site

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/claim"
)

// report has one finding, and an ID made from its title.
func report(title string, v claim.Verdict) claim.Report {
	return claim.Report{
		Version: 1, ID: strings.ToLower(strings.ReplaceAll(title, " ", "-")), Title: title, Statement: "It is so.", Verdict: v,
		Findings: []claim.Summary{{Verdict: v, Evidence: []claim.Tally{{Source: "cases", Agree: 3}}}},
	}
}

func showing(r claim.Report) object {
	return display(object{claim.MediaType: encoded(r), "text/markdown": "unused"})
}

// claiming is a notebook with a cell for each claim, all of which hold.
func claiming(titles ...string) string {
	var cells []object
	for _, title := range titles {
		cells = append(cells, code("a", showing(report(title, claim.Holds))))
	}
	return cellsOf(cells...)
}

func TestCardAndLedgerShowTheReport(t *testing.T) {
	const raw, safe = `<i>$x$ *y*</main>`, `&lt;i&gt;$x$ *y*&lt;/main&gt;`
	r := claim.Report{
		Version: 1, ID: "mine", Title: "title" + raw, Statement: "statement" + raw, Verdict: claim.Conditional,
		Findings: []claim.Summary{
			{Reading: "first" + raw, Verdict: claim.Conditional, Condition: "small" + raw, Control: "control" + raw, Evidence: []claim.Tally{
				{Source: "source" + raw, Agree: 11, Contradict: 12, Undecided: 13, AgreeWithin: 4, Example: "example" + raw},
				{Source: "more", Agree: 5, AgreeWithin: 5},
			}},
			{Reading: "second", Verdict: claim.Fails},
		},
		Repairs: []claim.Summary{{Reading: "mended", Verdict: claim.Holds}},
	}
	s := module{"my part/a #1.ipynb": cellsOf(text("# A\n## mine"),
		code("a", showing(r), showing(report("B", claim.Fails)), showing(report("C", claim.Fails))))}.build(t)

	const file = "my part/a #1.html"
	s.holds(file, `href="../claims.html"`, `<h2 id="mine-2">`, `class="card" id="mine"`, ">title"+safe, ">conditional<", "statement"+safe,
		">conditional<", "first"+safe, "Holds if small"+safe, "source"+safe, ">11<", ">12<", ">13<", "example"+safe, "more",
		"agree&nbsp;9,", "control"+safe, ">fails<", "second", `class="repairs"`, ">holds<", "mended", `id="b"`)
	s.holds(ledgerPage, `<b>0</b> <span class="badge holds">`, `<b>1</b> <span class="badge conditional">`, `<b>2</b> <span class="badge fails">`,
		">My part</h2>", `href="my%20part/a%20%231.html#mine">title`+safe, "statement"+safe, ">conditional<",
		">conditional<", "first"+safe, "small"+safe, ">fails<", "second", "repair", `#b"`)
	s.holds(Index, `href="claims.html"`, "3 claims")
	if both := string(s.files[file]) + string(s.files[ledgerPage]); strings.Contains(both, "<i>") || strings.Contains(both, "unused") {
		t.Error("a card's text became markup, or its Markdown was shown too")
	}

	var lines []object
	must(t, json.Unmarshal(s.files[ledgerData], &lines))
	for key, want := range map[string]string{
		"id": "mine", "statement": r.Statement, "verdict": "conditional", "evidence": r.Evidence(), "page": file,
	} {
		if got := lines[0][key]; got != want {
			t.Errorf("%s is %v, want %s", key, got, want)
		}
	}
}

func TestALoneVerdictIsGivenOnce(t *testing.T) {
	s := module{"a.ipynb": claiming("A")}.build(t)
	s.holds("a.html", ">holds<", "cases")
	s.lacks(`class="reading"`)
}

func TestLedgerOrder(t *testing.T) {
	s := module{
		"two/a.ipynb": claiming("Theorem 1"),
		"one/b.ipynb": claiming("Corollary 1", "Proposition 2b", "Proposition 2", "Assumption 1"),
		"one/a.ipynb": claiming("Assumption 2", "Proposition 10", "Aside", "Proposition 9"),
	}.build(t)
	var lines []struct{ ID, Page string }
	must(t, json.Unmarshal(s.files[ledgerData], &lines))
	var got []string
	for _, l := range lines {
		got = append(got, l.Page+"#"+l.ID)
	}
	want := []string{
		"one/b.html#assumption-1", "one/a.html#assumption-2",
		"one/b.html#proposition-2", "one/b.html#proposition-2b", "one/a.html#proposition-9", "one/a.html#proposition-10",
		"one/a.html#aside", "one/b.html#corollary-1", "two/a.html#theorem-1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the ledger lists %q, want %q", got, want)
	}
	s.holds(ledgerPage, ">One</h2>", "Assumption 1", "Proposition 9", "Proposition 10", ">Two</h2>", "Theorem 1")
}

func TestRepeatedClaimIsRefused(t *testing.T) {
	module{"b.ipynb": claiming("X"), "c.ipynb": claiming("New", "X")}.fails(t, "c.ipynb: cell 2: the claim x is also in notebooks/b.ipynb, cell 1")
}

func TestBadCardNamesItsCell(t *testing.T) {
	good := encoded(report("X", claim.Holds))
	changed := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	for _, c := range []struct {
		content any
		want    string
	}{
		{good, "cell 1 and cell 2 both show the claim x"},
		{changed(`"version":1`, `"version":99`), "cell 2: claim: the card has version 99"},
		{good[:40], "damaged"},
		{"", "damaged"},
		{object{"version": 1}, "damaged"},
		{changed(`"id":"x"`, `"id":"x y"`), "damaged"},
		{changed(`"findings"`, `"lost"`), "damaged"},
		{changed(`[{"verdict":"holds"`, `[{"verdict":"maybe"`), "damaged"},
	} {
		cell := func(content any) object { return code("a", display(object{claim.MediaType: content})) }
		_, pages := module{"a.ipynb": cellsOf(cell(good), cell(c.content))}.load(t)
		if got := fmt.Sprint(Check(pages[0])); !strings.Contains(got, "cell 2") || !strings.Contains(got, c.want) {
			t.Errorf("%v: got %s, want %s", c.content, got, c.want)
		}
	}
}

func TestTalliesCountEachPapersErrorsOnce(t *testing.T) {
	of := func(kind claim.Kind, title string, v claim.Verdict, sameErrorAs string) object {
		r := report(title, v)
		r.Version, r.Kind, r.SameErrorAs = 2, kind, sameErrorAs
		r.Findings[0].Evidence[0].Contradict = 4
		r.Remarks = []claim.Summary{{Reading: "<outside>", Evidence: []claim.Tally{{Agree: 8, Contradict: 1}}}}
		return showing(r)
	}
	s := module{
		"one/a.ipynb": cellsOf(text("See [[claim:e]] and [[claim:c]]."), code("a",
			of(claim.Theorem, "A", claim.Fails, ""), of(claim.Erratum, "C", claim.Fails, ""), of(claim.Ours, "D", claim.Fails, ""))),
		"one/b.ipynb": cellsOf(code("a", of(claim.Theorem, "B", claim.Fails, "a"), of(claim.Heuristic, "E", claim.Conditional, ""))),
		"two/c.ipynb": cellsOf(code("a", of(claim.Theorem, "F", claim.Holds, ""), showing(report("G", claim.Fails)))),
	}.build(t)
	for _, page := range []string{Index, ledgerPage} {
		s.holds(page, ">One<", "Stated formally", `<b>1</b> <span class="badge fails">`, "1 more fails by an error", "Argued in passing", `<b>1</b> <span class="badge conditional">`,
			"1 slip of the pen; 1 claim that repeats another’s error; 1 statement of our own",
			">Two<", `<b>1</b> <span class="badge holds">`, `<b>0</b> <span class="badge fails">`, "1 statement of our own")
	}
	s.holds("one/a.html", `>conditional</span> <span class="share">right in 3 of 7`, `class="badge erratum">erratum`)
	s.holds("one/b.html", `same error as <a href="a.html#a">A</a>`, "Remarks.", "right in 8 of 9", "&lt;outside&gt;")

	var lines []struct {
		ID, Kind, Verdict string
		Same              string `json:"same_error_as"`
	}
	must(t, json.Unmarshal(s.files[ledgerData], &lines))
	const want = "[{a theorem fails } {c erratum fails } {d ours fails } {b theorem fails a} {e heuristic conditional } {f theorem holds } {g ours fails }]"
	if got := fmt.Sprint(lines); got != want {
		t.Errorf("claims.json has %s, want %s", got, want)
	}

	// Two cards that name each other would both vanish from the tally.
	module{"a.ipynb": cellsOf(code("a", of(claim.Theorem, "A", claim.Fails, "b"), of(claim.Theorem, "B", claim.Fails, "a")))}.
		fails(t, "fails in its own right")
}
