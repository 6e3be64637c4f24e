package audit

import (
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

const missing = "NaN" // as gota spells it

// Frame returns a line for each row of the source, in its order, to set beside it. The
// columns are rml_suspicion, rml_flag, rml_suggested, rml_bias, rml_variance and
// rml_difficulty. What a row lacks is missing, but for its flag, which is false.
func (r *Report) Frame() dataframe.DataFrame {
	rows := make([]Row, len(r.places))
	for id, place := range r.places {
		if place >= 0 {
			rows[id] = r.Rows[place]
		} else {
			rows[id] = Row{id, Unlabelled, math.NaN(), math.NaN(), math.NaN(), math.NaN(), 0}
		}
	}
	return dataframe.New(
		column("rml_suspicion", series.Float, rows, func(row Row) float64 { return row.Suspicion }),
		column("rml_flag", series.Bool, rows, func(row Row) bool { return row.Verdict == Wrong }),
		labels(r, "rml_suggested", rows, func(row Row) float64 { return row.Suggested }),
		column("rml_bias", series.Float, rows, func(row Row) float64 { return row.Bias }),
		column("rml_variance", series.Float, rows, func(row Row) float64 { return row.Variance }),
		column("rml_difficulty", series.String, rows, func(row Row) string {
			if row.Verdict == Unlabelled {
				return missing
			}
			return row.Difficulty.String()
		}),
	)
}

// Describe returns a line for each of some rows, such as those of [Report.With]. The
// columns are row (the ID), label, suggested, suspicion, bias and variance.
func (r *Report) Describe(rows []Row) dataframe.DataFrame {
	return dataframe.New(
		column("row", series.Int, rows, func(row Row) int { return row.ID }),
		labels(r, "label", rows, func(row Row) float64 { return r.label(r.places[row.ID]) }),
		labels(r, "suggested", rows, func(row Row) float64 { return row.Suggested }),
		column("suspicion", series.Float, rows, func(row Row) float64 { return row.Suspicion }),
		column("bias", series.Float, rows, func(row Row) float64 { return row.Bias }),
		column("variance", series.Float, rows, func(row Row) float64 { return row.Variance }),
	)
}

func column[T any, V bool | int | float64 | string](name string, t series.Type, rows []T, value func(T) V) series.Series {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return series.New(values, t, name)
}

// labels returns a column of numbers, or of the classes that they index.
func labels[T any](r *Report, name string, rows []T, label func(T) float64) series.Series {
	classes := r.data.Schema().Classes
	if len(classes) == 0 {
		return column(name, series.Float, rows, label)
	}
	return column(name, series.String, rows, func(row T) string {
		if y := label(row); !math.IsNaN(y) {
			return classes[int(y)]
		}
		return missing
	})
}
