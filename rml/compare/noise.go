package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/synth"
)

// A Noise is a kind of damage to the rows that methods learn from, at some rates.
type Noise struct {
	Name  string
	Rates []float64
	// Apply returns d with the damage done. It is never given a test row.
	Apply func(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error)
	// Chances, which is optional, returns the label noise that Apply draws from, for an [Oracle]
	// to be told. Without it, an oracle is told the shares of the labels that Apply changed.
	Chances func(s rml.Schema, rate float64) synth.Noise
}

// Symmetric gives each label, with these chances, any other class.
func Symmetric(rates ...float64) Noise {
	return labelNoise("symmetric noise", rates, func(_ rml.Schema, rate float64) synth.Noise {
		return synth.Symmetric{Rate: rate}
	})
}

// PairFlip is [synth.PairFlip] at these rates.
func PairFlip(rates ...float64) Noise {
	return labelNoise("pair-flip noise", rates, func(_ rml.Schema, rate float64) synth.Noise {
		return synth.PairFlip{Rate: rate}
	})
}

// Asymmetric gives each label, with these chances, the next class. Unlike in [PairFlip], the
// last class stays right, so with two the errors all go one way.
func Asymmetric(rates ...float64) Noise {
	return labelNoise("asymmetric noise", rates, func(s rml.Schema, rate float64) synth.Noise {
		var confusions synth.ClassConditional
		for k := 1; k < len(s.Classes); k++ {
			confusions = append(confusions, synth.Confusion{From: s.Classes[k-1], To: s.Classes[k], Rate: rate})
		}
		return confusions
	})
}

// InstanceDependent is [synth.InstanceDependent] at these rates.
func InstanceDependent(rates ...float64) Noise {
	return labelNoise("instance-dependent noise", rates, func(_ rml.Schema, rate float64) synth.Noise {
		return synth.InstanceDependent{Rate: rate}
	})
}

func labelNoise(name string, rates []float64, chances func(s rml.Schema, rate float64) synth.Noise) Noise {
	apply := func(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error) {
		return corrupt(d, chances(d.Schema(), rate), seed)
	}
	return Noise{Name: name, Rates: rates, Apply: apply, Chances: chances}
}

func corrupt(d *rml.Dataset, n synth.Noise, seed uint64) (*rml.Dataset, error) {
	if d.Schema().Task() != rml.Classification {
		return nil, fmt.Errorf("the label %q is a number, so it has no class to change; use compare.Outliers",
			d.Schema().Label)
	}
	d, _, err := synth.Corrupt(d, n, seed)
	return d, err
}

// Outliers is [synth.Outliers] at these rates, for regression.
func Outliers(rates ...float64) Noise {
	apply := func(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error) {
		d, _, err := synth.Outliers{Rate: rate}.Corrupt(d, seed)
		return d, err
	}
	return Noise{Name: "outliers", Rates: rates, Apply: apply}
}

// Imbalance drops these shares of the rows of each of the rarer half of the
// classes, but leaves two. The test rows keep the table's own proportions. Make
// [BalancedAccuracy] the first metric, or tuning will reward ignoring those classes.
func Imbalance(rates ...float64) Noise { return Noise{Name: "imbalance", Rates: rates, Apply: thin} }

func thin(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error) {
	if d.Schema().Task() != rml.Classification {
		return nil, fmt.Errorf("the label %q is a number, so it has no class to thin; use compare.Outliers", d.Schema().Label)
	}
	if !(rate >= 0 && rate < 1) {
		return nil, fmt.Errorf("cannot drop a share of %g; use 0 or more and less than 1, such as 0.9 to keep a tenth", rate)
	}
	classes := make([][]int, d.Schema().Outputs())
	for _, i := range random.New(seed, "imbalance", 0).Perm(d.Len()) {
		classes[int(d.Label(i))] = append(classes[int(d.Label(i))], i)
	}
	slices.SortStableFunc(classes, func(a, b []int) int { return cmp.Compare(len(a), len(b)) })
	for k, rows := range classes[:len(classes)/2] {
		classes[k] = rows[:min(len(rows), max(2, int(math.Round((1-rate)*float64(len(rows))))))]
	}
	return d.Subset(slices.Sorted(slices.Values(slices.Concat(classes...))))
}
