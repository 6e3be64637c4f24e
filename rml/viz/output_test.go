package viz

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
)

const symbols = "λ γ β₀ R² ‖w‖ − ŷ ≤ → ∇ ∈"

func gallery() *Figure {
	return Panels(2,
		Plot(Line(ramp, ramp).Named("a").Spread(ramp, 0.2), Points(ramp, ramp), Mark(1, 1, "m")).Title(symbols),
		Plot(Surface(math.Hypot)).Labels("x", "y"),
		Plot(Surface(math.Max)),
		Plot(Surface(math.Min)),
		Plot(Zones(func(x, y float64) int { return int(x+y) % 2 }, "even", "odd")),
	)
}

func TestSameBytesEveryTime(t *testing.T) {
	f := gallery()
	for name, encode := range map[string]func() ([]byte, error){"PNG": f.PNG, "SVG": f.SVG, "PDF": f.PDF} {
		files := make([][]byte, map[string]int{"PNG": 2, "SVG": 2, "PDF": 6}[name])
		var wg sync.WaitGroup
		for i := range files {
			wg.Go(func() { files[i], _ = encode() })
		}
		wg.Wait()
		if len(files[0]) == 0 || len(slices.CompactFunc(files, bytes.Equal)) != 1 {
			t.Errorf("%s differs from one drawing to the next", name)
		}
	}
}

func TestPNGSizeAndContent(t *testing.T) {
	f := Plot(Heat([][]int{{0}, {1}})).Colours(Greys).DPI(100)
	data, err := f.PNG()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if size := img.Bounds().Size(); size.X != 1248 || size.Y != 730 {
		t.Errorf("size is %v, want 6.5 by 3.8 inches at 192 dpi", size)
	}
	grey := func(y int) uint8 { return color.GrayModel.Convert(img.At(600, y)).(color.Gray).Y }
	if grey(150) != 255 || grey(550) != 0 {
		t.Errorf("the rows are %d over %d, want white over black", grey(150), grey(550))
	}

	path := filepath.Join(t.TempDir(), "new", "f.PNG")
	if err := f.Size(3, 2).Save(path); err != nil {
		t.Fatal(err)
	}
	data, _ = os.ReadFile(path)
	if c, err := png.DecodeConfig(bytes.NewReader(data)); err != nil || c.Width != 300 || c.Height != 200 {
		t.Errorf("saved %+v, %v; want 300 by 200", c, err)
	}
}

func TestSymbolsHaveGlyphsInEveryFont(t *testing.T) {
	custom := filepath.Join(t.TempDir(), "go.ttf")
	if err := os.WriteFile(custom, goregular.TTF, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, f := range []*Figure{Plot().Font(Sans), Plot().Font(Serif), Plot().Font(Mono), Plot().FontFile(custom)} {
		if text := record(t, f.Title(symbols).Labels(symbols, "")).text(); strings.Contains(text, "□") {
			t.Errorf("font %q%s: %s", f.font, f.fontFile, text)
		}
		if data, err := f.PDF(); err != nil || !bytes.Contains(data, []byte("/FontFile2")) {
			t.Errorf("font %q%s is not embedded: %v", f.font, f.fontFile, err)
		}
	}
}

func TestPDFTextSurvivesPoppler(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	path := filepath.Join(t.TempDir(), "f.pdf")
	if err := gallery().Title(`a) \ (b`).Save(path); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("pdftotext", path, "-").CombinedOutput()
	for _, want := range []string{"λ γ β0 R2 ‖w‖ − ŷ ≤ →", `a) \ (b`} {
		if err != nil || !strings.Contains(string(out), want) || strings.Contains(string(out), "Error") {
			t.Errorf("pdftotext gave %q, %v; want %q", out, err, want)
		}
	}
}

func TestTextStaysTextInSVG(t *testing.T) {
	const title = `</text><script>x</script> & "$a^b_c$" <text x="`
	data, err := Plot().Title(title).Note("\x00\xff").SVG()
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for d := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "script" {
				t.Error("the title became markup")
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
	if !slices.Contains(texts, title) || !bytes.Contains(data, []byte("Arial")) {
		t.Errorf("the title, or its fallback font, is not in %s", data)
	}
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "f.svg")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if Plot(Line(ramp, ramp[:1])).Save(path) == nil || Plot().Save(filepath.Join(dir, "f.gif")) == nil || Plot().Save(filepath.Join(path, "f.svg")) == nil {
		t.Error("a bad figure, format or folder was saved")
	}
	data, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); string(data) != "old" || len(files) != 1 {
		t.Errorf("the folder holds %v, and the file %q", files, data)
	}
}

func BenchmarkDraw(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	index, x, y := make([]int, 100_000), make([]float64, 100_000), make([]float64, 100_000)
	for i := range x {
		index[i], x[i], y[i] = i, r.NormFloat64(), r.NormFloat64()
	}
	curves := Tradeoff(uCurve(1, 2, 3, 4, 5))
	disc := func(x, y float64) int { return min(1, int(math.Hypot(x, y))) }
	for _, test := range []struct {
		name   string
		encode func() ([]byte, error)
	}{
		{"tradeoff", curves.PNG},
		{"tradeoff-svg", curves.SVG},
		{"tradeoff-pdf", curves.PDF},
		{"4-panels", Panels(2, curves, curves, curves, curves).PNG},
		{"zones", Plot(Zones(disc, "in", "out"), Points(x[:500], y[:500])).PNG},
		{"surface", Plot(Surface(math.Hypot)).PNG},
		{"100k-points", Plot(Points(x, y)).PNG},
		{"100k-line", Plot(Line(index, y)).PNG},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := test.encode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
