package audit

import (
	"fmt"
	"runtime"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/memory"
)

// reserve refuses an audit of so many rows if it has no room, and otherwise returns how many base
// models may be fitted at once. The sweep that measures difficulty chooses its own workers.
func reserve(s rml.Schema, rows int) (workers int, err error) {
	workers, err = need(s, rows).Workers(runtime.GOMAXPROCS(0))
	if err == nil {
		return workers, nil
	}
	if len(s.Classes) > 2 {
		return 0, fmt.Errorf("audit: %d rows of %d columns and %d classes: %w; "+
			"audit the table in parts, leave out columns, or merge rare classes",
			rows, len(s.Features), len(s.Classes), err)
	}
	return 0, fmt.Errorf("audit: %d rows of %d columns: %w; audit the table in parts, or leave out columns",
		rows, len(s.Features), err)
}

// need estimates the peak of an audit. The constants count numbers, and were checked by measurement.
func need(s rml.Schema, rows int) memory.Need {
	const (
		perRow        = 50 // the findings, and lists of rows, labels, weights and groups
		perCell       = 4  // the joined table, and each column's order, ranks and values
		perCoordinate = 2  // the two forms of a [basemodel.Table]
		// Each row and class has a prediction by four or five base models, and a prior and a
		// posterior under two models of noise. Only few classes get more base models.
		perOutput = 9
		// The stacker holds two scores and two deviations for each base model, in a sample of the rows.
		stackedRows, perStacked = 1000, 24
		// A sweep of one part of the table holds sums for 12 depths in 10 groups.
		perSwept = 12 * 70
		// A worker fits a kernel and its inverse on up to 1,250 rows, or else copies the table.
		kernelRows = 1250
	)
	n := float64(rows)
	outputs := float64(s.Outputs())
	coordinates := n * float64(basemodel.Width(s))
	table := n*(perRow+perCell*float64(len(s.Features))) + perCoordinate*coordinates
	judging := outputs * (perOutput*n + perStacked*min(n, stackedRows))
	sweeping := perSwept * min(n, float64(partRows(s))) * max(1, min(outputs/5, 10+outputs/25))
	kernel := 2 * min(n, kernelRows) * min(n, kernelRows)
	return memory.Need{
		Shared:    memory.Number * (table + max(judging, sweeping)),
		PerWorker: memory.Number * max(kernel, coordinates+perRow*n/2),
	}
}
