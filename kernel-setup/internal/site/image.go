package site

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	_ "image/gif" // The sizes of figures are read from their headers.
	_ "image/jpeg"
	_ "image/png"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

const svg = "image/svg+xml"

// imageTypes are the images that a page shows, best first.
var imageTypes = []string{svg, "image/png", "image/jpeg", "image/gif"}

// dataURL returns one of a bundle's images as a URL.
func dataURL(b notebook.Bundle, mediaType string) string {
	data := b.Text(mediaType)
	if mediaType == svg {
		data = base64.StdEncoding.EncodeToString([]byte(data))
	}
	return "data:" + mediaType + ";base64," + strings.Join(strings.Fields(data), "")
}

// figure shows an image at the width it asks for, with the output's plain text
// as its alternative.
func figure(out *notebook.Output, mediaType string) (string, error) {
	size := ""
	if mediaType != svg {
		pixels, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(out.Data.Text(mediaType))))
		if err != nil || pixels.Width == 0 {
			return "", fmt.Errorf("the %s image is damaged", mediaType)
		}
		width := cmp.Or(out.Width(mediaType), float64(pixels.Width))
		size = fmt.Sprintf(` width="%.0f" height="%.0f"`, width, width*float64(pixels.Height)/float64(pixels.Width))
	}
	alt := cmp.Or(out.Data.Text("text/plain"), "Figure")
	return fmt.Sprintf(`<img alt="%s"%s src="%s">`, html.EscapeString(alt), size, html.EscapeString(dataURL(out.Data, mediaType))), nil
}

// embed returns the data URL of a cell's attachment, or of an image file
// relative to the notebook.
func (w *writer) embed(source *url.URL) (string, error) {
	if source.Scheme == "attachment" {
		name, _ := url.PathUnescape(source.Opaque)
		for _, mediaType := range imageTypes {
			if bundle := w.cell.Attachments[name]; bundle.Text(mediaType) != "" {
				return dataURL(bundle, mediaType), nil
			}
		}
		return "", fmt.Errorf("the cell has no attached image %q", name)
	}
	mediaType := mime.TypeByExtension(filepath.Ext(source.Path))
	if !strings.HasPrefix(mediaType, "image/") {
		return "", fmt.Errorf("%q is not the name of an image file", source.Path)
	}
	data, err := os.ReadFile(filepath.Join(w.dir, source.Path))
	if err != nil {
		return "", fmt.Errorf("missing image: %w", err)
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}
