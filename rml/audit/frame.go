package audit

import (
	"cmp"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
)

const missing = "NaN" // as gota spells it

// Frame returns a line for each row of the source, in its order, to set beside it. The
// columns are rml_suspicion, rml_flag, rml_suggested, rml_bias, rml_variance,
// rml_difficulty, rml_review and rml_sample. What a row lacks is missing, but for its flag, which is false.
func (r *Report) Frame() dataframe.DataFrame {
	r = cmp.Or(r, new(Report))
	if r.all == nil {
		return dataframe.DataFrame{Err: errEmpty}
	}
	rows := make([]Row, len(r.places))
	for id, place := range r.places {
		rows[id] = unlabelledRow(id)
		if place >= 0 {
			rows[id] = r.Rows[place]
		}
	}
	suggested := groupby.Series("rml_suggested", series.Float, rows, func(row Row) float64 { return row.Suggested })
	if len(r.classes) > 0 {
		suggested = groupby.Series(suggested.Name, series.String, rows, func(row Row) string {
			return cmp.Or(r.Name(row.Suggested), missing)
		})
	}
	return dataframe.New(
		groupby.Series("rml_suspicion", series.Float, rows, func(row Row) float64 { return row.Suspicion }),
		groupby.Series("rml_flag", series.Bool, rows, func(row Row) bool { return row.Verdict == Wrong }),
		suggested,
		groupby.Series("rml_bias", series.Float, rows, func(row Row) float64 { return row.Bias }),
		groupby.Series("rml_variance", series.Float, rows, func(row Row) float64 { return row.Variance }),
		groupby.Series("rml_difficulty", series.String, rows, func(row Row) string {
			if row.Verdict == Unlabelled {
				return missing
			}
			return row.Difficulty.String()
		}),
		groupby.Series("rml_review", series.Int, rows, func(row Row) string { return ordinal(row.Review) }),
		groupby.Series("rml_sample", series.Int, rows, func(row Row) string { return ordinal(row.Sample) }),
	)
}

func ordinal(place int) string {
	if place == 0 {
		return missing
	}
	return strconv.Itoa(place)
}
