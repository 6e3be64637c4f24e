package viz

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/output"
	"github.com/rml-notebooks/robustml/rml/viz/internal/canvas"
)

const (
	screenDPI = 192
	printDPI  = 300
)

// PNG draws the figure for a screen, at 192 dots per inch.
func (f *Figure) PNG() ([]byte, error) { return f.render(canvas.PNG(screenDPI, false)) }

// SVG draws the figure as an SVG file, in which text stays text.
func (f *Figure) SVG() ([]byte, error) { return f.render(canvas.SVG) }

// PDF draws the figure as a PDF file, with its fonts embedded.
func (f *Figure) PDF() ([]byte, error) { return f.render(canvas.PDF) }

// Save writes the figure in the format that the path ends with: .png, .svg or
// .pdf. It makes the folder if need be. A file at the path is replaced in one
// step, and is left as it was if anything fails.
func (f *Figure) Save(path string) error {
	if f == nil {
		return fmt.Errorf("viz: %w", errNilFigure)
	}
	formats := map[string]canvas.Format{
		".png": canvas.PNG(cmp.Or(f.dpi, printDPI), false),
		".svg": canvas.SVG,
		".pdf": canvas.PDF,
	}
	format, ok := formats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return fmt.Errorf("viz: cannot tell the format of %q; end the name with .png, .svg or .pdf", path)
	}
	data, err := f.render(format)
	if err != nil {
		return err
	}
	err = os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = output.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("viz: %w", err)
	}
	return nil
}

var errNilFigure = errors.New("the figure is nil; make one with viz.Plot")

func (f *Figure) render(format canvas.Format) ([]byte, error) {
	files, err := render(format, f)
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// render draws figures together, each to a file of its own.
func render(format canvas.Format, figures ...*Figure) ([][]byte, error) {
	pages, err := compose(figures...)
	if err != nil {
		return nil, fmt.Errorf("viz: %w", err)
	}
	files := make([][]byte, len(pages))
	for i, pg := range pages {
		drawing := canvas.Drawing{Width: pg.size.X, Height: pg.size.Y, Description: figures[i].AltText(), Draw: pg.draw}
		files[i], err = format(drawing)
		if err != nil {
			return nil, fmt.Errorf("viz: %w", err)
		}
	}
	return files, nil
}
