package table_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/rml/table"
)

// runPage builds the program on a page of the manual, and runs it in a folder that has
// the penguins and the page's own rows.
func runPage(t *testing.T, name string) (folder, printed string) {
	t.Helper()
	page := string(must(os.ReadFile("../../docs/" + name)))
	block := func(language string) []byte {
		_, rest, _ := strings.Cut(page, "```"+language+"\n")
		code, _, _ := strings.Cut(rest, "```")
		return []byte(code)
	}
	folder = t.TempDir()
	must(0, os.Mkdir(filepath.Join(folder, "data"), 0o700))
	for file, content := range map[string][]byte{
		"main.go": block("go"), "new.csv": block("csv"), "data/penguins.csv": must(os.ReadFile("../../data/penguins.csv")),
	} {
		must(0, os.WriteFile(filepath.Join(folder, file), content, 0o600))
	}
	program := filepath.Join(folder, "example.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, filepath.Join(folder, "main.go"))
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run := exec.CommandContext(t.Context(), program)
	run.Dir = folder
	out, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return folder, string(out)
}

func TestThePageOnTables(t *testing.T) {
	_, printed := runPage(t, "tables.md")
	for _, want := range []string{`333 rows, 6 features, label "sex"`, "the row (and 10 more) has no label"} {
		if !strings.Contains(printed, want) {
			t.Errorf("it does not print %q:\n%s", want, printed)
		}
	}
}

func TestThePageOnPredicting(t *testing.T) {
	folder, printed := runPage(t, "predicting.md")
	if printed != "" {
		t.Errorf("it prints %s", printed)
	}
	written := must(table.Read(t.Context(), filepath.Join(folder, "predicted.csv"), table.Options{}))
	for name, want := range map[string][]string{
		"tag":            {"007", "008", "009"},
		"body_mass_g":    {"3600", "5600", "N/A"},
		"rml_prediction": {"Adelie", "Gentoo", "Chinstrap"},
	} {
		if got := must(written.Text(name)); !slices.Equal(got, want) {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if p := must(written.Numbers("rml_p_Adelie")).At(0, 0); p <= 0.5 || p > 1 {
		t.Errorf("the Adelie has the probability %v", p)
	}
}
