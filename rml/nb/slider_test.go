package nb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
)

// speckle is a figure of random greys, which do not compress.
type speckle struct {
	side int
	alt  string
}

func (s speckle) AltText() string { return s.alt }

func (s speckle) PNG() ([]byte, error) {
	picture := image.NewGray(image.Rect(0, 0, s.side, s.side))
	_, err := rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var b bytes.Buffer
	err = errors.Join(err, png.Encode(&b, picture))
	return b.Bytes(), err
}

func square(side int) speckle { return speckle{side, fmt.Sprint("A square of ", side)} }

func ExampleSlider() {
	// Outside a notebook, the still picture is described.
	Slider("side", []int{10, 20, 40}, 20, square)
	// Output: side = 20: A square of 20
}

func TestSliderHoldsItsFramesAndKeepsTextAsText(t *testing.T) {
	const text = `"</script><b>&'%d`
	s, err := newSlider(text, []int{2, 6}, 6, func(side int) speckle { return speckle{side, text} })
	if err != nil {
		t.Fatal(err)
	}
	page, err := s.html()
	if err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var tags []string
	var got map[string]any
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			tags = append(tags, n.Data)
		}
		if slices.Contains(n.Attr, html.Attribute{Key: "class", Val: "rml-slider"}) {
			err = json.Unmarshal([]byte(n.FirstChild.Data), &got)
		}
		if n.Data == "img" && !slices.Contains(n.Attr, html.Attribute{Key: "alt", Val: text}) {
			t.Errorf("the picture has lost its text: %v", n.Attr)
		}
	}
	if want := "html head body div img p span span p small script script"; err != nil || strings.Join(tags, " ") != want {
		t.Fatalf("got %v and %v, want %s", tags, err, want)
	}
	frame := func(side int) any {
		encoded := Must(json.Marshal(Must(square(side).PNG())))
		return map[string]any{"value": fmt.Sprint(side), "alt": text, "png": strings.Trim(string(encoded), `"`)}
	}
	want := map[string]any{"version": 1.0, "name": text, "start": 1.0, "frames": []any{frame(2), frame(6)}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// together draws every frame as its first.
type together struct{ speckle }

func (f together) Flipbook(rest ...together) ([][]byte, error) {
	return slices.Repeat([][]byte{Must(f.PNG())}, 1+len(rest)), nil
}

func TestSliderLetsFiguresDrawTheirFramesTogether(t *testing.T) {
	s, err := newSlider("side", []int{2, 6}, 2, func(side int) together { return together{square(side)} })
	if err != nil || !bytes.Equal(s.Frames[0].PNG, s.Frames[1].PNG) {
		t.Errorf("the frames were drawn one by one, or %v", err)
	}
}

func TestSliderLabels(t *testing.T) {
	for want, values := range map[string][]float64{
		"0.3 0.3333 -2 100": {0.30000000000000004, 1.0 / 3, -2, 100},
		"1.00001 1.00002":   {1.00001, 1.00002},
	} {
		if got := strings.Join(sliderLabels(values), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSliderRefusals(t *testing.T) {
	try := func(name string, values []int, start int, draw func(int) Figure) error {
		s, err := newSlider(name, values, start, draw)
		if err == nil {
			_, err = s.html()
		}
		return err
	}
	draw := func(side int) Figure { return square(side) }
	for want, err := range map[string]error{
		"name is empty":              try("", []int{1, 2}, 1, draw),
		"function is nil":            try("k", []int{1, 2}, 1, nil),
		"2 to 50 values, not 1":      try("k", []int{1}, 1, draw),
		"2 to 50 values, not 51":     try("k", make([]int, 51), 0, draw),
		"the start, 3, is not among": try("k", []int{1, 2}, 3, draw),
		"the figure for 1 is nil":    try("k", []int{1, 2}, 1, func(int) Figure { return nil }),
		"frame 2: png":               try("k", []int{1, 0}, 1, draw),
		"the limit is 1 MB":          try("k", []int{1, 900}, 1, draw),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := try("k", []int{1, 850}, 1, draw); err != nil {
		t.Errorf("just under the limit: %v", err)
	}
}
