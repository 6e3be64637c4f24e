package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

// mostDescribed bounds the layers, or panels, that alternative text describes.
const mostDescribed = 8

// AltText describes the figure for a reader who cannot see it. Unless
// [Figure.Alt] set the text, it is composed from the title, axes and layers.
func (f *Figure) AltText() string {
	if f == nil {
		return ""
	}
	return f.describe(new(Figure))
}

func (f *Figure) describe(grid *Figure) string {
	if f.alt != "" {
		return f.alt
	}
	parts := []string{f.title}
	if f.columns > 0 {
		parts = append(parts, count(len(f.panels), "panel"))
		for i, panel := range f.panels[:min(len(f.panels), mostDescribed)] {
			parts = append(parts, fmt.Sprintf("Panel %d: %s", i+1, panel.describe(f)))
		}
	} else {
		s := f.under(grid.settings)
		parts = append(parts, fmt.Sprintf("Plot of %s against %s", s.yAxis.describe("y"), s.xAxis.describe("x")))
		parts = append(parts, describeLayers(slices.Concat(f.layers, grid.layers)))
	}
	var sentences []string
	for _, part := range append(parts, f.notes...) {
		part = strings.Join(strings.Fields(part), " ")
		if part == "" {
			continue
		}
		if !strings.ContainsAny(part[len(part)-1:], ".?!") {
			part += "."
		}
		sentences = append(sentences, part)
	}
	return strings.Join(sentences, " ")
}

func (a axisSettings) describe(fallback string) string {
	if a.spacing == logarithmic {
		return cmp.Or(a.label, fallback) + " (log scale)"
	}
	return cmp.Or(a.label, fallback)
}

func describeLayers(layers []Layer) string {
	layers = slices.DeleteFunc(layers, func(l Layer) bool { return l.kind == nil || l.err != nil })
	if len(layers) == 0 {
		return ""
	}
	if len(layers) > mostDescribed { // Spend the words on the layers that have names.
		slices.SortStableFunc(layers, func(a, b Layer) int { return min(len(b.name), 1) - min(len(a.name), 1) })
	}
	var parts []string
	for _, l := range layers[:min(len(layers), mostDescribed)] {
		if name := cmp.Or(l.name, l.label); name != "" {
			parts = append(parts, name+", "+l.describe())
		} else {
			parts = append(parts, l.describe())
		}
	}
	if rest := len(layers) - len(parts); rest > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", rest))
	}
	return "It shows " + strings.Join(parts, "; ")
}

func (l *Layer) describe() string {
	switch l.kind {
	case lineKind, stepsKind:
		return "a curve" + course(l.y)
	case funcKind:
		return fmt.Sprintf("a curve for x from %s to %s", axis.Number(l.x[0]), axis.Number(l.x[1]))
	case pointsKind:
		if l.shadeLabel != "" {
			return count(len(l.x), "point") + " coloured by " + l.shadeLabel
		}
		return count(len(l.x), "point")
	case histKind:
		return "a histogram of " + count(len(l.x), "value")
	case heatKind:
		return fmt.Sprintf("a heat map of %s and %s", count(len(l.heat.cells), "row"), count(l.heat.width, "column"))
	case vLineKind:
		return "a vertical line at " + axis.Number(l.x[0])
	case hLineKind:
		return "a horizontal line at " + axis.Number(l.y[0])
	case markKind:
		return fmt.Sprintf("a mark at (%s, %s)", axis.Number(l.x[0]), axis.Number(l.y[0]))
	case arrowKind:
		return fmt.Sprintf("an arrow from (%s, %s) to (%s, %s)",
			axis.Number(l.x[0]), axis.Number(l.y[0]), axis.Number(l.x[1]), axis.Number(l.y[1]))
	case zonesKind:
		return "the decision regions of " + strings.Join(l.field.classes[:min(len(l.field.classes), 12)], ", ")
	}
	return "a colour map"
}

// course says where a curve starts, turns and ends.
func course(y []float64) string {
	y = slices.DeleteFunc(slices.Clone(y), func(v float64) bool { return !axis.Finite(v) })
	if len(y) == 0 {
		return " with no points"
	}
	first := y[0]
	last := y[len(y)-1]
	low := slices.Min(y)
	high := slices.Max(y)
	if low == high {
		return " level at " + axis.Number(low)
	}
	text := " from " + axis.Number(first) + " to " + axis.Number(last)
	if low < min(first, last) {
		text += " with a low of " + axis.Number(low)
	}
	if high > max(first, last) {
		text += " with a peak of " + axis.Number(high)
	}
	return text
}
