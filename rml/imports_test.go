package rml_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/rml-notebooks/robustml/"

// layers lists the library's packages from the bottom. Each may use only those on
// the lines above its own.
var layers = [][]string{
	{"rml", "data", "rml/claim"},
	{"rml/loss", "rml/weight", "rml/table", "rml/shard"},
	{
		"rml/linear", "rml/knn", "rml/tree", "rml/forest", "rml/svm", "rml/boost", "rml/boost/gbdt", "rml/boost/moda",
		"rml/train", "rml/synth", "rml/biasvar", "rml/external", "rml/nb", "rml/table/xlsx", "rml/table/parquet",
	},
	{"rml/blend"},
	{"rml/compare", "rml/audit", "rml/models"},
	{"rml/viz", "rml/catalogue"},
	{command},
}

const command = "rml/cmd/rml"

// owners gives the one package of the library that may link each heavy dependency.
// The command also links the readers of files.
var owners = map[string]string{
	"gonum.org/v1/plot":          "rml/viz",
	"github.com/janpfeifer/gonb": "rml/nb",
	"github.com/xuri/excelize":   "rml/table/xlsx",
	"github.com/parquet-go":      "rml/table/parquet",
	module + "kernel-setup":      "",
	module + "notebooks":         "",
}

// Only what stores results may link the code that decides whether they are stale.
func TestNumericPackagesKnowNothingOfStaleness(t *testing.T) {
	numeric := []string{".", "./loss", "./weight", "./linear", "./knn", "./tree", "./forest", "./svm", "./boost/...",
		"./train", "./synth", "./biasvar", "./audit", "./table", "./models"}
	out := must(exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, numeric...)...).Output())
	for _, machinery := range []string{module + "internal/inputs", module + "internal/cache", "go/types", "os/exec"} {
		if slices.Contains(strings.Fields(string(out)), machinery) {
			t.Errorf("a numeric package links %s", machinery)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	layer := func(path string) int {
		return slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, strings.TrimPrefix(path, module)) })
	}
	out := must(exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...", "../data").Output())
	seen := 0
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg, deps := fields[0], fields[1:]
		if strings.Contains(pkg, "/internal/") {
			continue
		}
		if seen++; layer(pkg) < 0 {
			t.Errorf("%s is in no layer; add it to one", pkg)
			continue
		}
		for _, dep := range deps {
			if layer(dep) >= layer(pkg) {
				t.Errorf("%s uses %s, which is not below it", pkg, dep)
			}
			for heavy, owner := range owners {
				if strings.HasPrefix(dep, heavy) && pkg != module+owner && (pkg != module+command || !strings.HasPrefix(owner, "rml/table/")) {
					t.Errorf("%s links %s", pkg, dep)
				}
			}
		}
	}
	if want := len(slices.Concat(layers...)); seen != want {
		t.Errorf("checked %d packages, want %d", seen, want)
	}
}
