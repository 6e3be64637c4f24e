package viz

import (
	"math"

	"gonum.org/v1/plot/vg"
)

var arrowKind = &kind{
	"Arrow", guide, optColour | optDash, look{colour: Black, dash: Solid, width: 1.3}, measureSeries, drawArrow,
}

// Arrow draws an arrow from one point to another, to show a change. To label it, add a [Mark]
// with [NoMarker].
func Arrow(fromX, fromY, toX, toY float64) Layer {
	return Layer{kind: arrowKind, x: []float64{fromX, toX}, y: []float64{fromY, toY}}
}

func drawArrow(p *pen, l *Layer) {
	if !l.has(0) || !l.has(1) {
		return
	}
	tail, tip := p.at(l.x[0], l.y[0]), p.at(l.x[1], l.y[1])
	back := tail.Sub(tip)
	length := vg.Length(math.Hypot(back.X.Points(), back.Y.Points()))
	if length == 0 || !p.Contains(tip) {
		p.stroke(l.look.line(p.theme), []vg.Point{tail, tip})
		return
	}
	head := min(length, vg.Length(3+3*l.look.width)*p.theme.pt)
	back = back.Scale(head / length)
	neck := tip.Add(back)
	wing := vg.Point{X: -back.Y, Y: back.X}.Scale(0.4)
	p.stroke(l.look.line(p.theme), []vg.Point{tail, neck})
	p.fill(l.look.ink(), []vg.Point{tip, neck.Add(wing), neck.Sub(wing)})
}
