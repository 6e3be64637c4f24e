package viz

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var extremes = []float64{
	0, 1, -1, 0.1, math.NaN(), math.Inf(1), math.Inf(-1), 1e308, -1e308, math.MaxFloat64, -math.MaxFloat64,
	math.SmallestNonzeroFloat64, 1e-308, -1e-300, 1e15, 1 + 1e-15,
}

// awkward returns n values of one of the kinds that break plots.
func awkward(r *rand.Rand, n int) []float64 {
	pick := func() float64 { return extremes[r.IntN(len(extremes))] }
	base, scale, kind := pick(), math.Pow(10, float64(r.IntN(620)-315)), r.IntN(7)
	closeness := math.Pow(10, -float64(r.IntN(17)))
	values := make([]float64, n)
	for i := range values {
		values[i] = []float64{
			base, pick(), r.NormFloat64(), scale * r.NormFloat64(), base * (1 - closeness*r.Float64()),
			float64(r.IntN(12)), math.Exp(40 * r.NormFloat64()),
		}[kind]
	}
	return values
}

func awkwardFigure(r *rand.Rand) *Figure {
	f := Plot().Labels("x label", "y label")
	if r.IntN(6) == 0 {
		rows, width := make([][]float64, r.IntN(5)), r.IntN(5)
		for i := range rows {
			rows[i] = awkward(r, width)
		}
		return f.Add(Heat(rows).Values("%.2g")).Colours(ColourMap(r.IntN(5)))
	}
	for range r.IntN(4) {
		n := []int{0, 1, 2, 3, 20}[r.IntN(5)]
		x, y, z, few := awkward(r, n), awkward(r, n), awkward(r, n), awkward(r, 3)
		l := []Layer{
			Line(x, y), Line(x, y).Spread(z, 2).Markers(), Steps(x, y).Band(y, z), Points(x, y).Band(z, y),
			Points(x, y).ColourBy("z", z), Hist(x), Hist(x).Density(), Hist(x).Bins(7), VLine(few[0]), HLine(few[0]),
			Mark(few[0], few[1], ""), Func(func(x float64) float64 { return few[0] / x }, -1, 1),
		}[r.IntN(12)]
		f.Add(l.Named(strings.Repeat("name ", r.IntN(4))))
	}
	for _, set := range []func() *Figure{f.LogX, f.LogY, f.ReverseX} {
		if r.IntN(3) == 0 {
			set()
		}
	}
	for _, limit := range []func(lo, hi float64) *Figure{f.XLim, f.YLim, f.ColourLim} {
		if v := awkward(r, 2); r.IntN(5) == 0 && v[0] <= v[1] {
			limit(v[0], v[1])
		}
	}
	return f
}

func TestAwkwardDataIsDrawnTidily(t *testing.T) {
	for seed := range uint64(600) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			f := awkwardFigure(r)
			switch seed % 3 {
			case 1:
				f.Size(3.25, 0)
			case 2:
				f = Panels(2, f, awkwardFigure(r), awkwardFigure(r))
				if seed%2 == 0 {
					f.ShareX().ShareY()
				}
			}
			s := record(t, f)
			s.checkTidy(t)
			if x, y := s.ticks(); len(x) == 0 || len(y) == 0 {
				t.Errorf("ticks are %q and %q, want some on each axis", x, y)
			}
			if f.AltText() == "" {
				t.Error("no alternative text")
			}
			if seed%40 != 0 {
				return
			}
			for _, encode := range []func() ([]byte, error){f.PNG, f.SVG, f.PDF} {
				if _, err := encode(); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestLogAxisHasTicksAndSaysWhatItClips(t *testing.T) {
	for _, y := range [][]float64{{1, 0.1, 0}, {1}, {2, 3, 8}, {5, 5}, {0, -1}, {1.01, 1.02}} {
		s := record(t, Plot(Line([]int{1, 2, 3}[:len(y)], y)).LogY())
		if _, ticks := s.ticks(); len(ticks) < 2 {
			t.Errorf("%v: ticks are %q, want at least two", y, ticks)
		}
		if got, want := strings.Contains(s.text(), "y ≤ 0 are clipped"), slices.Min(y) <= 0; got != want {
			t.Errorf("%v: note on clipping is %v, want %v", y, got, want)
		}
	}
}

func TestNothingVanishesSilently(t *testing.T) {
	nan := math.NaN()
	for want, f := range map[string]*Figure{
		"2 points not drawn":     Plot(Points([]float64{1, nan, 3}, []float64{1, 2, math.Inf(1)})),
		"1 value ≤ 0 left out":   Plot(Hist([]int{0, 1, 10})).LogX(),
		"1 cell left blank":      Plot(Heat([][]float64{{1, nan}})),
		"line at NaN":            Plot(VLine(nan)),
		"No data":                Plot(Line([]int{}, []int{})),
		"cut where x ≤ 0":        Plot(Func(math.Sqrt, 0, 5)).LogX(),
		"curve is not drawn":     Plot(Func(math.Sqrt, -1, 5)),
		"band that reaches 0":    Plot(Line([]int{1, 2}, []int{1, 2}).Spread([]float64{1, 1}, 2)).LogY(),
		"cannot reach its limit": Plot(Line([]int{1, 2}, []int{1, 2})).LogY().YLim(0, 5),
		"beyond the colour bar":  Plot(Heat([][]int{{1, 9}})).ColourLim(0, 5),
		"too small for their":    Plot(Heat([][]int{make([]int, 200)}).Values("%.2f")),
		"surface is blank":       Plot(Surface(func(x, _ float64) float64 { return math.Sqrt(x - 0.5) })),
		"lacks (U+4E2D)":         Plot().Title("中"),
		"lacks (U+1F600)":        Plot(Mark(1, 1, "😀")),
		"[b] 1 point not drawn":  Panels(2, Plot(Mark(1, 1, "")), Plot(Mark(1, nan, "")).Title("b")),
		"more":                   Plot(manyLines(300)...),
	} {
		if got := record(t, f).text(); !strings.Contains(got, want) {
			t.Errorf("the figure says %q, want %q", got, want)
		}
	}
}

func manyLines(n int) (layers []Layer) {
	for i := range n {
		layers = append(layers, Line([]int{0, 1}, []int{0, i}).Named(fmt.Sprint("series ", i)))
	}
	return layers
}

func TestLongTextWrapsOrIsCut(t *testing.T) {
	long, solid := strings.Repeat("many words ", 60), strings.Repeat("W", 5000)
	for _, width := range []float64{3.25, 6.5} {
		for _, f := range []*Figure{
			Plot(manyLines(40)...).Add(Mark(1, 39, long).Named(solid)).Title(long).Labels(solid, long).Note(long),
			Plot(Heat([][]int{{1, 2}, {3, 4}}).Rows(long, "b").Columns(solid, long).Named(long)),
		} {
			record(t, f.Size(width, 0)).checkTidy(t)
		}
	}
}
