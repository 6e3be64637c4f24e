package viz

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

var ramp = []float64{0, 1, 2}

func TestMisuseIsAnErrorThatNamesTheCause(t *testing.T) {
	line := Line(ramp, ramp)
	for want, f := range map[string]*Figure{
		`layer 2 (Line "a"): x has 3 values and y has 1`: Plot(line, Line(ramp, ramp[:1]).Named("a")),
		"Band has 1 low and 3 high":                      Plot(line.Band(ramp[:1], ramp)),
		"Spread has 0 values":                            Plot(line.Spread(nil, 2)),
		"ColourBy has 1 values":                          Plot(Points(ramp, ramp).ColourBy("", ramp[:1])),
		"both Colour and ColourBy":                       Plot(Points(ramp, ramp).ColourBy("", ramp).Colour(Red)),
		"Bins does not apply to Line":                    Plot(line.Bins(3)),
		"Dash does not apply to Points":                  Plot(Points(ramp, ramp).Dash(Dotted)),
		"Bins is 0":                                      Plot(Hist(ramp).Bins(0)),
		"Opacity is NaN":                                 Plot(line.Opacity(math.NaN())),
		"Width is -1":                                    Plot(line.Width(-1)),
		"Colour is nil":                                  Plot(line.Colour(nil)),
		"unknown Marker":                                 Plot(line.Marker(99)),
		"layer 1 is empty":                               Plot(Layer{}.Colour(Red)),
		"function is nil":                                Plot(Func(nil, 0, 1)),
		"range is 1 to 0":                                Plot(Func(math.Sin, 1, 0)),
		"row 1 has 1 values":                             Plot(Heat([][]int{{1, 2}, {3}})),
		"Rows has 2 names for 1":                         Plot(Heat([][]int{{1}}).Rows("a", "b")),
		`format "%d"`:                                    Plot(Heat([][]int{{1}}).Values("%d")),
		"cannot have a log axis":                         Plot(Heat([][]int{{1}})).LogX(),
		"class 2 has no name":                            Plot(Zones(func(_, _ float64) int { return 2 }, "a", "b")),
		"XLim is 2 to 1":                                 Plot(line).XLim(2, 1),
		"XTicks has 1 labels":                            Plot(line).XTicks(ramp, "a"),
		"give inches":                                    Plot(line).Size(800, 600),
		"no room for the data":                           Plot(line).Size(1, 1).FontSize(40),
		"million pixels":                                 Panels(1, slices.Repeat([]*Figure{Plot(line)}, 30)...).Size(50, 0),
		"unknown Font":                                   Plot(line).Font("Comic"),
		"not a single TrueType":                          Plot(line).FontFile("doc.go"),
		"ShareY applies to Panels":                       Plot(line).ShareY(),
		"Panels has 0 columns":                           Panels(0, Plot()),
		"Panels has no figures":                          Panels(2),
		"panel 2 is nil":                                 Panels(2, Plot(), nil),
		"panel 2: layer 1":                               Panels(2, Plot(), Plot(line.Width(0))),
		"cannot hold panels":                             Panels(1, Panels(1, Plot())),
		"after Edit":                                     Plot(line).Edit(func(p *plot.Plot) { p.X.Max = math.NaN() }),
		"figure is nil":                                  nil,
	} {
		f.AltText() // A notebook may ask for this first.
		if _, err := f.PNG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestPointsLieWhereTheTicksSay(t *testing.T) {
	s := record(t, Plot(Line([]float64{1, 10, 100}, []float64{4, 8, 6})).LogX().ReverseX())
	line := s.drawn(Blue, false)[0].points
	for i, at := range [][2]string{{"1", "4.0"}, {"10", "8.0"}, {"100", "6.0"}} {
		x, y := s.find(at[0])[0], s.find(at[1])[0]
		if want := (vg.Point{X: centre(x.Min, x.Max).X, Y: centre(y.Min, y.Max).Y}); !near(line[i].X, want.X) || !near(line[i].Y, want.Y) {
			t.Errorf("point %v is at %v, but its ticks are at %v", at, line[i], want)
		}
	}
	if line[0].X < line[2].X {
		t.Error("the axis is not reversed")
	}
}

func TestLinesBreakAtNaNAndStepsHold(t *testing.T) {
	s := record(t, Plot(Line([]int{0, 1, 2, 3, 4}, []float64{0, 1, math.NaN(), 1, 0}), Steps(ramp[:2], ramp[:2])))
	if got := len(s.drawn(Blue, false)); got != 2 {
		t.Errorf("the line has %d parts, want 2", got)
	}
	if p := s.drawn(Orange, false)[0].points; len(p) != 3 || p[1] != (vg.Point{X: p[2].X, Y: p[0].Y}) {
		t.Errorf("the step is %v, want it to run across and then up", p)
	}
}

func TestLongLineKeepsItsSpike(t *testing.T) {
	x, y := make([]float64, 100_000), make([]float64, 100_000)
	for i := range x {
		x[i] = float64(i)
	}
	y[54_321] = 1
	s := record(t, Plot(Line(x, y)).YLim(-1, 1))
	var points []vg.Point
	for _, part := range s.drawn(Blue, false) {
		points = append(points, part.points...)
	}
	if !slices.ContainsFunc(points, func(p vg.Point) bool { return near(p.Y, s.page.charts[0].area.Max.Y) }) || len(points) > 10_000 {
		t.Errorf("the line has %d points, want far fewer than given, with the spike among them", len(points))
	}
}

func TestHistogramCounts(t *testing.T) {
	binned := func(l Layer) Layer { return record(t, Plot(l)).page.charts[0].layers[0] }
	for _, test := range []struct {
		layer          Layer
		edges, heights []float64
	}{
		{Hist([]int{1, 3, 3}), []float64{0.5, 1.5, 2.5, 3.5}, []float64{1, 0, 2}},
		{Hist([]float64{0, 0.5, 2, 3, 4}).Bins(2), []float64{0, 2, 4}, []float64{2, 3}},
		{Hist([]float64{0, 0.5, 1, 4}).Bins(2).Density(), []float64{0, 2, 4}, []float64{0.375, 0.125}},
		{Hist([]float64{0.05, 0.3, 0.48}), []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5}, []float64{1, 0, 0, 1, 1}},
	} {
		if got := binned(test.layer); !slices.Equal(got.x, test.edges) || !slices.Equal(got.y, test.heights) {
			t.Errorf("%v: got %v over %v, want %v over %v", test.layer.x, got.y, got.x, test.heights, test.edges)
		}
	}
}

func TestHeatPutsValuesUnderTheirNames(t *testing.T) {
	s := record(t, Plot(Heat([][]int{{11, 12}, {21, 22}}).Rows("top", "bottom").Columns("left", "right").Values("v%.0f")))
	at := func(text string) vg.Point { b := s.find(text)[0]; return centre(b.Min, b.Max) }
	if !near(at("v12").X, at("right").X) || !near(at("v12").Y, at("top").Y) || at("top").Y < at("bottom").Y {
		t.Errorf("row 0, column 1 is at %v; its names are at %v and %v", at("v12"), at("top"), at("right"))
	}
}

func TestSeriesDifferWithoutColour(t *testing.T) {
	layers := manyLines(6)
	layers[4] = layers[4].Dash(Dashed).Colour(Blue) // The others must leave these alone.
	dashes, colours := make(map[Dash]bool), make(map[color.NRGBA]bool)
	for _, l := range record(t, Plot(layers...)).page.charts[0].layers {
		dashes[l.look.dash], colours[l.look.colour] = true, true
	}
	if len(dashes) != 6 || len(colours) != 6 {
		t.Errorf("6 lines have %d dashes and %d colours", len(dashes), len(colours))
	}
}

func TestLegendCoversNoData(t *testing.T) {
	s := record(t, Plot(manyLines(8)...).Size(3.25, 0))
	first, last := s.find("series 0")[0], s.find("series 7")[0]
	if last.Max.Y >= first.Min.Y || last.Min.Y <= s.page.charts[0].area.Max.Y {
		t.Errorf("entries at %v and %v, want them wrapped above %v", first, last, s.page.charts[0].area)
	}
}

func TestPanelsLineUpAndShareWhatAgrees(t *testing.T) {
	a, b := Line(ramp, ramp).Named("a"), Line(ramp, []float64{0, 5e4, 1e5}).Named("b")
	s := record(t, Panels(2, Plot(b), Plot(a, b).Title("two\nlines"), Plot(b, a), Plot(a)).Labels("across", "up"))
	for text, want := range map[string]int{"a": 1, "b": 1, "across": 2, "up": 2} {
		if got := len(s.find(text)); got != want {
			t.Errorf("%q is written %d times, want %d", text, got, want)
		}
	}
	if len(s.drawn(Orange, false)) != 1 {
		t.Error("b, alone in the first panel, lacks the colour it has in the legend")
	}
	c := s.page.charts
	if !near(c[0].area.Max.Y, c[1].area.Max.Y) || !near(c[1].area.Min.X, c[3].area.Min.X) || !near(c[0].area.Size().X, c[3].area.Size().X) {
		t.Error("the data areas do not line up")
	}

	s = record(t, Panels(2, Plot(a.Colour(Red)), Plot(a.Colour(Green), b)).ShareY())
	if got := len(s.find("a")); got != 2 {
		t.Errorf("entries that disagree are written %d times, want 2", got)
	}
	if c := s.page.charts; c[0].plot.Y.Max != c[1].plot.Y.Max {
		t.Error("ShareY left the limits apart")
	}
}

func TestEditReachesThePlot(t *testing.T) {
	extra := plotter.NewFunction(func(float64) float64 { return 1 })
	extra.Color = Purple
	s := record(t, Plot(Line(ramp, ramp)).Edit(func(p *plot.Plot) {
		p.Title.Text, p.X.Max = "edited", 50
		p.Add(extra)
	}))
	if len(s.find("edited")) != 1 || len(s.find("50")) != 1 || len(s.drawn(Purple, false)) == 0 {
		t.Errorf("the edit is not all there: %q", s.text())
	}
}

func TestLayersCopyTheirData(t *testing.T) {
	y := []float64{1, 2, 3}
	f := Plot(Line(ramp, y))
	before := f.AltText()
	y[2] = 99
	if after := f.AltText(); after != before {
		t.Errorf("%q became %q", before, after)
	}
}
