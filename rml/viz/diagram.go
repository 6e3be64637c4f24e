package viz

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/rml-notebooks/robustml/rml/viz/internal/layered"
	"github.com/rml-notebooks/robustml/rml/viz/internal/typeset"
)

// mostNodes bounds a diagram. More could not be read.
const mostNodes = 100

// A Graph is a model that can be drawn as questions and answers, such as a tree.
type Graph interface {
	// Walk calls node for each node, which numbers them from 0, and arc for each arc.
	// An arc must lead to a later node.
	Walk(node func(label string, question bool), arc func(from, to int, label string)) error
}

// Diagram draws a graph of up to 100 nodes from the top down. Questions are tinted
// boxes. The text shrinks to fit, so give a large graph a larger [Figure.Size].
func Diagram(g Graph) *Figure {
	if g == nil {
		return Plot().fail("Diagram has a nil graph; fit a model first")
	}
	d := new(diagram)
	var questions []string
	err := g.Walk(func(label string, question bool) {
		d.labels = append(d.labels, label)
		d.questions = append(d.questions, question)
		if question {
			questions = append(questions, label)
		}
	}, func(from, to int, label string) {
		d.arcs = append(d.arcs, layered.Arc{From: from, To: to})
		d.arcLabels = append(d.arcLabels, label)
	})
	if err != nil {
		return Plot().fail("Diagram: %w", err)
	}
	n := len(d.labels)
	if n == 0 || n > mostNodes || len(d.arcs) > 10*mostNodes {
		return Plot().fail("Diagram has %d nodes and %d arcs; "+
			"give it 1 to %d nodes and at most %d arcs, such as a model's first few rounds",
			n, len(d.arcs), mostNodes, 10*mostNodes)
	}
	for _, a := range d.arcs {
		if a.From < 0 || a.To <= a.From || a.To >= n {
			return Plot().fail("Diagram has an arc from node %d to node %d; each must lead to a later one of the %d nodes",
				a.From, a.To, n)
		}
	}
	rows := layered.Place(make([]float64, n), d.arcs, 1).Rows
	alt := fmt.Sprintf("A diagram of %s and %s. Its first questions are %s.",
		count(n, "node"), count(len(d.arcs), "arc"),
		strings.Join(questions[:min(len(questions), mostDescribed)], "; "))
	layer := Layer{kind: &kind{name: "Diagram", role: background, measure: d.measure, draw: d.draw}}
	return Plot(layer).HideAxes().Size(7.5, min(0.7+0.44*float64(rows), 12)).Alt(alt)
}

type diagram struct {
	labels, arcLabels []string
	questions         []bool
	arcs              []layered.Arc
}

func (d *diagram) measure(c *chart, _ *Layer) {
	c.hasBackground = true
	for _, label := range slices.Concat(d.labels, d.arcLabels) {
		c.theme.small.Width(label) // Finds any missing glyph in time for the notes.
	}
}

func (d *diagram) draw(p *pen, _ *Layer) {
	sty := p.theme.small
	em := p.theme.em
	labels := make([]string, len(d.labels))
	widths := make([]float64, len(d.labels))
	tallest := 2 * em
	for n, label := range d.labels {
		labels[n] = typeset.Wrap(sty, label, 12*em, 3)
		widths[n] = (sty.Width(labels[n]) + 0.8*em).Points()
		tallest = max(tallest, sty.Height(labels[n]))
	}
	plan := layered.Place(widths, d.arcs, em.Points())
	pitch := p.Size().Y / vg.Length(plan.Rows)
	width := vg.Points(plan.Width)
	scale := min(1, p.Size().X/width, pitch/(tallest+0.8*em))
	stretch := min(p.Size().X/width, 1.6)
	sty.Font.Size *= scale
	em *= scale
	at := func(q *layered.Point) vg.Point {
		return vg.Point{X: p.Center().X + (vg.Points(q.X)-width/2)*stretch, Y: p.Max.Y - (vg.Length(q.Row)+0.5)*pitch}
	}
	half := func(n int) vg.Point {
		return vg.Point{X: vg.Points(widths[n]) * scale / 2, Y: sty.Height(labels[n])/2 + 0.15*em}
	}
	for k, a := range d.arcs {
		var line []vg.Point
		for _, q := range plan.Routes[k] {
			line = append(line, at(q))
		}
		line[0].Y -= half(a.From).Y
		line[len(line)-1].Y += half(a.To).Y
		p.stroke(p.theme.rule(guideInk), line)
		if d.arcLabels[k] != "" {
			labelArc(p, sty, line[0], line[1], d.arcLabels[k])
		}
	}
	sty.Color = Black
	for n, q := range plan.Nodes {
		outline := box(at(q).Sub(half(n)), at(q).Add(half(n)))
		ink := axisColour
		fill := white
		if d.questions[n] {
			ink = Blue
			fill = blend(white, Sky, 0.25)
		}
		p.fill(fill, outline)
		p.StrokeLines(p.theme.rule(ink), append(outline, outline[0]))
		write(p.Canvas, sty, at(q), middle, middle, labels[n])
	}
}

// labelArc writes beside the middle of a stroke, on the side to which it leans.
func labelArc(p *pen, sty text.Style, from, to vg.Point, label string) {
	sty.Font.Size *= 0.85
	lean := math.Copysign(1, (to.X - from.X).Points())
	pt := from.Add(to).Scale(0.5).Add(vg.Point{X: vg.Length(lean) * 0.7 * sty.Font.Size, Y: 0.3 * sty.Font.Size})
	write(p.Canvas, sty, pt, (1-lean)/2, middle, typeset.Wrap(sty, label, 8*sty.Font.Size, 1))
}
