package audit

import (
	"context"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// measureDifficulty gives each labelled row its bias, variance and difficulty, from a sweep of tree
// depths. A sweep's memory grows with rows times classes, so a long table goes in parts.
func (r *Report) measureDifficulty(ctx context.Context, seed uint64) error {
	replicates := 100
	if r.all.Len() > basemodel.Large {
		replicates = 20
	}
	parts := r.parts(partRows(r.data.Schema()), seed)
	if len(parts) > 1 {
		r.notef("Bias, variance and difficulty were measured in %d random parts of the table, each by itself.",
			len(parts))
	}
	for i, rows := range parts {
		part := rml.WithProgress(ctx, func(p rml.Progress) {
			rml.ReportProgress(ctx,
				rml.Progress{Task: "bias and variance", Done: i*p.Total + p.Done, Total: len(parts) * p.Total})
		})
		if err := r.measurePart(part, rows, biasvar.Options{Replicates: replicates, Seed: seed}); err != nil {
			return err
		}
	}
	return nil
}

// partRows returns about how many rows are swept at a time.
func partRows(s rml.Schema) int { return max(1000, min(20_000, 100_000/s.Outputs())) }

// parts deals whole groups at random into parts of about the given size.
func (r *Report) parts(size int, seed uint64) [][]int {
	n := r.data.Len()
	groups := r.data.Groups()
	units := r.data.GroupCount()
	parts, order := make([][]int, max(1, min((n+size-1)/size, units/10))), random.New(seed, "parts", 0).Perm(units)
	for row := range n {
		unit := row
		if groups != nil {
			unit = groups[row]
		}
		parts[order[unit]%len(parts)] = append(parts[order[unit]%len(parts)], row)
	}
	return parts
}

func (r *Report) measurePart(ctx context.Context, rows []int, o biasvar.Options) error {
	d, err := r.data.Subset(rows)
	if err != nil {
		return err
	}
	// The trees learn the suggested labels, so a wrong one does not make its neighbours
	// look hard.
	classes := len(d.Schema().Classes)
	suggested := make([]float64, len(rows))
	for at, i := range rows {
		suggested[at] = r.Rows[i].Suggested
		if classes > 0 && int(suggested[at]) >= classes { // a new class, from a verified label
			suggested[at] = r.Rows[i].Label
		}
	}
	d, err = d.WithLabels(suggested)
	if err != nil {
		return err
	}
	sweep, err := biasvar.Sweep(ctx, d, tree.Depths(1, 12), o)
	if err != nil {
		return err
	}
	difficulty, err := sweep.Difficulty(biasvar.DifficultyOptions{})
	if err != nil {
		return err
	}
	central, err := sweep.Central(difficulty.Best.Step)
	if err != nil {
		return err
	}
	variances := sweep.Rows(difficulty.Best.Step).Col("variance").Float()
	for at, i := range rows {
		row := &r.Rows[i]
		row.Bias = r.squaredError(i, central.Values.RawRowView(at))
		row.Variance = variances[at]
		// Definition 6 alone would call a wrong label easy, since no depth helps it.
		if row.Verdict != Sound && row.Verdict != Confirmed {
			row.Difficulty = biasvar.Hard
		} else if difficulty.Rows[at].Level == biasvar.Hard {
			row.Difficulty = biasvar.Medium
		}
	}
	return nil
}

// squaredError compares a prediction with the label that a row was given.
func (r *Report) squaredError(row int, prediction []float64) (sum float64) {
	task := rml.Classification
	if len(prediction) == 1 {
		task = rml.Regression
	}
	output, target := batch.Target(task, r.data.Label(row))
	for k, p := range prediction {
		if k == output {
			p -= target
		}
		sum += p * p
	}
	return sum
}
