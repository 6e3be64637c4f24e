package weight

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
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
			return nil, fmt.Errorf("weight: SelfPaced.Quantile runs from %g to %g; keep both ends above 0 and no more than 1",
				s.Quantile.From, s.Quantile.To)
		}
		return (&pacer{SelfPaced: s}).weigh, nil
	}
	switch {
	case s.Quantile != Ramp{} || s.ByClass:
		return nil, errors.New("weight: SelfPaced has a Threshold, and also Quantile or ByClass; set the pace in one way")
	case !s.Threshold.within(0, math.MaxFloat64):
		return nil, fmt.Errorf("weight: SelfPaced.Threshold runs from %g to %g; keep both ends positive and finite",
			s.Threshold.From, s.Threshold.To)
	}
	return Func(func(r Row) float64 {
		if r.Loss < s.Threshold.At(r.Progress) {
			return 1
		}
		return 0
	}).Start(rows)
}

// A pacer admits the rows of one fit by their quantile.
type pacer struct {
	SelfPaced
	// order lists the rows by loss. It changes little in an epoch, so it is kept, and a
	// stable sort, which merges sorted runs, has little to do.
	order []int
}

func (p *pacer) weigh(weights []float64, rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	if p.ByClass && rows[0].Classes == 0 {
		return errors.New("weight: SelfPaced.ByClass needs rows with classes; leave it out")
	}
	if len(p.order) != len(rows) {
		p.order = ints.UpTo(len(rows))
	}
	slices.SortStableFunc(p.order, func(a, b int) int { return cmp.Compare(rows[a].Loss, rows[b].Loss) })

	// For each group, these are its copies, those admitted, and the last loss admitted.
	groups := make([]struct{ total, admitted, last float64 }, max(1, rows[0].Classes))
	for i := range rows {
		g := &groups[p.group(&rows[i])]
		g.total += rows[i].Copies
		g.last = math.Inf(1) // so that its first row is admitted
	}
	share := p.Quantile.At(rows[0].Progress)
	for _, i := range p.order {
		r := &rows[i]
		g := &groups[p.group(r)]
		// The allowance for rounding makes 0.7 of 10 rows 7 and not 8.
		if share < 1 && g.admitted >= share*g.total*(1-1e-12) && r.Loss > g.last {
			continue
		}
		weights[i] = 1
		g.admitted += r.Copies
		g.last = r.Loss
	}
	return nil
}

// group returns the number of the group in which a row's quantile is taken.
func (p *pacer) group(r *Row) int {
	if p.ByClass {
		return int(r.Label)
	}
	return 0
}
