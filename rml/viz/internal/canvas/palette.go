package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// quantise redraws an opaque picture in at most 256 of its own colours. It takes them
// one by one, each time the colour whose pixels are worst served so far. So flat
// areas keep their exact colour, and nothing is dithered, which would not compress.
func quantise(picture image.Image) *image.Paletted {
	type shade struct {
		color.RGBA
		pixels   int
		distance int // squared, to the nearest chosen colour
		nearest  uint8
	}
	bounds := picture.Bounds()
	source := image.NewRGBA(bounds)
	draw.Draw(source, bounds, picture, bounds.Min, draw.Src)

	var shades []shade // in order of appearance, so that ties break the same way every time
	known := map[[4]uint8]int32{}
	shadeOf := make([]int32, len(source.Pix)/4)
	for i := range shadeOf {
		p := [4]uint8(source.Pix[4*i:])
		k, ok := known[p]
		if !ok {
			k = int32(len(shades))
			known[p] = k
			shades = append(shades, shade{RGBA: color.RGBA{p[0], p[1], p[2], p[3]}, distance: math.MaxInt32})
		}
		shadeOf[i] = k
		shades[k].pixels++
	}

	out := image.NewPaletted(bounds, nil)
	for entry := range min(256, len(shades)) {
		worst := shades[0]
		for _, s := range shades {
			if int64(s.pixels)*int64(s.distance) > int64(worst.pixels)*int64(worst.distance) {
				worst = s
			}
		}
		out.Palette = append(out.Palette, worst.RGBA)
		for k := range shades {
			s := &shades[k]
			r, g, b := int(s.R)-int(worst.R), int(s.G)-int(worst.G), int(s.B)-int(worst.B)
			distance := r*r + g*g + b*b
			if distance < s.distance {
				s.distance = distance
				s.nearest = uint8(entry)
			}
		}
	}
	for i, k := range shadeOf {
		out.Pix[i] = shades[k].nearest
	}
	return out
}
