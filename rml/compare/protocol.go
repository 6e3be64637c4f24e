package compare

import (
	"cmp"
	"fmt"
	"log"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/leakage"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// A Protocol says where a table's test rows come from.
type Protocol string

// The protocols.
const (
	RandomSplits Protocol = ""     // each split draws them afresh
	TimeOrder    Protocol = "time" // the data has [rml.Dataset.Times], and each split tests on one period
	FixedTest    Protocol = "test" // they are the [Table]'s Test
)

func (t Table) protocol() Protocol {
	switch {
	case t.Test != nil:
		return FixedTest
	case t.Data.Times() != nil:
		return TimeOrder
	}
	return RandomSplits
}

// setAside divides a trial's table into the rows to learn from and those to test on.
func (p plan) setAside(t trial) (rml.Split, error) {
	switch t.table.protocol() {
	case FixedTest:
		train, errTrain := t.table.Data.Training()
		test, errTest := t.table.alignedTest()
		return rml.Split{Train: train, Test: test}, cmp.Or(errTrain, errTest)
	case TimeOrder:
		periods, err := rml.TimeSplits(t.table.Data, p.Splits, p.Test)
		if err != nil {
			return rml.Split{}, err
		}
		return periods[t.seed-p.Seed], nil
	}
	return rml.Holdout(t.table.Data, p.Test, t.seed)
}

// alignedTest returns the table's test rows with the features and the classes of its data, in the
// same order.
func (t Table) alignedTest() (*rml.Dataset, error) {
	test, err := t.Test.Training()
	if err != nil {
		return nil, err
	}
	want, have := t.Data.Schema(), test.Schema()
	if want.Task() != have.Task() {
		return nil, fmt.Errorf("they are for %v and the data is for %v; read them with Schema.Read or Table.Match",
			have.Task(), want.Task())
	}
	test, err = want.Align(test)
	if err != nil || slices.Equal(want.Classes, have.Classes) {
		return test, err
	}
	y := test.Labels()
	for i, class := range y {
		name := have.Classes[int(class)]
		y[i] = float64(slices.Index(want.Classes, name))
		if y[i] < 0 {
			return nil, fmt.Errorf("they have the class %q, and the data has only %q; "+
				"spell the classes alike, or leave those rows out", name, want.Classes)
		}
	}
	recoded, err := rml.New(want, test.Matrix(), y)
	if err == nil {
		recoded, err = recoded.WithWeights(test.Weights())
	}
	if err != nil {
		return nil, err
	}
	return recoded.WithGroups(test.Groups())
}

// jackknifeParts gives a standard error 19 degrees of freedom, past which an interval barely narrows.
const jackknifeParts = 20

// jackknife deals the rows of d into parts, and returns for each part the rows outside it. Groups
// stay whole, and rows that have times are dealt in stretches, since neighbours may be related.
func jackknife(d *rml.Dataset) [][]int {
	units, count := d.Groups(), d.GroupCount()
	places := random.New(0, "jackknife", 0).Perm(count)
	if units == nil {
		units = ints.UpTo(count)
		times := d.Times()
		ordered := slices.Sorted(slices.Values(times))
		for row, time := range times {
			places[row], _ = slices.BinarySearch(ordered, time)
		}
	}
	parts := min(jackknifeParts, count)
	var samples [][]int
	for part := range parts {
		inPart := func(row int) bool { return places[units[row]]*parts/count == part }
		rest := slices.DeleteFunc(ints.UpTo(d.Len()), inPart)
		if len(rest) < d.Len() {
			samples = append(samples, rest)
		}
	}
	return samples
}

// warn tells, through the standard logger, of whatever would flatter the table's scores.
func (t Table) warn() {
	warn := func(format string, values ...any) {
		log.Printf("compare: warning: table %q: %s", t.Name, fmt.Sprintf(format, values...))
	}
	scored := t.Data
	switch t.protocol() {
	case RandomSplits:
		if leakage.Neighbours(t.Data) {
			warn("%s; use Dataset.WithTimes, Dataset.WithGroups or Table.Test", leakage.Related)
		}
	case FixedTest:
		scored = t.Test
		test, _ := t.alignedTest() // the plan has checked it
		if n := leakage.Shared(t.Data, test); n > 0 {
			warn("%d of the %d test rows %s", n, test.Len(), leakage.Seen)
		}
	case TimeOrder:
	}
	if scored.Schema().Label == leakage.SuggestedColumn {
		warn("the labels are %s", leakage.Suggested)
	}
}
