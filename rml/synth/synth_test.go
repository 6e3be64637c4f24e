package synth_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

// meanIsZero checks that independent values have mean zero, to four standard errors.
func meanIsZero(t *testing.T, what string, values []float64) {
	t.Helper()
	mean, sd := stat.MeanStdDev(values, nil)
	fixture.Near(t, what, 4*sd/math.Sqrt(float64(len(values))), []float64{mean}, 0)
}

// If the truth is right, a label's departure from it has mean zero, is unrelated to
// the truth itself, and has the stated variance.
func TestLabelsFollowTheTruth(t *testing.T) {
	const n = 8000
	for name, g := range map[string]rml.Generator{
		"fixed curve":  synth.Curve{Rows: n, Noise: 0.5},
		"random curve": synth.Curve{Rows: n, Noise: 2, Random: true, F: math.Exp},
		"Friedman":     synth.Friedman{Rows: n, Noise: 1},
		"Gaussians":    synth.Gaussians{Rows: n, Classes: 3, Features: 4, Radius: 1},
		"moons":        synth.Moons{Rows: n},
		"symmetric":    synth.Noisy{Clean: synth.Gaussians{Rows: n, Classes: 4}, Noise: synth.Symmetric{Rate: 0.3}},
		"confused":     synth.Noisy{Clean: synth.Gaussians{Rows: n}, Noise: synth.ClassConditional{{From: "0", To: "1", Rate: 0.4}}},
		"instance":     synth.Noisy{Clean: synth.Gaussians{Rows: n, Classes: 3}, Noise: synth.InstanceDependent{Rate: 0.2}},
	} {
		d := must(g.Sample(1))
		encoded := func(seed uint64) []byte { return must(must(g.Sample(seed)).MarshalBinary()) }
		if !bytes.Equal(encoded(1), encoded(1)) || bytes.Equal(encoded(1), encoded(2)) {
			t.Errorf("%s: samples do not follow their seeds", name)
		}
		truth, task := must(g.Truth(d)), d.Schema().Task()
		var misses, products, excesses []float64
		for i := range n {
			mean, y := truth.Mean.At(i, 0), 0.0
			if k, v := batch.Target(task, d.Label(i)); k == 0 {
				y = v
			}
			variance := mean * (1 - mean)
			if task == rml.Regression {
				variance = truth.Variance[i]
			}
			misses, products, excesses = append(misses, y-mean), append(products, (y-mean)*mean), append(excesses, (y-mean)*(y-mean)-variance)
		}
		meanIsZero(t, name+": departure", misses)
		meanIsZero(t, name+": departure times truth", products)
		meanIsZero(t, name+": excess variance", excesses)
	}
}

func TestTwoGaussiansHaveALogisticTruth(t *testing.T) {
	at := must(rml.New(rml.Schema{}, mat.NewDense(3, 2, []float64{0, 5, 0.4, -1, -900, 0}), nil))
	got := mat.Col(nil, 0, must(synth.Gaussians{}.Truth(at)).Mean)
	fixture.Near(t, "P(class 0)", 1e-12, got, 0.5, 1/(1+math.Exp(-2*1.5*0.4)), 0)
}

func TestCorruptFlipsAtTheRate(t *testing.T) {
	d := must(rml.FromFrame(data.Credit(), "Status")) // with categories and missing values
	for _, rate := range []float64{0, 0.2, 1} {
		for name, noise := range map[string]synth.Noise{
			"symmetric": synth.Symmetric{Rate: rate},
			"confused":  synth.ClassConditional{{"good", "bad", rate}, {"bad", "good", rate}},
			"instance":  synth.InstanceDependent{Rate: rate},
		} {
			noisy, flipped, err := synth.Corrupt(d, noise, 1)
			if err != nil {
				t.Fatal(err)
			}
			excess := make([]float64, d.Len())
			for i := range excess {
				if excess[i] = -rate; flipped[i] {
					excess[i]++
				}
				if flipped[i] == (noisy.Label(i) == d.Label(i)) {
					t.Fatalf("%s: row %d is marked wrongly", name, i)
				}
			}
			meanIsZero(t, fmt.Sprint(name, " at ", rate), excess)
		}
	}
}

func TestInstanceDependentNoiseHitsTheBorder(t *testing.T) {
	d := must(synth.Gaussians{Rows: 1000}.Sample(1))
	transition := must(synth.InstanceDependent{Rate: 0.1}.For(d))
	border, heart := make([]float64, 2), make([]float64, 2)
	transition(border, []float64{0, 0}, 0)
	transition(heart, []float64{1.5, 0}, 0)
	if border[1] < 5*heart[1] {
		t.Errorf("the chance of a flip is %.3f on the border and %.3f at the centre", border[1], heart[1])
	}
}

func TestBadInput(t *testing.T) {
	moons := must(synth.Moons{}.Sample(1))
	corrupt := func(d *rml.Dataset, n synth.Noise) error {
		_, _, err := synth.Corrupt(d, n, 1)
		return err
	}
	fixture.Refusals{
		"Rows is -1":        fixture.Err(synth.Curve{Rows: -1}.Sample(1)),
		"Noise is -1":       fixture.Err(synth.Friedman{Noise: -1}.Sample(1)),
		"Spread is NaN":     fixture.Err(synth.Moons{Spread: math.NaN()}.Sample(1)),
		"Classes:1":         fixture.Err(synth.Gaussians{Classes: 1}.Sample(1)),
		"+Inf is beyond":    fixture.Err(synth.Curve{F: func(float64) float64 { return math.Inf(1) }}.Sample(1)),
		"no generator":      fixture.Err(synth.Noisy{}.Sample(1)),
		"noise is nil":      corrupt(moons, nil),
		"needs classes":     corrupt(must(synth.Curve{}.Sample(1)), synth.Symmetric{}),
		"noise is 20":       corrupt(moons, synth.Symmetric{Rate: 20}),
		"name two of":       corrupt(moons, synth.ClassConditional{{"0", "cat", 0.1}}),
		"sum to 1.2":        corrupt(moons, synth.ClassConditional{{"0", "1", 0.6}, {"0", "1", 0.6}}),
		"the chances [0 0]": corrupt(moons, synth.Transition(func(_, _ []float64, _ int) {})),
		"two classes":       corrupt(must(moons.Subset([]int{0})), synth.InstanceDependent{Rate: 0.1}),
	}.Check(t)
}

func ExampleCorrupt() {
	wine, _ := rml.FromFrame(data.Wine(), "label")
	noisy, flipped, _ := synth.Corrupt(wine, synth.ClassConditional{{From: "class_0", To: "class_2", Rate: 1}}, 1)
	fmt.Println(wine.LabelSeries().Elem(0), "became", noisy.LabelSeries().Elem(0), flipped[0])
	// Output: class_0 became class_2 true
}
