package axis

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// Ticker chooses round ticks whose labels do not overlap. It implements
// plot.Ticker. All its lengths are in one unit.
type Ticker struct {
	Log     bool
	Whole   bool                       // keep to whole numbers where possible
	Fixed   []plot.Tick                // if not nil, the only ticks to choose from, ascending
	Length  float64                    // of the axis
	Spacing float64                    // wanted between ticks, at least
	Room    func(label string) float64 // what a label needs along the axis
}

// Ticks returns the ticks between lo and hi, ascending.
func (t *Ticker) Ticks(lo, hi float64) []plot.Tick {
	if !Finite(lo) || !Finite(hi) || lo >= hi || t.Log && lo <= 0 {
		return nil
	}
	if t.Fixed != nil {
		return t.thin(lo, hi, Within(lo, hi, t.Fixed))
	}
	var choices [][]plot.Tick
	if t.Log {
		choices = t.logChoices(lo, hi)
	}
	if choices == nil {
		choices = linearChoices(lo, hi, t.Whole)
	}
	// Choices run from dense to sparse. Take the first that is roomy, but
	// prefer a crowded axis to one with under three ticks.
	var best []plot.Tick
	for _, ticks := range choices {
		if len(ticks) == 0 || !t.Fits(lo, hi, ticks) {
			continue
		}
		if best != nil && len(ticks) < 3 {
			break
		}
		best = ticks
		if len(ticks) == 1 || t.meanGap(lo, hi, ticks) >= t.Spacing {
			break
		}
	}
	if len(best) < 2 && len(choices) > 0 {
		thinned := t.thin(lo, hi, choices[0])
		if len(thinned) > len(best) {
			return thinned
		}
	}
	return best
}

// Fits reports whether the labels of ticks keep clear of each other.
func (t *Ticker) Fits(lo, hi float64, ticks []plot.Tick) bool {
	for i := 1; i < len(ticks); i++ {
		a, b := ticks[i-1], ticks[i]
		if t.at(lo, hi, b)-t.at(lo, hi, a) < (t.Room(a.Label)+t.Room(b.Label))/2 {
			return false
		}
	}
	return true
}

func (t *Ticker) at(lo, hi float64, tick plot.Tick) float64 {
	return t.Length * Scale{Log: t.Log}.Normalize(lo, hi, tick.Value)
}

func (t *Ticker) meanGap(lo, hi float64, ticks []plot.Tick) float64 {
	last := len(ticks) - 1
	return (t.at(lo, hi, ticks[last]) - t.at(lo, hi, ticks[0])) / float64(last)
}

// thin keeps every nth tick, for the least n that fits.
func (t *Ticker) thin(lo, hi float64, ticks []plot.Tick) []plot.Tick {
	for n := 1; ; n += 1 + n/10 {
		var kept []plot.Tick
		for i := 0; i < len(ticks); i += n {
			kept = append(kept, ticks[i])
		}
		if t.Fits(lo, hi, kept) {
			return kept
		}
	}
}

// Within returns the ticks from lo to hi.
func Within(lo, hi float64, ticks []plot.Tick) []plot.Tick {
	return slices.DeleteFunc(slices.Clone(ticks), func(t plot.Tick) bool { return t.Value < lo || t.Value > hi })
}

// linearChoices returns the multiples of each round step, from dense to sparse.
func linearChoices(lo, hi float64, whole bool) [][]plot.Tick {
	const most = 30
	half := hi/2 - lo/2
	size := max(math.Abs(lo), math.Abs(hi))
	if half < size*1e-14 || half < 1e-305 {
		return [][]plot.Tick{{{Value: lo, Label: Number(lo)}}}
	}
	whole = whole && math.Floor(hi)-math.Ceil(lo) >= 1
	var choices [][]plot.Tick
	top := exponent(half)
	for exp := top - 2; exp <= top+1; exp++ {
		for _, m := range []int64{1, 2, 5} {
			step := decimal(m, exp)
			if half/step > most/2 || whole && exp < 0 || !Finite(step) {
				continue
			}
			var ticks []plot.Tick
			for k := int64(lo/step) - 1; k <= int64(hi/step)+1; k++ {
				v := decimal(k*m, exp)
				if v < lo || v > hi {
					continue
				}
				label := scientific(v, -1)
				if size >= 1e-4 && size < 1e6 {
					label = minus(strconv.FormatFloat(v, 'f', max(0, -exp), 64))
				}
				ticks = append(ticks, plot.Tick{Value: v, Label: label})
			}
			choices = append(choices, ticks)
		}
	}
	return choices
}

