package compare

import (
	"fmt"

	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

// What a comparison keeps until it ends, in bytes, as measured.
const (
	bytesPerRun = 700
	bytesPerFit = 100
)

// reserve refuses a plan that has no room to make some of its runs, and otherwise keeps as many
// workers as have.
func (p *plan) reserve(runs int) (err error) {
	const (
		perRow    = 24 // numbers: the lists of rows, labels and weights of a trial's parts
		perOutput = 3  // numbers for each row: as AdaBoost, which needs most, holds in training
	)
	fits := float64(p.fits()) * float64(runs) / float64(p.runCount())
	need := memory.Need{Shared: bytesPerRun*float64(runs) + bytesPerFit*fits}
	for _, t := range p.tables {
		s := t.Data.Schema()
		numbers := float64(t.Data.Len()) * (perRow + float64(len(s.Features)) + perOutput*float64(s.Outputs()))
		need.PerWorker = max(need.PerWorker, memory.Number*numbers)
		need.Spare = max(need.Spare, memory.Model(t.Data.Len(), s.Outputs()))
	}
	p.Workers, err = need.Workers(p.Workers)
	if err != nil {
		return fmt.Errorf("compare: %.0f fits: %w; use a sample of the rows, fewer splits or fewer methods", fits, err)
	}
	return nil
}
