package site

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/rml/claim"
)

// shown is a code cell that has shown a card with the given content.
func shown(content any) object {
	return object{"cell_type": "code", "source": "show()", "outputs": []object{
		{"output_type": "display_data", "data": object{claim.MediaType: content, "text/markdown": "unused"}},
	}}
}

func encoded(r claim.Report) string {
	data, err := json.Marshal(r)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// report has one finding, and an ID made from its title.
func report(title string, v claim.Verdict) claim.Report {
	return claim.Report{
		Version: 1, ID: strings.ToLower(strings.ReplaceAll(title, " ", "-")), Title: title, Statement: "It is so.", Verdict: v,
		Findings: []claim.Summary{{Verdict: v, Evidence: []claim.Tally{{Source: "cases", Agree: 3}}}},
	}
}

// page has a title, and then a cell for each claim, all of which hold.
func (f folder) page(name string, titles ...string) *Sheet {
	cells := []object{prose("# " + name)}
	for _, title := range titles {
		cells = append(cells, shown(encoded(report(title, claim.Holds))))
	}
	p, err := pageOf(f.T, book.Chapter{Name: name}, cells...)
	must(f.T, err)
	return p
}

func (f folder) put(prune bool, pages ...*Sheet) error {
	return Publish(f.Context(), f.dir, pages, prune)
}

// lists checks all that claims.json lists, each as PAGE#ID.
func (f folder) lists(want ...string) {
	f.Helper()
	var lines []struct{ ID, Sheet string }
	must(f.T, json.Unmarshal([]byte(f.read(ledgerData)), &lines))
	var got []string
	for _, l := range lines {
		got = append(got, l.Sheet+"#"+l.ID)
	}
	if !slices.Equal(got, want) {
		f.Errorf("the ledger lists %q, want %q", got, want)
	}
}

func TestCardAndLedgerShowTheReport(t *testing.T) {
	const raw, text = `<i>$x$ *y*</main>`, `&lt;i&gt;$x$ *y*&lt;/main&gt;`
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
	p, err := pageOf(t, book.Chapter{Name: "my part/a #1"}, prose("## mine"), shown(encoded(r)),
		shown(encoded(report("B", claim.Fails))), shown(encoded(report("C", claim.Fails))))
	must(t, err)
	f := folder{t, t.TempDir()}
	must(t, f.put(true, p))

	const file = "my part/a #1.html"
	f.holds(file, `href="../claims.html"`, `<h2 id="mine-2">`, `class="card" id="mine"`, ">title"+text, ">conditional<", "statement"+text,
		">conditional<", "first"+text, "Holds if small"+text, "source"+text, ">11<", ">12<", ">13<", "example"+text, "more",
		"agree&nbsp;9,", "control"+text, ">fails<", "second", `class="repairs"`, ">holds<", "mended", `id="b"`)
	f.holds(ledgerPage, `<b>0</b> <span class="badge holds">`, `<b>1</b> <span class="badge conditional">`, `<b>2</b> <span class="badge fails">`,
		"<h2>My part</h2>", `href="my%20part/a%20%231.html#mine">title`+text, "statement"+text, ">conditional<",
		">conditional<", "first"+text, "small"+text, ">fails<", "second", "repair", `#b"`)
	f.holds(Index, `href="claims.html"`, "3 claims")
	if both := f.read(file) + f.read(ledgerPage); strings.Contains(both, "<i>") || strings.Contains(both, "unused") {
		t.Error("a card's text became markup, or its Markdown was shown too")
	}

	var lines []object
	must(t, json.Unmarshal([]byte(f.read(ledgerData)), &lines))
	for key, want := range map[string]string{
		"id": "mine", "statement": r.Statement, "verdict": "conditional", "evidence": r.Evidence(), "page": file,
	} {
		if got := lines[0][key]; got != want {
			t.Errorf("%s is %v, want %s", key, got, want)
		}
	}
}

func TestLedgerOrder(t *testing.T) {
	f := folder{t, t.TempDir()}
	must(t, f.put(true,
		f.page("two/a", "Theorem 1"),
		f.page("one/b", "Corollary 1", "Proposition 2b", "Proposition 2", "Assumption 1"),
		f.page("one/a", "Assumption 2", "Proposition 10", "Aside", "Proposition 9")))
	f.lists("one/b.html#assumption-1", "one/a.html#assumption-2",
		"one/b.html#proposition-2", "one/b.html#proposition-2b", "one/a.html#proposition-9", "one/a.html#proposition-10",
		"one/a.html#aside", "one/b.html#corollary-1", "two/a.html#theorem-1")
	f.holds(ledgerPage, "<h2>One</h2>", "Assumption 1", "Proposition 9", "Proposition 10", "<h2>Two</h2>", "Theorem 1")
}

func TestLedgerFollowsThePages(t *testing.T) {
	f := folder{t, t.TempDir()}
	must(t, f.put(true, f.page("a", "A"), f.page("b", "B"), f.page("c", "C"), f.page("d", "D")))
	whole := f.read(ledgerPage) + f.read(ledgerData)
	must(t, f.put(false, f.page("b", "B")))
	if f.read(ledgerPage)+f.read(ledgerData) != whole {
		t.Error("publishing one page again changed the ledger")
	}

	f.write("c.html", "edited")
	must(t, os.Remove(filepath.Join(f.dir, "d.html")))
	must(t, f.put(false, f.page("a", "New")))
	f.lists("a.html#new", "b.html#b", "c.html#c")

	must(t, f.put(true, f.page("renamed", "B")))
	f.lists("renamed.html#b")

	must(t, f.put(false, f.page("renamed")))
	if got := f.read(ledgerData); got != "[]\n" || strings.Contains(f.read(Index)+f.read("renamed.html"), ledgerPage) {
		t.Errorf("with no claims the ledger is linked, or holds %q", got)
	}
	f.holds(ledgerPage, "No page of this site shows a claim.")
}

func TestRepeatedClaimIsRefused(t *testing.T) {
	f := folder{t, t.TempDir()}
	refused := func(err error, want string) {
		t.Helper()
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	must(t, f.put(true, f.page("c", "Old")))
	refused(f.put(true, f.page("b", "X"), f.page("c", "New", "X"), f.page("d", "Y")),
		"c.ipynb, cell 3: the claim x is also in b.ipynb, cell 2")
	f.lists("b.html#x", "c.html#old", "d.html#y")

	err := f.put(false, f.page("a", "Y"))
	refused(err, "a.ipynb, cell 2: the claim y is also in d.ipynb, cell 2")
	refused(err, "render the whole book")
	if f.read("a.html") != "" {
		t.Error("the refused page was published")
	}
	must(t, f.put(false, f.page("a", "Y"), f.page("d")))
	f.lists("a.html#y", "b.html#x", "c.html#old")
}

func TestBadCardNamesItsCell(t *testing.T) {
	good := encoded(report("X", claim.Holds))
	changed := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	for _, c := range []struct {
		content any
		want    string
	}{
		{good, "cell 1 and cell 2 both show the claim x"},
		{changed(`"version":1`, `"version":2`), "cell 2: claim: the card has version 2"},
		{good[:40], "damaged"},
		{"", "damaged"},
		{object{"version": 1}, "damaged"},
		{changed(`"id":"x"`, `"id":"x y"`), "damaged"},
		{changed(`"findings"`, `"lost"`), "damaged"},
		{changed(`[{"verdict":"holds"`, `[{"verdict":"maybe"`), "damaged"},
	} {
		_, err := pageOf(t, book.Chapter{}, shown(good), shown(c.content))
		if got := fmt.Sprint(err); !strings.Contains(got, "cell 2") || !strings.Contains(got, c.want) {
			t.Errorf("%v: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestUsersLedgerFilesAreKept(t *testing.T) {
	for _, name := range []string{ledgerPage, ledgerData} {
		f := folder{t, t.TempDir()}
		f.write(name, "mine")
		if CanPublish(f.dir, nil) == nil || f.publish(true, "a") == nil || f.read(name) != "mine" {
			t.Errorf("the user's %s was not protected", name)
		}
	}
}

func TestRecordVersion2(t *testing.T) {
	f := folder{t, t.TempDir()}
	fixture := folder{t, "testdata"}.read("record-v2.json")
	f.write(book.SiteRecord, fixture)
	f.write("a.html", "old")
	must(t, f.put(false, f.page("b", "B")))
	f.lists("a.html#lemma-1", "b.html#b")
	f.holds(ledgerPage, "Lemma 1", "It is so.", ">conditional<", "Strictly", "Holds if it is small")
	if err := f.put(false, f.page("b", "Lemma 1")); !strings.Contains(fmt.Sprint(err), "a.ipynb, cell 7") {
		t.Errorf("got %v, want the recorded cell", err)
	}
}
