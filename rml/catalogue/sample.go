package catalogue

import "github.com/rml-notebooks/robustml/rml"

// Sample returns d if it has no more than this many rows, or else a random sample of about
// that many. As with [rml.Holdout], it keeps the classes' shares, and groups stay whole.
// Of rows that have times, it takes the latest.
func Sample(d *rml.Dataset, rows int, seed uint64) (*rml.Dataset, error) {
	live, err := d.Training()
	if err != nil || live.Len() <= rows {
		return live, err
	}
	split, err := rml.Holdout(live, float64(rows)/float64(live.Len()), seed)
	return split.Test, err
}

// Splits returns the number of splits that suits a table of this many rows. The scores
// on a larger table vary less from split to split, and each costs more.
func Splits(rows int) int {
	if rows > 2000 {
		return 5
	}
	return 10
}
