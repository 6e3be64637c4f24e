package viz

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/viz/internal/canvas"
)

const (
	screenDPI  = 192
	printDPI   = 300
	mostPixels = 100e6
)

// PNG draws the figure for a screen, at 192 dots per inch.
func (f *Figure) PNG() ([]byte, error) { return f.png(screenDPI) }

func (f *Figure) png(dpi int) ([]byte, error) {
	return f.render(func(w, h vg.Length) (canvas.Canvas, error) {
		if pixels := w.Dots(float64(dpi)) * h.Dots(float64(dpi)); pixels > mostPixels {
			return nil, fmt.Errorf("the picture would have %.0f million pixels and the limit is %.0f million; lower Size or DPI, or save a PDF",
				pixels/1e6, mostPixels/1e6)
		}
		return canvas.PNG(w, h, dpi), nil
	})
}

// SVG draws the figure as an SVG file, in which text stays text.
func (f *Figure) SVG() ([]byte, error) {
	return f.render(func(w, h vg.Length) (canvas.Canvas, error) { return canvas.SVG(w, h, f.AltText()), nil })
}

// PDF draws the figure as a PDF file, with its fonts embedded.
func (f *Figure) PDF() ([]byte, error) {
	return f.render(func(w, h vg.Length) (canvas.Canvas, error) { return canvas.PDF(w, h, f.AltText()), nil })
}

// Save writes the figure in the format that the path ends with: .png, .svg or
// .pdf. It makes the folder if need be. A file at the path is replaced in one
// step, and is left as it was if anything fails.
func (f *Figure) Save(path string) error {
	if f == nil {
		return errNilFigure
	}
	var (
		data []byte
		err  error
	)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		data, err = f.png(cmp.Or(f.dpi, printDPI))
	case ".svg":
		data, err = f.SVG()
	case ".pdf":
		data, err = f.PDF()
	default:
		return fmt.Errorf("viz: cannot tell the format of %q; end the name with .png, .svg or .pdf", path)
	}
	if err != nil {
		return err
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		err = renameio.WriteFile(path, data, 0o666)
	}
	if err != nil {
		return fmt.Errorf("viz: saving %s: %w", path, err)
	}
	return nil
}

var errNilFigure = errors.New("viz: the figure is nil; make one with viz.Plot")

func (f *Figure) render(newCanvas func(w, h vg.Length) (canvas.Canvas, error)) (data []byte, err error) {
	if f == nil {
		return nil, errNilFigure
	}
	defer func() {
		if err != nil {
			data, err = nil, fmt.Errorf("viz: %w", err)
		}
	}()
	pg, err := newPage(f)
	if err != nil {
		return nil, err
	}
	if err := pg.layOut(); err != nil {
		return nil, err
	}
	c, err := newCanvas(pg.size.X, pg.size.Y)
	if err != nil {
		return nil, err
	}
	pg.draw(draw.New(c))
	return c.Encode()
}
