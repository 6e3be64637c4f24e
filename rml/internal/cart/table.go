package cart

import (
	"context"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
)

// A Table is training data made ready for growing. It never changes, so any number
// of growers may share it.
type Table struct {
	columns         []column
	classes         int // zero for regression
	labels, weights []float64
	flags           []uint64 // by row; see flags.go
	flagCount       int
}

// A column is a feature with each value replaced by its rank. A split depends on the
// order of the values alone, and small whole numbers are quick to count and to sort.
type column struct {
	categorical bool
	binary      bool      // it has two values, and no gaps
	flag        uint64    // its bit among a row's flags, or 0
	values      []float64 // distinct and rising; some may have no row
	ranks       []uint32  // by row, the index into values; one past the end if missing
}

func (c *column) missing() uint32 { return uint32(len(c.values)) }

// NewTable ranks the features of d, which has labels. Only rows of positive weight may be grown on.
func NewTable(ctx context.Context, d *rml.Dataset) (*Table, error) {
	schema := d.Schema()
	t := &Table{classes: len(schema.Classes), labels: d.Labels(), weights: d.Weights()}
	for feature, f := range schema.Features {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := column{categorical: f.Categorical()}
		c.values, c.ranks = Ranks(d, feature)
		c.binary = len(c.values) == 2 && !slices.Contains(c.ranks, c.missing())
		if c.binary && !c.categorical {
			t.addFlag(&c)
		}
		t.columns = append(t.columns, c)
	}
	return t, nil
}

// A split is a rule in terms of ranks. The ranks from first to last go left.
type split struct {
	Rule
	first, last uint32
}

// takes returns 1 if a rank goes left, and otherwise 0.
func (s *split) takes(rank, missing uint32) int {
	return bit(rank-s.first <= s.last-s.first) | bit(rank == missing)&bit(s.MissingLeft)
}

// divide moves the rows that go left to the front, keeps the order within each side,
// and returns how many went left.
func (t *Table) divide(s split, rows, spare []int32) (left int) {
	c := &t.columns[s.Feature]
	right := 0
	ranks := c.ranks
	missing := c.missing()
	for _, row := range rows {
		// Write to both sides and advance one: this has no branch to mispredict.
		rows[left], spare[right] = row, row
		step := s.takes(ranks[row], missing)
		left, right = left+step, right+1-step
	}
	copy(rows[left:], spare[:right])
	return left
}

// Threshold returns the t at which to split, with low ≤ t < high. It is a share of the way
// from one to the other, if there is such a number.
func Threshold(low, high, share float64) float64 {
	t := low + (high-low)*share
	if t < high {
		return t
	}
	return low
}
