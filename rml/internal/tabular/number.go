package tabular

import (
	"math"
	"strconv"
	"strings"
)

// Numbers in this range of sizes are written without an exponent. It starts just
// under 0.0001, to take in a result that falls short of that by rounding error.
const smallest, largest = 1e-4 - 1e-13, 1e15

func inFixedRange(x float64) bool { return smallest <= math.Abs(x) && math.Abs(x) < largest }

// decimals returns the decimal places that x needs to keep its significant
// digits. A number that takes an exponent needs none.
func decimals(x float64, digits int) int {
	if !inFixedRange(x) {
		return 0
	}
	mantissa, exponent := scientific(x, digits)
	// A number that rounding changed keeps its trailing zeros, so that 0.99999 reads
	// 1.000 and not 1. Rounding error alone, as in 0.1 + 0.2, is no change.
	exact, _ := scientific(x, 14)
	if mantissa != exact && x != math.Trunc(x) && math.Abs(x) < math.Pow10(digits-1) {
		return max(digits-1-exponent, 0)
	}
	_, fraction, _ := strings.Cut(mantissa, ".")
	return max(len(fraction)-exponent, 0)
}

// formatFloat writes x to the decimal places of its column, or with an
// exponent where those would lose it.
func formatFloat(x float64, places, digits int) string {
	switch {
	case math.IsInf(x, 1):
		return "∞"
	case math.IsInf(x, -1):
		return "-∞"
	case x == 0:
		return strconv.FormatFloat(0, 'f', places, 64)
	case inFixedRange(x):
		return strconv.FormatFloat(x, 'f', places, 64)
	}
	mantissa, exponent := scientific(x, digits)
	return mantissa + "e" + strconv.Itoa(exponent)
}

// scientific rounds a finite x and splits it. The mantissa has no trailing zeros.
func scientific(x float64, digits int) (mantissa string, exponent int) {
	mantissa, e, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	exponent, _ = strconv.Atoi(e) // FormatFloat wrote it
	return mantissa, exponent
}
