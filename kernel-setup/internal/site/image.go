package site

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	_ "image/gif" // The sizes of figures are read from their headers.
	_ "image/jpeg"
	_ "image/png"
	"math"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	_ "golang.org/x/image/webp" // Its size is read like the others'.

	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

const (
	svg     = "image/svg+xml"
	png     = "image/png"
	pdfType = "application/pdf"
)

// mediaTypes has the images that a page can show, by the ends of their names.
var mediaTypes = map[string]string{
	".svg": svg, ".png": png, ".jpg": "image/jpeg", ".jpeg": "image/jpeg",
	".gif": "image/gif", ".webp": "image/webp", ".avif": "image/avif",
}

// A picture is an image that is ready to show.
type picture struct {
	URL           template.URL
	Alt           string
	Width, Height int    // In CSS pixels; 0 if unknown.
	pdf           []byte // The same picture in vectors, if its cell gave one.
}

// IsFile reports whether the picture can be opened by itself.
func (p picture) IsFile() bool { return !strings.HasPrefix(string(p.URL), "data:") }

// imageType returns the best kind of image in a bundle, or "".
func imageType(b notebook.Bundle) string {
	for _, mediaType := range []string{svg, png, "image/jpeg", "image/webp", "image/gif"} {
		if _, ok := b[mediaType]; ok {
			return mediaType
		}
	}
	return ""
}

func imageData(b notebook.Bundle, mediaType string) ([]byte, error) {
	text := b.Text(mediaType)
	data, err := base64.StdEncoding.DecodeString(text)
	switch {
	case err == nil:
		return data, nil
	case mediaType == svg: // It is in base 64 only if JupyterLab attached it to a cell.
		return []byte(text), nil
	}
	return nil, fmt.Errorf("the %s image is damaged", mediaType)
}

// vectors returns the PDF in a bundle, or nil if it has none that is sound.
func vectors(b notebook.Bundle) []byte {
	data, err := imageData(b, pdfType)
	if err != nil || !bytes.HasPrefix(data, []byte("%PDF-")) {
		return nil
	}
	return data
}

// defaultAlt is the alternative text of a picture that was given none.
const defaultAlt = "Figure"

// picture adds an image of pixels to the sheet. A width of 0 means that of its pixels.
func (sh *sheet) picture(mediaType string, data []byte, alt string, width float64) (picture, error) {
	p := picture{URL: sh.image(mediaType, data), Alt: cmp.Or(alt, defaultAlt)}
	pixels, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || pixels.Width == 0 {
		return p, fmt.Errorf("the %s image is damaged", mediaType)
	}
	width = cmp.Or(width, float64(pixels.Width))
	p.Width, p.Height = int(math.Round(width)), int(math.Round(width*float64(pixels.Height)/float64(pixels.Width)))
	return p, nil
}

// image adds an image under a name that its content gives it. An SVG is never a
// file, since one that is opened by itself can run scripts.
func (sh *sheet) image(mediaType string, data []byte) template.URL {
	if mediaType == svg {
		return dataURL(mediaType, data)
	}
	sum := sha256.Sum256(data)
	return sh.carry(fmt.Sprintf("%s/%x.%s", imageFolder, sum[:8], path.Base(mediaType)), mediaType, data)
}

// carry adds a file that the sheet needs, and returns its address.
func (sh *sheet) carry(file, mediaType string, data []byte) template.URL {
	if sh.inline() {
		return dataURL(mediaType, data)
	}
	sh.files[file] = data
	return template.URL(address(sh.File, file, ""))
}

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

// embed adds a cell's attachment, or an image file relative to the sheet.
func (sh *sheet) embed(source *url.URL, attachments map[string]notebook.Bundle) (template.URL, error) {
	if source.Scheme == "attachment" {
		name, _ := url.PathUnescape(source.Opaque)
		mediaType := imageType(attachments[name])
		if mediaType == "" {
			return "", fmt.Errorf("the cell has no attached image %q", name)
		}
		data, err := imageData(attachments[name], mediaType)
		return sh.image(mediaType, data), err
	}
	mediaType, ok := mediaTypes[strings.ToLower(path.Ext(source.Path))]
	if !ok {
		return "", fmt.Errorf("%q is not the name of an image file", source.Path)
	}
	data, err := os.ReadFile(filepath.Join(sh.dir, source.Path))
	if err != nil {
		return "", fmt.Errorf("missing image: %w", err)
	}
	return sh.image(mediaType, data), nil
}
