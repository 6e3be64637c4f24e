package nb

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/ints"
)

// Means sums up repeated runs. It returns a line for each value of the columns by, in
// order of first appearance. Every other column must hold numbers, and becomes text such
// as "0.921 ± 0.006": the mean of the rows, and its standard error if they are independent.
// A mean is missing if one of its values is.
func (t *Table) Means(by ...string) dataframe.DataFrame {
	df := t.Frame()
	groups, err := groupby.Split(df, by...)
	if err != nil {
		return dataframe.DataFrame{Err: fmt.Errorf("taking means: %w", err)}
	}
	means := NewTable(df.Names()...)
	for _, g := range groups {
		means.Add(t.Rows[g.Rows[0]]...)
	}
	for j, name := range means.Columns {
		if slices.Contains(by, name) {
			continue
		}
		values, err := groupby.Numbers(df, name)
		if err != nil {
			return dataframe.DataFrame{Err: fmt.Errorf("taking means: %w", err)}
		}
		for i, g := range groups {
			means.Rows[i][j] = nil
			mean, se := groupby.Mean(ints.Pick(values, g.Rows))
			if !math.IsNaN(mean) {
				means.Rows[i][j] = plusMinus(mean, se)
			}
		}
	}
	return means.Frame()
}

// plusMinus writes a mean to the second digit of its standard error.
func plusMinus(mean, se float64) string {
	// A standard error under this share of the mean is only rounding.
	const rounding = 1e-12
	switch {
	case math.IsNaN(se):
		return fmt.Sprintf("%.4g", mean)
	case se <= rounding*math.Abs(mean):
		return fmt.Sprintf("%.4g ± 0", mean)
	}
	decimals := max(0, 1-int(math.Floor(math.Log10(se))))
	return fmt.Sprintf("%.*f ± %.*f", decimals, mean, decimals, se)
}
