package typeset

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"

	"github.com/rml-notebooks/robustml/internal/trail"
)

// Liberation returns the built-in font of a variant: Sans, Serif or Mono.
func Liberation(variant font.Variant) font.Font {
	return font.Font{Typeface: "Liberation", Variant: variant}
}

func builtIn() font.Collection { return liberation.Collection() }

// fallbacks are tried in order for a glyph that the chosen font lacks.
var fallbacks = sync.OnceValue(func() []font.Face {
	fonts := font.NewCache(builtIn())
	faces := []font.Face{fonts.Lookup(Liberation("Sans"), 0)}
	// DejaVu has the signs of mathematics, such as ∇ and ∈.
	if face, err := sfnt.Parse(dejavusans.TTF); err == nil {
		faces = append(faces, font.Face{Font: font.Font{Typeface: "DejaVu", Variant: "Sans"}, Face: face})
	}
	return faces
})

// Load reads a TrueType font from a file.
func Load(path string) (font.Face, error) {
	trail.Add(trail.Read, path)
	data, err := os.ReadFile(path)
	if err != nil {
		return font.Face{}, err
	}
	// Collections and PostScript outlines cannot be embedded in a PDF.
	if !bytes.HasPrefix(data, []byte{0, 1, 0, 0}) && !bytes.HasPrefix(data, []byte("true")) {
		return font.Face{}, errors.New("not a single TrueType font; use a .ttf file")
	}
	face, err := sfnt.Parse(data)
	if err == nil {
		_, err = face.Name(nil, sfnt.NameIDFamily) // An SVG file refers to the font by it.
	}
	if err != nil {
		return font.Face{}, fmt.Errorf("damaged font: %w", err)
	}
	return font.Face{Font: font.Font{Typeface: "Custom"}, Face: face}, nil
}
