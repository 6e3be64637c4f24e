package column

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAreReadExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	c := new(Column)
	for range 5000 {
		v := r.NormFloat64() * math.Pow(10, float64(r.IntN(40)-25))
		for _, text := range []string{fmt.Sprint(v), fmt.Sprintf("%.18e", v), fmt.Sprintf("%.3f", v), fmt.Sprint(r.Uint64N(1e19))} {
			c.Add(Cell{Text: text})
		}
	}
	reader := new(Conventions).Reader(c)
	for i := range c.Len() {
		want, err := strconv.ParseFloat(c.Text(i), 64)
		if got := reader.Value(i); err != nil || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q gave %v, want %v (%v)", c.Text(i), got, want, err)
		}
	}
}

// The short cut for plain numbers changes no value, and a cell keeps its text.
func FuzzPlain(f *testing.F) {
	for _, text := range []string{
		"0", "-0.0", "007", "1,50", "1,234", "-12.345", "0.123", "1234.567", "1.5e-07", "1E+99", "1e-00", "1.234e+05",
		"0.10000000000000001", "0.10000000000000002", "999.999", "1000.000", "-0", "1.0000000000000000000001",
		"9007199254740993", "99999999999999999999", "0.000000000000000000000000001", "1.\xff\xb9345678",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var c Column
		c.Add(Cell{Text: text})
		if c.Text(0) != text {
			t.Fatalf("stored %q as %q", text, c.Text(0))
		}
		p, isPlain := scanPlain(text)
		if kept, ok := c.plain(0); kept != p || ok != isPlain {
			t.Fatalf("%q is %+v, and %+v once stored", text, p, kept)
		}
		n, isNumber := ParseNumber(text)
		if !isPlain || !isNumber || p.mark != 0 && !p.grouped && !math.IsNaN(n.Point+n.Comma) {
			return // before an exponent, a mark never parts thousands
		}
		for _, comma := range []bool{false, true} {
			if got, want := p.value(text, comma), either(n.Point, n.Comma, comma); got != want || p.long != n.Long {
				t.Fatalf("%q gave %v and %+v, want %+v", text, got, p, n)
			}
		}
	})
}
