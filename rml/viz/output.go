package viz

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rml-notebooks/robustml/rml/internal/output"
	"github.com/rml-notebooks/robustml/rml/viz/internal/canvas"
)

const (
	screenDPI  = 192
	printDPI   = 300
	mostPixels = 100e6
)

// PNG draws the figure for a screen, at 192 dots per inch.
func (f *Figure) PNG() ([]byte, error) { return f.png(screenDPI) }

func (f *Figure) png(dpi int) ([]byte, error) { return f.render(pixels(canvas.PNG, dpi)) }

// A medium makes a canvas of a given size.
type medium func(w, h vg.Length) (canvas.Canvas, error)

func pixels(newCanvas func(w, h vg.Length, dpi int) canvas.Canvas, dpi int) medium {
	return func(w, h vg.Length) (canvas.Canvas, error) {
		if n := w.Dots(float64(dpi)) * h.Dots(float64(dpi)); n > mostPixels {
			return nil, fmt.Errorf("the picture would have %.0f million pixels and the limit is %.0f million; "+
				"lower Size or DPI, or save a PDF",
				n/1e6, mostPixels/1e6)
		}
		return newCanvas(w, h, dpi), nil
	}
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
		return fmt.Errorf("viz: %w", errNilFigure)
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
		err = output.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("viz: %w", err)
	}
	return nil
}

var errNilFigure = errors.New("the figure is nil; make one with viz.Plot")

func (f *Figure) render(m medium) ([]byte, error) {
	files, err := render(m, f)
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// render draws figures together, each to a file of its own.
func render(m medium, figures ...*Figure) (files [][]byte, err error) {
	defer func() {
		if err != nil {
			files = nil
			err = fmt.Errorf("viz: %w", err)
		}
	}()
	pages, err := compose(figures...)
	if err != nil {
		return nil, err
	}
	for _, pg := range pages {
		c, err := m(pg.size.X, pg.size.Y)
		if err != nil {
			return nil, err
		}
		pg.draw(draw.New(c))
		file, err := c.Encode()
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
