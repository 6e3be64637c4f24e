package biasvar

import (
	"fmt"

	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

const (
	maxNumbers = 1 << 29 // in a sweep's moments: 4 GiB
	// smallMoments is how many moments are not worth another pass: 64 MiB.
	smallMoments = 1 << 23
	// outputsPerPass is about how many outputs take as long to tally as a short cut takes to fit.
	outputsPerPass = 25
)

// choosePasses decides how often the replicates are fitted, each time to score another part of the
// rows. With many classes the moments are ten times the size of the result, and tallying them is
// most of the work. So a ladder that has a short cut saves much memory for little time.
func (s *sweeper) choosePasses() {
	if _, quick := s.shortCut(); quick && s.parts != nil {
		moments := s.groups * s.rows * s.width()
		s.passes = max(1, min(s.groups, s.rows, s.outputs/outputsPerPass, 1+moments/smallMoments))
	}
}

// reserve refuses a sweep that has no room, and otherwise keeps as many workers as have. It also
// fills in a table's truth, which is large if there are many classes.
func (s *sweeper) reserve(need memory.Need) (err error) {
	if s.truth.Mean == nil {
		need.Shared += memory.Number * float64(s.rows*s.outputs)
	}
	moments := s.groups * s.passRows() * s.steps * (s.outputs + 1 + noiseTerm)
	if moments > maxNumbers {
		err = fmt.Errorf("%.1f GiB of sums is over the limit of 4", float64(moments)*memory.Number/(1<<30))
	} else {
		s.workers, err = need.Workers(s.workers)
	}
	switch {
	case err != nil && len(s.classes) > 2:
		return fmt.Errorf("biasvar: %d rows of %d classes at %d steps: %w; "+
			"use fewer rows or steps, or merge rare classes", s.rows, s.outputs, s.steps, err)
	case err != nil:
		return fmt.Errorf("biasvar: %d rows at %d steps: %w; use fewer rows or steps", s.rows, s.steps, err)
	case s.truth.Mean == nil:
		s.truth = labelsAsTruth(s.data)
	}
	return nil
}

// momentBytes returns the size of some groups' moments in one pass, with that of the losses.
func (t *tally) momentBytes(groups int) float64 {
	return memory.Number * float64(t.passRows()) * float64(t.rowWidth(groups)+2*t.steps)
}

// resultBytes returns what a result takes beside the moments.
func (t *tally) resultBytes() float64 {
	each := len(terms{}) + 1 + t.outputs
	if t.copiesDeviations() {
		each += noiseTerm * t.groups
	}
	return memory.Number * float64(t.rows) * float64(t.steps) * float64(each)
}

// fitNeed estimates what the replicates hold.
func (s *sweeper) fitNeed() memory.Need {
	const (
		waiting  = 5  // predictions for each worker: two batches of two, and the learner's own
		perRow   = 16 // numbers for each worker: lists of rows, labels and weights
		prepared = 2  // copies of the table that a short cut holds
	)
	scored := float64(s.passRows()) / float64(s.folds)
	predictions := scored * float64(s.steps*s.outputs+1)
	rows := float64(s.rows)
	need := memory.Need{PerWorker: memory.Number * (waiting*predictions + perRow*rows)}
	// A batch of small predictions is longer; see batchSize.
	need.Shared = memory.Number * max(0, 2*float64(s.batchNumbers())-(waiting-1)*predictions)
	table := memory.Number * rows * float64(len(s.data.Schema().Features))
	if _, quick := s.shortCut(); quick {
		need.Shared += prepared * table
	} else {
		need.PerWorker += table
		need.Spare = memory.Model(s.rows, s.outputs)
	}
	if s.training != nil { // A training set is at most the table, and its predictions are copied once.
		need.PerWorker += 2 * memory.Number * rows * float64(s.steps*s.outputs)
	}
	return need
}
