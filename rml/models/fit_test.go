package models_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/external"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/models"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/table"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// A full tree is certain of every row, and wrong on about a quarter of these.
func TestFitCalibratesAndEstimates(t *testing.T) {
	clouds := synth.Gaussians{Radius: 1, Rows: 2000}
	train, test := fixture.Must(clouds.Sample(1)), fixture.Must(clouds.Sample(2))
	for uncalibrated, want := range map[bool]float64{false: 0, true: 0.23} {
		m := fixture.Must(models.Fit(t.Context(), train, models.Options{Learner: tree.Learner{}, Uncalibrated: uncalibrated}))
		gap := fixture.Must(rml.Score(t.Context(), m, test, rml.CalibrationError))
		accuracy := fixture.Must(rml.Score(t.Context(), m, test, rml.Accuracy))
		fixture.Near(t, "calibration error and accuracy", 0.04, []float64{gap, m.Estimate().Scores[0].Value}, want, accuracy)
	}
}

func TestIntervalsCoverTheScoreOnNewRows(t *testing.T) {
	const runs = 60
	for name, c := range map[string]struct {
		train, test rml.Generator
		learner     rml.Learner
		metrics     []rml.Metric
	}{
		"classes": {
			synth.Moons{Rows: 150}, synth.Moons{Rows: 3000}, linear.Logistic{}, []rml.Metric{rml.Accuracy, rml.BalancedAccuracy},
		},
		"number": {
			synth.Friedman{Rows: 150}, synth.Friedman{Rows: 3000}, linear.Ridge{}, []rml.Metric{rml.AbsoluteError, rml.R2},
		},
	} {
		test, covered := fixture.Must(c.test.Sample(runs)), make([]float64, 2)
		for seed := range uint64(runs) {
			o := models.Options{Learner: c.learner, Uncalibrated: true}
			m := fixture.Must(models.Fit(t.Context(), fixture.Must(c.train.Sample(seed)), o))
			for i, s := range m.Estimate().Scores {
				if truth := fixture.Must(rml.Score(t.Context(), m, test, c.metrics[i])); s.Low <= truth && truth <= s.High {
					covered[i] += 1.0 / runs
				}
			}
		}
		fixture.Near(t, name+": coverage", 0.08, covered, 0.95, 0.95)
	}
}

func TestCopiesOfRowsNeitherRaiseNorNarrowTheEstimate(t *testing.T) {
	d := fixture.Must(synth.Gaussians{Radius: 1e-9}.Sample(1))
	d = fixture.Must(d.Subset(slices.Repeat(d.IDs(), 4)))
	e := fixture.Must(models.Fit(t.Context(), d, models.Options{Learner: knn.Learner{K: 1}})).Estimate()
	if s := e.Scores[0]; s.Value > 0.65 || s.High-s.Low < 0.17 || !strings.Contains(e.String(), "not clearly better") {
		t.Errorf("got %v", e)
	}
}

func TestGrossErrorsDoNotHideThatAModelBeatsGuessing(t *testing.T) {
	d := fixture.Must(synth.Friedman{Rows: 200}.Sample(1))
	noisy, _, err := synth.Outliers{Rate: 0.05, Size: 100}.Corrupt(d, 1)
	o := models.Options{Learner: gbdt.Learner{Loss: loss.Huber{}, Rounds: 30}}
	e := fixture.Must(models.Fit(t.Context(), fixture.Must(noisy, err), o)).Estimate()
	if s := e.Scores[0]; s.High < s.Guess || e.LikeGuessing {
		t.Errorf("want a wide interval, and yet a clear gain; got %v", e)
	}
}

const harvest = "Ernte;Gewicht;Sorte\n13.01.2024;1.200,5;früh\n14.01.2024;1.100,5;früh\n15.01.2024;1.150,5;früh\n" +
	"16.01.2024;1.250,5;früh\n13.01.2024;2,5;spät\n14.01.2024;3,5;spät\n15.01.2024;1,5;spät\n16.01.2024;4,5;spät\n"

func TestStoredFit(t *testing.T) {
	const path = "testdata/harvest.v1"
	o := models.Options{Learner: compare.Tuner{Method: compare.Fixed("stump", tree.Learner{MaxDepth: 1})}}
	fresh, _, err := models.FitFile(t.Context(), write(t, []byte(harvest)), "Sorte", o)
	fixture.Stored(t, path, fixture.Must(fresh, err), new(models.Model))
	old := fixture.Must(models.Load(path)).(*models.Model)
	if e := old.Estimate(); e.Method != "stump" || e.Rows != 8 || e.Frame().Col("estimate").Float()[0] != 1 {
		t.Errorf("the estimate is %v", e)
	}
	predicted, _, err := models.PredictFile(t.Context(), old, write(t, []byte("Gewicht;Ernte;Sorte\n1.180;01.02.2024;?\n")))
	got := fixture.Must(fixture.Must(predicted, err).Text("rml_prediction"))
	if got[0] != "früh" || fmt.Sprint(predicted.Names()[3:]) != "[rml_prediction rml_p_früh rml_p_spät]" {
		t.Errorf("got %q, and the columns %q", got, predicted.Names())
	}
}

