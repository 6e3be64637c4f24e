package groupby

import (
	"encoding/binary"
	"math"
)

// Key gathers the items that have the same key. The groups are in order of first appearance,
// and each keeps the order of its items.
func Key[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		at, seen := places[k]
		if !seen {
			at = len(groups)
			places[k] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// Row returns a key that is equal for rows of equal values.
func Row(row []float64) string {
	key := make([]byte, 0, 8*len(row))
	for _, v := range row {
		key = binary.LittleEndian.AppendUint64(key, Bits(v))
	}
	return string(key)
}

// Bits is equal for equal values, with −0 equal to 0 and one NaN equal to another.
func Bits(v float64) uint64 {
	if math.IsNaN(v) {
		v = math.NaN()
	}
	return math.Float64bits(v + 0)
}
