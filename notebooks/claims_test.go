package notebooks_test

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml/claim"
)

var site = flag.String("site", ".", "the folder of executed notebooks; by default, their stored outputs are read")

// verdicts pins each card: its verdict, that of each reading, and after a semicolon that
// of each repair. In Sections 3 and 4 of Wu et al., a pair of readings is usually the
// minimum and the crossing.
var verdicts = map[string]string{
	"wu-assumption-1":   "fails: fails; conditional conditional",
	"wu-assumption-2":   "fails: fails fails; conditional",
	"wu-assumption-3":   "fails: fails fails; holds holds",
	"wu-assumption-4":   "fails: fails fails; holds",
	"wu-proposition-1":  "conditional: holds fails",
	"wu-proposition-2":  "conditional: holds fails",
	"wu-proposition-3":  "conditional: fails conditional; conditional",
	"wu-proposition-4":  "holds: holds holds",
	"wu-proposition-5":  "conditional: conditional holds",
	"wu-proposition-6":  "fails: fails fails; conditional conditional",
	"wu-proposition-7":  "fails: fails fails; conditional conditional",
	"wu-proposition-8":  "fails: fails fails; conditional conditional",
	"wu-proposition-9":  "conditional: holds fails; holds",
	"wu-proposition-10": "conditional: fails holds; holds",
	"wu-proposition-11": "conditional: fails holds; holds",
	"wu-proposition-12": "conditional: fails conditional; conditional",
	"wu-corollary-1":    "conditional: conditional holds fails fails",
	"wu-corollary-2":    "fails: fails fails; conditional conditional",
	"wu-corollary-3":    "conditional: conditional conditional",
	"wu-corollary-4":    "conditional: conditional conditional",

	"wu-adaboost-overfits":        "holds: holds holds",
	"wu-adaboost-rounds":          "fails: fails fails fails fails; holds",
	"wu-adaboost-weak-model":      "fails: fails",
	"wu-adversarial-complexity":   "conditional: holds fails fails fails",
	"wu-adversarial-spare-easy":   "conditional: holds fails",
	"wu-adversarial-spare-hard":   "holds: holds holds",
	"wu-bootstrapping-complexity": "fails: fails fails",
	"wu-bootstrapping-sign":       "conditional: holds fails",
	"wu-capped-boosting":          "fails: fails",
	"wu-corollary-5":              "fails: fails fails; holds",
	"wu-focal-complexity":         "conditional: holds fails fails",
	"wu-focal-weight-for-error":   "conditional: holds fails",
	"wu-loss-for-bias":            "fails: fails",
	"wu-negative-gamma":           "holds: holds",
	"wu-norm-for-variance":        "conditional: holds fails",
	"wu-proposition-13":           "conditional: fails fails holds",
	"wu-self-paced-complexity":    "fails: fails fails fails; conditional conditional",
	"wu-soft-margin":              "conditional: holds fails",
	"wu-soft-margin-weights":      "fails: fails fails",
	"wu-svm-lambda":               "conditional: conditional holds holds",
	"wu-svm-loss-for-bias":        "fails: fails; holds",
	"wu-svm-norm-for-variance":    "fails: fails; holds",
	"wu-svm-nu":                   "conditional: holds fails",
	"wu-unified-complexity":       "fails: fails fails",
	"wu-unified-limits":           "holds: holds holds",
	"wu-variance-and-width":       "holds: holds",

	"mnw-long-servedio":       "holds: holds",
	"mnw-dual-form":           "conditional: fails conditional",
	"mnw-surrogate-lemma":     "holds: holds",
	"mnw-asymmetric-theorem":  "holds: holds",
	"mnw-step-decrease":       "holds: holds",
	"mnw-boosting-theorem":    "conditional: conditional; holds",
	"mnw-five-architectures":  "holds: holds",
	"mnw-boosting-rates":      "conditional: holds holds holds fails holds",
	"mnw-bayes-optimal-lemma": "conditional: holds conditional",
	"mnw-fair-coin-lemma":     "holds: holds",
	"mnw-parameterization":    "holds: holds",
	"mnw-trees-resist-noise":  "fails: fails",
}

func TestVerdicts(t *testing.T) {
	list := func(summaries []claim.Summary) (s string) {
		for _, f := range summaries {
			s += " " + string(f.Verdict)
		}
		return s
	}
	got := map[string]string{}
	for _, r := range cards(t) {
		got[r.ID] += strings.TrimSuffix(string(r.Verdict)+":"+list(r.Findings)+";"+list(r.Repairs), ";")
	}
	if diff := cmp.Diff(verdicts, got); diff != "" {
		t.Errorf("verdicts differ (-pinned +computed):\n%s", diff)
	}
}

// A check that could only ever pass, or only ever fail, would prove nothing.
func TestEveryCheckHasGoneBothWays(t *testing.T) {
	for _, r := range cards(t) {
		for _, f := range slices.Concat(r.Findings, r.Repairs) {
			if total := f.Total(); total.Agree == 0 || total.Contradict == 0 && f.Control == "" {
				t.Errorf("%s, %q: %d cases agree and %d contradict; add a control, or a case built to agree", r.ID, f.Reading, total.Agree, total.Contradict)
			}
		}
	}
}

// cards returns the card of every cell of the book.
func cards(t *testing.T) (reports []claim.Report) {
	t.Helper()
	err := filepath.WalkDir(*site, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".ipynb_checkpoints" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".ipynb" {
			return err
		}
		found, err := cardsIn(path)
		reports = append(reports, found...)
		return err
	})
	if err != nil || len(reports) == 0 {
		t.Fatalf("found %d cards in %s: %v", len(reports), *site, err)
	}
	return reports
}

func cardsIn(path string) (reports []claim.Report, err error) {
	var notebook struct {
		Cells []struct {
			Outputs []struct{ Data map[string]json.RawMessage }
		}
	}
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &notebook)
	}
	for _, cell := range notebook.Cells {
		for _, output := range cell.Outputs {
			var lines []string
			if json.Unmarshal(output.Data[claim.MediaType], &lines) != nil {
				continue // not a card
			}
			r, err := claim.ParseReport([]byte(strings.Join(lines, "")))
			if err != nil {
				return nil, err
			}
			reports = append(reports, r)
		}
	}
	return reports, err
}
