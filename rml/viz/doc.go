// Package viz draws figures for notebooks and papers, on gonum/plot.
//
// A figure is a list of layers and some settings:
//
//	fig := viz.Plot(
//		viz.Line(x, y).Named("focal").Band(lo, hi),
//		viz.Func(f, 0, 5).Named("truth").Colour(viz.Grey),
//		viz.Points(x, y).Named("rows"),
//		viz.VLine(3).Named("threshold"),
//	).Title("Weights").Labels("loss", "weight").LogX()
//	err := fig.Size(3.25, 2.4).Save("weights.pdf")
//
// The layers are [Line], [Steps], [Func], [Points], [Hist], [Heat], [Zones],
// [Surface], [VLine], [HLine] and [Mark]. [Panels] sets figures in a grid.
// [Tradeoff], [Regions] and [Scatter] draw sweeps, models and data sets.
//
// Calls chain, so misuse is reported when the figure is saved or shown.
// Awkward data is not misuse: what cannot be drawn, such as NaN or zero on a
// log axis, is left out or clipped, and a note on the figure says so.
package viz
