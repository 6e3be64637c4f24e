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
}

// Symmetric gives each label, with these chances, any other class.
func Symmetric(rates ...float64) Noise {
	return Noise{"symmetric noise", rates, func(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error) {
		return corrupt(d, synth.Symmetric{Rate: rate}, seed)
	}}
}

// Asymmetric gives each label, with these chances, the next class. The last class
// stays right, so with two the errors all go one way.
func Asymmetric(rates ...float64) Noise {
	return Noise{"asymmetric noise", rates, func(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error) {
		var confusions synth.ClassConditional
		classes := d.Schema().Classes
		for k := 1; k < len(classes); k++ {
			confusions = append(confusions, synth.Confusion{From: classes[k-1], To: classes[k], Rate: rate})
		}
		return corrupt(d, confusions, seed)
	}}
}

// InstanceDependent is [synth.InstanceDependent] at these rates.
func InstanceDependent(rates ...float64) Noise {
	return Noise{"instance-dependent noise", rates, func(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error) {
		return corrupt(d, synth.InstanceDependent{Rate: rate}, seed)
	}}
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
	return Noise{"outliers", rates, func(d *rml.Dataset, rate float64, seed uint64) (*rml.Dataset, error) {
		d, _, err := synth.Outliers{Rate: rate}.Corrupt(d, seed)
		return d, err
	}}
}

// Imbalance drops these shares of the rows of each of the rarer half of the
// classes, but leaves two. The test rows keep the table's own proportions. Make
// [BalancedAccuracy] the first metric, or tuning will reward ignoring those classes.
func Imbalance(rates ...float64) Noise { return Noise{"imbalance", rates, thin} }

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
