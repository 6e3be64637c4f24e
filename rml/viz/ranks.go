package viz

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// CriticalDifference draws the diagram of Demšar (2006). Each method hangs from its mean rank, with
// the best on the left, and a bar joins each of the [compare.Ranks.Groups] that are not shown to
// differ. The ruler at the top is Nemenyi's critical difference.
func CriticalDifference(r compare.Ranks) *Figure {
	if len(r.Methods) < 2 {
		return Plot().fail("CriticalDifference has no ranks; check the error of Summary.Ranks")
	}
	d := &rankDiagram{r, r.Groups()}
	var places []string
	for _, m := range r.Methods {
		places = append(places, rankLabel(m))
	}
	note := r.String() + " A bar joins methods that are not shown to differ."
	alt := "A critical-difference diagram. From best to worst, the mean ranks are: " + strings.Join(places, ", ") + "."
	layer := Layer{kind: &kind{name: "CriticalDifference", role: background, measure: d.measure, draw: d.draw}}
	return Plot(layer).HideAxes().Size(6.5, min(50, 0.7+0.2*d.lines())).Note(note).Alt(alt)
}

// Heights in a rankDiagram, in lines of text from its top.
const (
	rulerLine = 1.2
	axisLine  = 2.8
	barPitch  = 0.4
)

type rankDiagram struct {
	compare.Ranks
	groups [][]compare.MeanRank
}

func rankLabel(m compare.MeanRank) string { return fmt.Sprintf("%s (%.2f)", m.Method, m.Rank) }

// firstName returns the height of the highest name, which is below the bars.
func (d *rankDiagram) firstName() float64 { return axisLine + barPitch*float64(len(d.groups)) + 0.9 }

// onLeft returns how many methods are named on the left.
func (d *rankDiagram) onLeft() int { return (len(d.Methods) + 1) / 2 }

func (d *rankDiagram) lines() float64 { return d.firstName() + float64(d.onLeft()) - 0.4 }

func (d *rankDiagram) measure(c *chart, _ *Layer) {
	c.hasBackground = true
	for _, m := range d.Methods {
		c.theme.small.Width(m.Method) // Finds any missing glyph in time for the notes.
	}
}

func (d *rankDiagram) draw(p *pen, _ *Layer) {
	sty, em := p.theme.small, p.theme.em
	sty.Color = Black
	pitch := min(p.Size().Y/vg.Length(d.lines()), 1.8*em)
	sty.Font.Size = min(sty.Font.Size, 0.85*pitch)

	k := len(d.Methods)
	labels := make([]string, k)
	var margin vg.Length
	for i, m := range d.Methods {
		m.Method = typeset.Wrap(sty, m.Method, p.Size().X/4, 1)
		labels[i] = rankLabel(m)
		margin = max(margin, sty.Width(labels[i])+em)
	}
	// The axis is drawn to the last place, but the ruler may be longer.
	unit := (p.Size().X - 2*margin) / vg.Length(max(float64(k-1), d.CriticalDifference))
	at := func(rank, line float64) vg.Point {
		return vg.Point{X: p.Min.X + margin + vg.Length(rank-1)*unit, Y: p.Max.Y - vg.Length(line)*pitch}
	}
	ink := p.theme.rule(Black)

	end := 1 + d.CriticalDifference
	p.StrokeLines(ink, []vg.Point{at(1, rulerLine), at(end, rulerLine)})
	for _, rank := range []float64{1, end} {
		p.StrokeLines(ink, []vg.Point{at(rank, rulerLine-0.15), at(rank, rulerLine+0.15)})
	}
	write(p.Canvas, sty, at((1+end)/2, rulerLine-0.65), middle, middle, "CD")

	p.StrokeLines(ink, []vg.Point{at(1, axisLine), at(float64(k), axisLine)})
	step := max(1, int(math.Ceil(float64(1.5*sty.Width(strconv.Itoa(k))/unit))))
	for rank := 1; rank <= k; rank += step {
		p.StrokeLines(ink, []vg.Point{at(float64(rank), axisLine), at(float64(rank), axisLine-0.25)})
		write(p.Canvas, sty, at(float64(rank), axisLine-0.75), middle, middle, strconv.Itoa(rank))
	}

	for i, m := range d.Methods {
		// The outermost methods are named highest, so that no lines cross.
		line := d.firstName() + float64(i)
		edge := at(1, line).Sub(vg.Point{X: em / 2})
		side := 1.0
		if i >= d.onLeft() {
			line = d.firstName() + float64(k-1-i)
			edge = at(float64(k), line).Add(vg.Point{X: em / 2})
			side = 0
		}
		p.StrokeLines(p.theme.rule(guideInk), []vg.Point{at(m.Rank, axisLine), at(m.Rank, line), edge})
		write(p.Canvas, sty, edge.Add(vg.Point{X: vg.Length(0.5-side) * em / 2}), side, middle, labels[i])
	}

	bar := p.theme.rule(Blue)
	bar.Width = 0.2 * pitch
	overhang := vg.Point{X: em / 4}
	for i, group := range d.groups {
		line := axisLine + barPitch*float64(i+1)
		from, to := at(group[0].Rank, line), at(group[len(group)-1].Rank, line)
		p.StrokeLines(bar, []vg.Point{from.Sub(overhang), to.Add(overhang)})
	}
}
