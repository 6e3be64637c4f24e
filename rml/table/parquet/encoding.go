package parquet

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

// An encoding is a Parquet type. Its function returns a cell as a value of that type,
// and whether nothing was lost.
type encoding struct {
	node  parquet.Node
	arrow arrowType
	value func(column.Cell) (parquet.Value, bool)
}

var (
	booleans = encoding{parquet.Leaf(parquet.BooleanType), arrowBools, func(c column.Cell) (parquet.Value, bool) {
		return parquet.BooleanValue(c.Text == "true"), c.Kind == column.Bool
	}}
	integers = encoding{parquet.Int(64), arrowInt64, func(c column.Cell) (parquet.Value, bool) {
		n, err := strconv.ParseInt(c.Text, 10, 64)
		return parquet.Int64Value(n), c.Kind == column.Number && err == nil
	}}
	naturals = encoding{parquet.Uint(64), arrowUint64, func(c column.Cell) (parquet.Value, bool) {
		n, err := strconv.ParseUint(c.Text, 10, 64)
		return parquet.Int64Value(int64(n)), c.Kind == column.Number && err == nil
	}}
	singles = encoding{parquet.Leaf(parquet.FloatType), arrowSingles, func(c column.Cell) (parquet.Value, bool) {
		v, _ := strconv.ParseFloat(c.Text, 32)
		return parquet.FloatValue(float32(v)), c == column.FloatCell(v, 32)
	}}
	doubles = encoding{parquet.Leaf(parquet.DoubleType), arrowDoubles, func(c column.Cell) (parquet.Value, bool) {
		v, err := strconv.ParseFloat(c.Text, 64)
		if len(c.Text) > 15 && !strings.ContainsAny(c.Text, ".eE") && big.NewFloat(v).Text('f', 0) != c.Text {
			return parquet.Value{}, false // a whole number that would be rounded
		}
		return parquet.DoubleValue(v), c.Kind == column.Number && err == nil
	}}
	dates = encoding{parquet.Date(), arrowDays, func(c column.Cell) (parquet.Value, bool) {
		t, layout := c.Time()
		return parquet.Int32Value(int32(t.Unix() / secondsPerDay)), c.Kind == column.Time && layout == column.DateLayout
	}}
	texts = encoding{parquet.String(), arrowTexts, func(c column.Cell) (parquet.Value, bool) {
		return parquet.ByteArrayValue([]byte(c.Text)), true
	}}
)

func timestamps(unit parquet.TimeUnit, zoned bool) encoding {
	step := int64(unit.Duration())
	arrow := arrowType{code: arrowTimestamp, first: arrowMicroseconds}
	if step == 1 {
		arrow.first = arrowNanoseconds
	}
	if zoned {
		arrow.zone = "UTC"
	}
	return encoding{parquet.TimestampAdjusted(unit, zoned), arrow, func(c column.Cell) (parquet.Value, bool) {
		t, layout := c.Time()
		fits := int64(t.Nanosecond())%step == 0 && (step > 1 || t.Year() > 1678 && t.Year() < 2262)
		ticks := t.Unix()*(1e9/step) + int64(t.Nanosecond())/step
		return parquet.Int64Value(ticks), c.Kind == column.Time && fits && zoned == (layout == column.ZonedLayout)
	}}
}

// choose returns the first encoding that suits every cell of a column.
func choose(c *column.Column) encoding {
	choices := []encoding{
		integers, naturals, doubles, booleans, dates,
		timestamps(parquet.Microsecond, false), timestamps(parquet.Microsecond, true),
		timestamps(parquet.Nanosecond, false), timestamps(parquet.Nanosecond, true),
	}
	switch c.FloatBits {
	case 32:
		choices = []encoding{singles, doubles}
	case 64:
		choices = []encoding{doubles}
	}
	at := slices.IndexFunc(choices, func(e encoding) bool {
		for i := range c.Len() {
			if c.Kind(i) == column.Null {
				continue
			}
			if _, ok := e.value(c.Cell(i)); !ok {
				return false
			}
		}
		return true
	})
	if at < 0 {
		return texts
	}
	return choices[at]
}
