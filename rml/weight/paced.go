package weight

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// SelfPaced is self-paced learning (Eq 53-54): a row weighs 1 if its loss is low
// enough, and otherwise 0. Set one of Threshold and Quantile. With neither, the
// quantile rises from a half to 1.
type SelfPaced struct {
	// Threshold is λ. It admits the rows whose loss is under it, and may admit none.
	Threshold Ramp
	// Quantile is the share of the rows to admit, lowest loss first and counting
	// copies. Rows that tie with the last are admitted too.
	Quantile Ramp
	// ByClass takes the quantile within each class, so that a rare class, whose rows
	// all look hard, is not shut out.
	ByClass bool
}

// Start implements [Scheme].
func (s SelfPaced) Start(rows int) (Weigher, error) {
	if s.Threshold == (Ramp{}) {
		s.Quantile = cmp.Or(s.Quantile, Ramp{0.5, 1})
		if !s.Quantile.within(0, 1) {
			return nil, fmt.Errorf("weight: SelfPaced.Quantile runs from %g to %g; keep both ends above 0 and no more than 1", s.Quantile.From, s.Quantile.To)
		}
		return s.byQuantile, nil
	}
	switch {
	case s.Quantile != Ramp{} || s.ByClass:
		return nil, errors.New("weight: SelfPaced has a Threshold, and also Quantile or ByClass; set the pace in one way")
	case !s.Threshold.within(0, math.MaxFloat64):
		return nil, fmt.Errorf("weight: SelfPaced.Threshold runs from %g to %g; keep both ends positive and finite", s.Threshold.From, s.Threshold.To)
	}
	return Func(func(r Row) float64 {
		if r.Loss < s.Threshold.At(r.Progress) {
			return 1
		}
		return 0
	}).Start(rows)
}

func (s SelfPaced) byQuantile(weights []float64, rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	if s.ByClass && rows[0].Classes == 0 {
		return errors.New("weight: SelfPaced.ByClass needs rows with classes; leave it out")
	}
	groups := make([][]int, max(1, rows[0].Classes))
	for i, r := range rows {
		g := 0
		if s.ByClass {
			g = int(r.Label)
		}
		groups[g] = append(groups[g], i)
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b int) int { return cmp.Compare(rows[a].Loss, rows[b].Loss) })
		var total, admitted float64
		for _, i := range group {
			total += rows[i].Copies
		}
		share := s.Quantile.At(rows[0].Progress)
		for at, i := range group {
			// The allowance for rounding makes 0.7 of 10 rows 7 and not 8.
			if share < 1 && admitted >= share*total*(1-1e-12) && at > 0 && rows[i].Loss > rows[group[at-1]].Loss {
				break
			}
			weights[i] = 1
			admitted += rows[i].Copies
		}
	}
	return nil
}
