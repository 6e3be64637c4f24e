package viz

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"
)

func TestFlipbookMovesOnlyTheData(t *testing.T) {
	curve := func(height float64) Layer { return Line(ramp, []float64{0, height / 2, height}).Named("kept") }
	field := func(scale float64) *Figure {
		return Plot(Surface(func(x, _ float64) float64 { return scale * x })).XLim(0, 1).YLim(0, 1)
	}
	pages, err := compose(
		Panels(2, Plot(curve(1)), field(1)),
		Panels(2, Plot(Line([]int{-5, 9}, []int{0, 0}).Named("new"), curve(12345)), field(50)).
			Title(strings.Repeat("A long title. ", 12)).Note("A note."),
		Panels(2, Plot(curve(-3)), field(2)),
	)
	if err != nil {
		t.Fatal(err)
	}
	limits := func(c *chart) [6]float64 {
		return [6]float64{c.plot.X.Min, c.plot.X.Max, c.plot.Y.Min, c.plot.Y.Max, c.colourScale.lo, c.colourScale.hi}
	}
	if l := limits(pages[0].charts[0]); l[0] > -5 || l[1] < 9 || l[2] > -3 || l[3] < 12345 {
		t.Errorf("the limits %v do not cover every frame", l)
	}
	if l := limits(pages[0].charts[1]); l[5] < 49 || l[3] != 1 {
		t.Errorf("the limits %v should be the second panel's own, with every frame's colours", l)
	}
	for frame, pg := range pages {
		for i, c := range pg.charts {
			if first := pages[0].charts[i]; pg.size != pages[0].size || c.area != first.area || limits(c) != limits(first) {
				t.Errorf("frame %d, panel %d: %v at %v, and at first %v at %v", frame, i, limits(c), c.area, limits(first), first.area)
			}
		}
	}
	if a, b := pages[0].charts[0].layers[0], pages[1].charts[0].layers[1]; a.look.colour != b.look.colour {
		t.Errorf("a layer changes colour from %v to %v", a.look.colour, b.look.colour)
	}
}

func TestFlipbookIsSmallAndFaithful(t *testing.T) {
	f := Plot(Func(math.Sin, 0, 6).Named("sine"), Points(ramp, ramp).Named("rows"), Line(ramp, ramp).Spread(ramp, 0.2))
	decode := func(file []byte, err error) image.Image {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		return picture
	}
	frames, err := f.Flipbook(f)
	if err != nil {
		t.Fatal(err)
	}
	whole, err := f.PNG()
	got, want := decode(frames[0], nil), decode(whole, err)
	if !bytes.Equal(frames[0], frames[1]) || got.Bounds() != want.Bounds() || 2*len(frames[0]) > len(whole) {
		t.Fatalf("frames of %d and %d bytes and %v, for a picture of %d and %v",
			len(frames[0]), len(frames[1]), got.Bounds(), len(whole), want.Bounds())
	}
	level := func(a, b uint32) uint32 { return (max(a, b) - min(a, b)) >> 8 }
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			r, g, b, _ := got.At(x, y).RGBA()
			r0, g0, b0, _ := want.At(x, y).RGBA()
			if max(level(r, r0), level(g, g0), level(b, b0)) > 24 {
				t.Fatalf("pixel (%d, %d) is %v, want about %v", x, y, got.At(x, y), want.At(x, y))
			}
		}
	}
}

func TestFlipbookRefusesUnlikeFrames(t *testing.T) {
	plot := func() *Figure { return Plot(Line(ramp, ramp)) }
	for want, second := range map[string]*Figure{
		"frame 2: its panels differ": Panels(2, plot(), plot()),
		"frame 2: its size differs":  plot().Size(4, 3),
		"frame 2: its axes differ":   plot().LogY(),
		"frame 2: layer 1":           Plot(Line(ramp, ramp[:1])),
		"frame 2: the figure is nil": nil,
	} {
		if _, err := plot().Flipbook(second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