// logChoices returns ticks within and across decades, from dense to sparse,
// or nil if the range is too narrow for them.
func (t *Ticker) logChoices(lo, hi float64) [][]plot.Tick {
	first, last := exponent(lo), exponent(hi)
	every := func(stride int, mantissas ...int64) []plot.Tick {
		var ticks []plot.Tick
		for exp := first; exp <= last; exp++ {
			if exp%stride != 0 {
				continue
			}
			for _, m := range mantissas {
				v := decimal(m, exp)
				if v >= lo && v <= hi && (!t.Whole || exp >= 0 || hi < 5) {
					ticks = append(ticks, plot.Tick{Value: v, Label: scientific(v, 0)})
				}
			}
		}
		if len(ticks) > 0 && ticks[0].Value >= 1e-3 && ticks[len(ticks)-1].Value <= 1e4 {
			for i := range ticks {
				ticks[i].Label = strconv.FormatFloat(ticks[i].Value, 'f', -1, 64)
			}
		}
		return ticks
	}
	var choices [][]plot.Tick
	if last-first <= 4 {
		choices = append(choices, every(1, 1, 2, 5), every(1, 1, 3))
		if len(choices[0]) < 3 {
			return nil
		}
	}
	for _, stride := range []int{1, 2, 3, 5, 10, 20, 50, 100, 200, 300} {
		if (last-first)/stride <= 30 {
			choices = append(choices, every(stride, 1))
		}
	}
	return choices
}

// RoundStep returns the least of 1, 2 and 5 times a power of ten that is at
// least x, which must be positive and finite.
func RoundStep(x float64) float64 {
	for _, m := range []int64{1, 2, 5} {
		step := decimal(m, exponent(x))
		if step >= x {
			return step
		}
	}
	return decimal(10, exponent(x))
}

// decimal returns the float64 nearest to m × 10^exp, or an infinity.
func decimal(m int64, exp int) float64 {
	v, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", m, exp), 64) // Only overflow can fail.
	return v
}

// exponent returns ⌊log₁₀ x⌋ exactly.
func exponent(x float64) int {
	_, exp, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	n, _ := strconv.Atoi(exp) // FormatFloat wrote it.
	return n
}

// Number writes x for a reader, to three significant digits or as a whole number.
func Number(x float64) string {
	if math.Abs(x) >= 100 && math.Abs(x) < 1e6 {
		return minus(strconv.FormatFloat(x, 'f', 0, 64))
	}
	return Significant(x, 3)
}

// Significant writes x for a reader, to so many significant digits.
func Significant(x float64, digits int) string {
	if Finite(x) && (math.Abs(x) < 1e-4 || math.Abs(x) >= 1e6) {
		return scientific(x, digits-1)
	}
	return minus(strconv.FormatFloat(x, 'g', digits, 64))
}

var superscript = strings.NewReplacer(
	"-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// scientific writes x as 2.5×10⁻⁷, with at most the given decimals (all, if −1).
func scientific(x float64, decimals int) string {
	if x == 0 {
		return "0"
	}
	mantissa, exp, _ := strings.Cut(strconv.FormatFloat(x, 'e', decimals, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	n, _ := strconv.Atoi(exp) // FormatFloat wrote it.
	power := "10" + superscript.Replace(strconv.Itoa(n))
	if mantissa == "1" || mantissa == "-1" {
		return minus(strings.TrimSuffix(mantissa, "1")) + power
	}
	return minus(mantissa) + "×" + power
}

func minus(s string) string { return strings.Replace(s, "-", "−", 1) }
