package axis

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTicksAreRound(t *testing.T) {
	for _, test := range []struct {
		ticker Ticker
		lo, hi float64
		want   string
	}{
		{Ticker{}, -0.04, 1.04, "0.0 0.2 0.4 0.6 0.8 1.0"},
		{Ticker{}, -31, 12, "−30 −20 −10 0 10"},
		{Ticker{}, 0, 4e-7, "0 10⁻⁷ 2×10⁻⁷ 3×10⁻⁷ 4×10⁻⁷"},
		{Ticker{}, -math.MaxFloat64, math.MaxFloat64, "−10³⁰⁸ 0 10³⁰⁸"},
		{Ticker{Whole: true}, 0.9, 3.1, "1 2 3"},
		{Ticker{Log: true}, 0.9, 55, "1 2 5 10 20 50"},
		{Ticker{Log: true}, 2.1, 4.2, "2.5 3.0 3.5 4.0"},
		{Ticker{Log: true}, 1e-9, 2, "10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰"},
	} {
		ticker := test.ticker
		ticker.Length, ticker.Spacing = 300, 45
		ticker.Room = func(label string) float64 { return 6 * float64(utf8.RuneCountInString(label)) }
		var labels []string
		for _, tick := range ticker.Ticks(test.lo, test.hi) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != test.want {
			t.Errorf("%v to %v: got %s, want %s", test.lo, test.hi, got, test.want)
		}
	}
}