func TestFitRefuses(t *testing.T) {
	d := penguins("species")
	own := fixture.Must(models.Fit(t.Context(), d, models.Options{Learner: majority{}}))
	same := fixture.Must(rml.New(rml.Schema{}, mat.NewDense(6, 1, nil), make([]float64, 6)))
	together := fixture.Must(d.WithGroups(make([]int, d.Len())))
	_, _, lacking := models.PredictFile(t.Context(), own, write(t, []byte("island,year\nDream,2008\n")))
	fixture.Refusals{
		"code cannot be saved":                  models.Save(filepath.Join(t.TempDir(), "model"), own),
		"nothing to learn":                      fixture.Err(models.Fit(t.Context(), same, models.Options{})),
		"at least 2 independent":                fixture.Err(models.Fit(t.Context(), together, models.Options{Learner: majority{}})),
		`add "bill_length_mm", "bill_depth_mm"`: lacking,
	}.Check(t)
}

// The package does not link os/exec either, which TestNumericPackagesKnowNothingOfStaleness holds.
func TestAFileCannotNameAProgram(t *testing.T) {
	program := fixture.Must(codec.Marshal(codec.Format{Name: "external.Model", Version: 1}, external.Learner{}))
	wrapped := fixture.Must(codec.MarshalParts(codec.Format{Name: "models.Model", Version: 1}, struct{}{}, program))
	for _, content := range [][]byte{program, wrapped} {
		fixture.Refusals{"does not know": fixture.Err(models.Load(write(t, content)))}.Check(t)
	}
}

var header = regexp.MustCompile(`[a-z]+\.[A-Z][a-z]+ v1 ([0-9a-f]{8})\n`)

// reseal corrects the checksums of a stored value, and of those within it.
func reseal(data []byte) []byte {
	for _, at := range slices.Backward(header.FindAllSubmatchIndex(data, -1)) {
		end := len(data)
		if at[0] > 0 {
			end = at[0] + int(binary.LittleEndian.Uint64(data[at[0]-8:]))
		}
		copy(data[at[2]:], fmt.Sprintf("%08x", crc32.ChecksumIEEE(data[at[1]:end])))
	}
	return data
}

// A checksum catches accidents. Here each field in turn is lost or changed behind a right one.
func TestASoundlySealedButWrongFileNeverPanics(t *testing.T) {
	field := regexp.MustCompile(`"(\w+)":[[{"]*(.)`)
	for path, rows := range map[string]*rml.Dataset{
		"../blend/testdata/classes.v1": fixture.Must(synth.Moons{Rows: 3}.Sample(1)),
		"../blend/testdata/number.v1":  fixture.Must(synth.Friedman{Rows: 3}.Sample(1)),
		"testdata/harvest.v1": fixture.Must(fixture.Must(table.Decode(t.Context(), strings.NewReader(harvest),
			table.Options{})).Dataset("Sorte", table.Roles{})).All,
	} {
		sound := fixture.Must(os.ReadFile(path))
		if !bytes.Equal(reseal(slices.Clone(sound)), sound) {
			t.Fatalf("%s changes when it is resealed", path)
		}
		refused, seen := 0, map[string]bool{}
		for _, at := range field.FindAllSubmatchIndex(sound, -1) {
			part := bytes.Count(sound[:at[0]], []byte(" v1 "))
			key := fmt.Sprint(part, string(sound[at[2]:at[3]]))
			if seen[key] {
				continue
			}
			seen[key] = true
			for place, with := range map[int]byte{at[2]: '_', at[4]: '9'} {
				altered := slices.Clone(sound)
				altered[place] = with
				m, err := models.Load(write(t, reseal(altered)))
				var p *rml.Predictions
				if err == nil {
					p, err = m.Predict(t.Context(), rows)
				}
				if err != nil {
					refused++
				} else if err := p.Check(rows); err != nil {
					t.Errorf("%s, at byte %d: %v", path, place, err)
				}
			}
		}
		if refused == 0 {
			t.Errorf("%s: nothing was refused", path)
		}
	}
}

func ExampleFitFile() {
	ctx := context.Background()
	model, _, err := models.FitFile(ctx, "../../data/penguins.csv", "species", models.Options{})
	if err != nil {
		log.Fatal(err)
	}
	predicted, _, err := models.PredictFile(ctx, model, "../../data/penguins.csv")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predicted.Names()[8:], model.Estimate().Scores[0].Low > 0.95)
	// Output:
	// [rml_prediction rml_p_Adelie rml_p_Chinstrap rml_p_Gentoo] true
}
