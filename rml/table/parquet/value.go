package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rml-notebooks/robustml/rml/internal/column"
)

const secondsPerDay = 24 * 60 * 60

// converter returns the function that makes a cell of a value of the given type.
func converter(t parquet.Type) func(parquet.Value) column.Cell {
	if t.LogicalType() == nil {
		return physical
	}
	switch logical := t.LogicalType().Value.(type) {
	case *format.DateType:
		return func(v parquet.Value) column.Cell {
			return timeCell(time.Unix(whole(v)*secondsPerDay, 0), column.DateLayout)
		}
	case *format.TimestampType:
		layout := column.LocalLayout
		if logical.IsAdjustedToUTC {
			layout = column.ZonedLayout
		}
		return func(v parquet.Value) column.Cell { return timeCell(instant(v, logical.Unit), layout) }
	case *format.TimeType:
		return func(v parquet.Value) column.Cell {
			return column.Cell{Text: instant(v, logical.Unit).UTC().Format("15:04:05.999999999"), Kind: column.Text}
		}
	case *format.DecimalType:
		return func(v parquet.Value) column.Cell { return decimal(v, min(max(int(logical.Scale), 0), 100)) }
	case *format.IntType:
		if !logical.IsSigned {
			return unsigned
		}
	case *format.UUIDType:
		return func(v parquet.Value) column.Cell {
			s := hex.EncodeToString(v.ByteArray())
			s = s[:8] + "-" + s[8:12] + "-" + s[12:16] + "-" + s[16:20] + "-" + s[20:]
			return column.Cell{Text: s, Kind: column.Text}
		}
	}
	return physical
}

// physical makes a cell of a value whose type says no more than how it is stored.
func physical(v parquet.Value) column.Cell {
	switch v.Kind() {
	case parquet.Boolean:
		return column.Cell{Text: strconv.FormatBool(v.Boolean()), Kind: column.Bool}
	case parquet.Int32, parquet.Int64:
		return column.Cell{Text: strconv.FormatInt(whole(v), 10), Kind: column.Number}
	case parquet.Float:
		return column.FloatCell(float64(v.Float()), 32)
	case parquet.Double:
		return column.FloatCell(v.Double(), 64)
	case parquet.Int96: // Spark's timestamps: nanoseconds, then the Julian day
		const unixEpoch = 2440588
		parts := v.Int96()
		days := int64(parts[2]) - unixEpoch
		return timeCell(time.Unix(days*secondsPerDay, int64(parts[1])<<32|int64(parts[0])), column.LocalLayout)
	}
	if !utf8.Valid(v.ByteArray()) {
		return column.Cell{Text: "0x" + hex.EncodeToString(v.ByteArray()), Kind: column.Text}
	}
	return column.Cell{Text: string(v.ByteArray()), Kind: column.Text}
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func unsigned(v parquet.Value) column.Cell {
	n := v.Uint64()
	if v.Kind() == parquet.Int32 {
		n = uint64(v.Uint32())
	}
	return column.Cell{Text: strconv.FormatUint(n, 10), Kind: column.Number}
}

// half reads a 16-bit float: a sign, 5 bits of exponent and 10 of fraction.
func half(v parquet.Value) column.Cell {
	bits := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	size := math.Ldexp(fraction+1024, exponent-25)
	switch {
	case exponent == 0:
		size = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		size = math.Inf(1)
	case exponent == 31:
		size = math.NaN()
	}
	return column.FloatCell(math.Copysign(size, float64(int16(bits))), 64)
}

func decimal(v parquet.Value, scale int) column.Cell {
	n := big.NewInt(whole(v))
	if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray {
		b := v.ByteArray()
		n.SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 { // two's complement
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return column.Cell{Text: new(big.Rat).SetFrac(n, unit).FloatString(scale), Kind: column.Number}
}

func instant(v parquet.Value, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(whole(v))
	case *format.MicroSeconds:
		return time.UnixMicro(whole(v))
	}
	return time.Unix(0, whole(v))
}

func timeCell(t time.Time, layout string) column.Cell {
	cell := column.Cell{Text: t.UTC().Format(layout), Kind: column.Time}
	if year := t.UTC().Year(); year < 0 || year > 9999 {
		cell.Kind = column.Text
	}
	return cell
}
