package nb

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"reflect"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

const mimePDF protocol.MIMEType = "application/pdf"

// mostPDFBytes bounds what a figure's vectors add to a notebook. A figure past
// it has so many marks that a paper is better off with its pixels.
const mostPDFBytes = 256 << 10

func showFigure(f Figure) {
	picture, err := f.PNG()
	if err != nil {
		fail(fmt.Errorf("nb.Show: %w", err))
	}
	size, err := png.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		fail(fmt.Errorf("nb.Show: the PNG method of %T returned no picture: %w", f, err))
	}
	// With a width and no height, a narrow window shrinks the picture in proportion.
	metadata := map[string]any{string(protocol.MIMEImagePNG): map[string]int{"width": (size.Width + 1) / 2}}
	display(f.AltText(), withPDF(bundle{protocol.MIMEImagePNG: picture}, f), metadata)
}

// withPDF adds the figure's vectors to its bundle, if it can draw them. They are
// only for papers, so a failure leaves the picture to be shown.
func withPDF(b bundle, f Figure) bundle {
	vectors, ok := f.(interface{ PDF() ([]byte, error) })
	if !ok || !gonbui.IsNotebook {
		return b
	}
	switch file, err := vectors.PDF(); {
	case err != nil:
		fmt.Fprintln(os.Stderr, "Warning: the figure is stored without its PDF:", err)
	case len(file) > 0 && len(file) <= mostPDFBytes:
		b[mimePDF] = file
	}
	return b
}

// longestSide is the most pixels across that every browser can draw.
const longestSide = 1 << 14

func isViewable(picture image.Image) bool {
	bounds := picture.Bounds()
	return !bounds.Empty() && max(bounds.Dx(), bounds.Dy()) <= longestSide
}

// drawn returns the picture that a *plot.Plot of gonum/plot makes, or else v. It goes by
// the type's name, since to import that package would slow every cell.
func drawn(v any) any {
	p := reflect.ValueOf(v)
	if t := p.Type().Elem(); t.PkgPath() != "gonum.org/v1/plot" || t.Name() != "Plot" {
		return v
	}
	const width, height = 6 * 72, 4 * 72 // points
	writerTo := p.MethodByName("WriterTo")
	length := func(points float64) reflect.Value { return reflect.ValueOf(points).Convert(writerTo.Type().In(0)) }
	results := writerTo.Call([]reflect.Value{length(width), length(height), reflect.ValueOf("png")})
	err, _ := reflect.TypeAssert[error](results[1])
	Check(err)
	var file bytes.Buffer
	Must(results[0].Interface().(io.WriterTo).WriteTo(&file))
	return Must(png.Decode(&file))
}

func showImage(picture image.Image) {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		fail(fmt.Errorf("nb.Show: %w", err))
	}
	size := picture.Bounds().Size()
	display(fmt.Sprintf("An image of %d×%d pixels", size.X, size.Y), bundle{protocol.MIMEImagePNG: file.Bytes()}, nil)
}
