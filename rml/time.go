package rml

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// WithTimes returns d with a time for each row, or with none if times is nil. Only their order
// matters, and the rows may be in any. [Holdout] then tests on the latest rows, so whatever sets
// rows aside through it, such as a comparison or early stopping, never learns from the future.
func (d *Dataset) WithTimes(times []float64) (*Dataset, error) {
	if err := d.checkColumn("time", times, func(v float64) error { return checkValue(v, nil) }); err != nil {
		return nil, err
	}
	timed := *d
	timed.times = slices.Clone(times)
	return &timed, nil
}

// Times returns a copy of the rows' times, or nil if the data has none.
func (d *Dataset) Times() []float64 { return slices.Clone(cmp.Or(d, new(Dataset)).times) }

// TimeSplits cuts the latest share of the rows into k periods, each of about as many rows. Each
// split tests on one period and trains on all that came before it, less the rows of any group that
// is tested. Rows of one time are never parted. D must have [Dataset.Times].
func TimeSplits(d *Dataset, k int, share float64) ([]Split, error) {
	d, err := d.Training()
	if err != nil {
		return nil, err
	}
	if d.times == nil {
		return nil, errors.New("rml: the rows have no times; give them some with WithTimes")
	}
	if err := checkShare(share); err != nil {
		return nil, err
	}
	order, starts := d.chronology()
	if times := len(starts) - 1; k < 1 || k >= times {
		return nil, fmt.Errorf("rml: cannot test on %d periods of rows that have %d different times; "+
			"use at least one period, and fewer than there are times", k, times)
	}
	cuts := periods(starts, k, share)
	splits := make([]Split, k)
	for i := range splits {
		train := slices.Sorted(slices.Values(order[:cuts[i]]))
		test := slices.Sorted(slices.Values(order[cuts[i]:cuts[i+1]]))
		if d.groups != nil {
			tested := map[int]bool{}
			for _, row := range test {
				tested[d.groups[row]] = true
			}
			train = slices.DeleteFunc(train, func(row int) bool { return tested[d.groups[row]] })
		}
		if len(train) == 0 {
			return nil, errors.New("rml: every group with earlier rows also has rows in the period to be tested, " +
				"which leaves none to learn from; to predict the future of the same groups, leave the groups out")
		}
		splits[i] = Split{d.subset(train), d.subset(test)}
	}
	return splits, nil
}

// chronology returns the rows in order of time, and the place in that order at which each time
// starts. The last start is the number of rows.
func (d *Dataset) chronology() (order, starts []int) {
	order = ints.UpTo(d.Len())
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.times[a], d.times[b]) })
	for place, row := range order {
		if place == 0 || d.times[row] != d.times[order[place-1]] {
			starts = append(starts, place)
		}
	}
	return order, append(starts, d.Len())
}

// periods chooses among starts the k + 1 bounds of k periods that cover the last share of the rows.
func periods(starts []int, k int, share float64) (cuts []int) {
	times := len(starts) - 1
	rows := float64(starts[times])
	earliest := min(2, times-k) // two times come first if they can, so that they can be split again to tune
	for i := range k {
		ideal := rows * (1 - share*float64(k-i)/float64(k))
		nearest := sort.Search(times, func(t int) bool { return float64(starts[t]+starts[t+1])/2 >= ideal })
		chosen := min(max(nearest, earliest), times-(k-i))
		cuts = append(cuts, starts[chosen])
		earliest = chosen + 1
	}
	return append(cuts, starts[times])
}
