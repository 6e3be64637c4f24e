package grid

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// checkDecimal holds whatever ScanDecimal accepts to its text and to strconv's value.
func checkDecimal(t *testing.T, text string) (accepted int) {
	t.Helper()
	d, n := ScanDecimal([]byte(text), true)
	if n == 0 {
		return 0
	}
	want, err := strconv.ParseFloat(strings.Replace(text[:n], ",", ".", 1), 64)
	if err != nil || math.Float64bits(d.Float()) != math.Float64bits(want) || d.String() != text[:n] {
		t.Fatalf("%q gave %q = %v, want %v (%v)", text[:n], d.String(), d.Float(), want, err)
	}
	return n
}

func TestDecimalsAreExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		v := r.NormFloat64() * math.Pow(10, float64(r.IntN(40)-25))
		for _, text := range []string{
			strconv.FormatFloat(v, 'g', -1, 64), fmt.Sprintf("%.18e", v), fmt.Sprintf("%.3f", v), strconv.FormatUint(r.Uint64N(1e19), 10),
		} {
			for _, tail := range []string{"", ";12345678"} {
				if n := checkDecimal(t, text+tail); n != len(text) {
					t.Fatalf("read %d bytes of %q", n, text)
				}
			}
		}
	}
}

// The hard cases are on the midpoint of two floats, and just beside it.
func TestDecimalsRoundToEven(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		odd := new(big.Float).SetUint64(1<<53 | r.Uint64N(1<<53) | 1)
		middle := odd.SetMantExp(odd, -r.IntN(70))
		for digits := 16; digits <= 18; digits++ {
			if text := middle.Text('e', digits); checkDecimal(t, text) != len(text) {
				t.Fatalf("did not read %q", text)
			}
		}
	}
}

func FuzzDecimal(f *testing.F) {
	for _, text := range []string{"0", "-0.0", "007", "1,50", "1.5e-07", "1E+99", "1e-00", "9007199254740993", "99999999999999999999", "0.000000000000000000000000001", "1.\xff\xb9345678"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkDecimal(t, text)
		var c Column
		if c.Add(Cell{Text: text}); c.Text(0) != text {
			t.Fatalf("stored %q as %q", text, c.Text(0))
		}
	})
}
