package jupyter

import (
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

var (
	probed      = flag.String("notebook", "start-here", "ask for help all over this `chapter`")
	probedCells = flag.Int("cells", 1, "how many code cells to ask about, after the first")
)

// at asks about the place in a cell that ‸ marks.
func (s sitting) at(kind, cell string) reply {
	s.Helper()
	before, after, _ := strings.Cut(cell, "‸")
	return s.ask(kind, before+after, utf8.RuneCountInString(before))
}

// warm waits for gopls, since the kernel gives up on one that a busy machine holds back.
func (s sitting) warm(cell string) {
	s.Helper()
	for start := time.Now(); len(s.at("complete", cell).Matches) == 0; {
		if time.Since(start) > patience {
			s.Fatalf("nothing completes %q", cell)
		}
	}
}

var testFunction = regexp.MustCompile(`^(Test|Benchmark|Fuzz|Example)[A-Z_]`)

// checkList fails the test if a list has a name twice, or a test function.
func (s sitting) checkList(cell string, r reply) {
	s.Helper()
	distinct := slices.Compact(slices.Sorted(slices.Values(r.Matches)))
	if r.Status != "ok" || len(distinct) < len(r.Matches) || slices.ContainsFunc(distinct, testFunction.MatchString) {
		s.Errorf("Tab in %q gives %+v", cell, r)
	}
}

func TestHelpWhileTyping(t *testing.T) {
	s := newSitting(t, tools.Interactive)
	s.warm("data.Penguins().‸")
	s.run("var df = data.Penguins()\n\nfunc scale(x, by float64) float64 { return x * by }")
	for _, c := range []struct{ cell, want string }{
		{"df.‸", "Nrow"},
		{"%%\ndf.‸\nfor range 3 {\n}", "Nrow"},
		{"var rows = df.‸", "Nrow"},
		{"%%\nif true {\n\tfmt.Println(\"🙂γ\", df.nr‸", "Nrow"},
		{"%%\nfor _, name := range df.‸", "Names"},
		{"%%\nnb.Show(df.Col(\"year\").‸)", "Float"},
		{"%%\ndf.Fi‸lter()", "Filter"},
		{"var df = strings.NewReader(\"\")\n%%\ndf.‸", "ReadByte"},
		{"%%\nnb.‸", "Show"},
		{"%%\nrml.‸", "FromFrame"},
		{"%%\nvar l rml.‸", "Learner"},
		{"%%\ntree.Learner{Max‸", "MaxDepth"},
		{"%%\nrand.‸", "Shuffle"},
		{"import \"math/rand/v2\"\n%%\nrand.New(nil).‸", "IntN"},
		{"%%\nsca‸", "scale"},
	} {
		r := s.at("complete", c.cell)
		s.checkList(c.cell, r)
		before, _, _ := strings.Cut(c.cell, "‸")
		start := utf8.RuneCountInString(regexp.MustCompile(`\w*$`).ReplaceAllString(before, ""))
		if !slices.Contains(r.Matches, c.want) || r.CursorStart != start {
			t.Errorf("Tab in %q gives %+v, want %s from %d", c.cell, r, c.want, start)
		}
	}
	for cell, want := range map[string]string{
		"scale(‸":                            "func scale(x float64, by float64)",
		"%%\nscale(math.Sqrt(2), ‸":          "func scale(",
		"%%\nscale(1‸, 2)":                   "func scale(",
		"%%\nnb.Must(rml.FromFrame(df, \"s‸": "func rml.FromFrame(",
		"%%\nfor {\n\tdf.Col(‸\n}":           "DataFrame) Col(",
		"%%\nd‸f.Nrow()":                     "var df dataframe.DataFrame",
		"%%\na‸, b := 1, 2":                  "var a int",
	} {
		if r := s.at("inspect", cell); !strings.Contains(r.Data["text/markdown"], want) {
			t.Errorf("Shift+Tab in %q gives %+v, want %s", cell, r, want)
		}
	}
	for _, cell := range []string{"‸", "\n\n‸", "%%\n‸", "nothing.Here(‸", "% ‸", "!\t‸", ")]}‸", "`‸", "/*‸", "%%\nvar p []*‸", "\"‸"} {
		s.checkList(cell, s.at("complete", cell))
		s.checkHelp(cell, s.at("inspect", cell))
	}
	s.run("%%\nfmt.Println(scale(float64(df.Nrow()), 2))")
}

// checkHelp fails the test unless the help is nothing, a declaration, or the manual of % commands.
func (s sitting) checkHelp(cell string, r reply) {
	s.Helper()
	sound := strings.HasPrefix(r.Data["text/markdown"], "```go") || strings.Contains(r.Data["text/plain"], "GoNB Help")
	if r.Status != "ok" || r.Found != sound {
		s.Errorf("Shift+Tab in %q gives %+v", cell, r)
	}
}

// Each place is tried in the whole cell, and with the rest of the cell yet to be typed.
func TestHelpAtEveryPosition(t *testing.T) {
	s := newSitting(t, tools.Interactive)
	chapter, _, err := notebook.ReadFile(filepath.Join(s.kit.Root, "notebooks", *probed+".ipynb"))
	s.must(err)
	cells := slices.DeleteFunc(chapter.Cells, func(c *notebook.Cell) bool { return !c.Runs() })
	s.run(cells[0].Source) // Its imports.
	s.warm("nb.‸")
	for _, c := range cells[1:min(1+*probedCells, len(cells))] {
		var helped, completed int
		for i := range c.Source + " " {
			for _, cell := range []string{c.Source[:i] + "‸" + c.Source[i:], c.Source[:i] + "‸"} {
				help, list := s.at("inspect", cell), s.at("complete", cell)
				s.checkHelp(cell, help)
				s.checkList(cell, list)
				helped += len(help.Data)
				completed += min(1, len(list.Matches))
			}
		}
		t.Logf("of %d places, %d have help and %d have completions", 2*(len(c.Source)+1), helped, completed)
		if helped == 0 || completed == 0 {
			t.Errorf("there is no help, or nothing completes, in %q", c.Source)
		}
		s.run(c.Source)
	}
}
