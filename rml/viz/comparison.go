package viz

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/viz/internal/axis"
)

// Comparison plots each method's mean score, or its difference from the baseline,
// against the rate of noise, with whiskers for the intervals. There is a panel for
// each table and noise. Rates are set evenly at x = 0, 1, 2 and so on.
//
// With more than about five methods, [Intervals] is easier to read.
func Comparison(s compare.Summary) *Figure {
	methods := distinct(s.Estimates, methodOf)
	return summaryPanels("Comparison", s, 3, func(fig *Figure, estimates []compare.Estimate) {
		rates := slices.Sorted(slices.Values(distinct(estimates, rateOf)))
		fig.spaceEvenly(rates).XLim(-0.4, float64(len(rates))-0.6).Labels("rate of "+estimates[0].Noise, measureOf(s))
		slices.SortStableFunc(estimates, func(a, b compare.Estimate) int { return cmp.Compare(a.Rate, b.Rate) })
		if s.Baseline != "" {
			fig.Add(HLine(0).Dash(Solid).Width(0.6))
		}
		for k, method := range methods {
			var x, y []float64
			colour := palette[k%len(palette)]
			for _, e := range estimates {
				if e.Method == method && e.Runs > 0 {
					place := float64(slices.Index(rates, e.Rate)) + dodge(k, len(methods), 0.4)
					x, y = append(x, place), append(y, e.Mean)
					fig.whisker([]float64{place, place}, []float64{e.Low, e.High}, colour)
				}
			}
			fig.Add(Line(x, y).Named(method).Colour(colour).Width(1.3).Markers())
		}
	})
}

// Intervals plots the same as [Comparison], with a line of the plot for each method, the
// first at the top, and a marker for each rate. To put the best first, give it
// [compare.Summary.Ranked].
func Intervals(s compare.Summary) *Figure {
	methods := distinct(s.Estimates, methodOf)
	rates := slices.Sorted(slices.Values(distinct(s.Estimates, rateOf)))
	fig := summaryPanels("Intervals", s, 2, func(fig *Figure, estimates []compare.Estimate) {
		fig.nameRows(methods).Labels(measureOf(s), "")
		if s.Baseline != "" {
			fig.Add(VLine(0).Dash(Solid).Width(0.6))
		}
		for i, rate := range rates {
			var rows []interval
			for _, e := range estimates {
				if e.Rate == rate && e.Runs > 0 {
					place := float64(slices.Index(methods, e.Method)) + dodge(i, len(rates), 0.75)
					rows = append(rows, interval{place, e.Mean, e.Low, e.High})
				}
			}
			fig.addIntervals("rate "+axis.Number(rate), i, 4, rows)
		}
	})
	rows := 1
	width := 6.5
	if fig.columns > 0 {
		rows = (len(fig.panels)-1)/fig.columns + 1
		width = 7.5
	}
	panel := 0.8 + float64(len(methods))*max(0.2, 0.065*float64(len(rates)))
	return fig.Size(width, min(50, 0.9+float64(rows)*panel))
}

// nameRows sets the y axis up as a list, with row k at y = −k.
func (f *Figure) nameRows(names []string) *Figure {
	at := make([]float64, len(names))
	for k := range at {
		at[k] = float64(-k)
	}
	return f.YTicks(at, names...).YLim(0.4-float64(len(names)), 0.6)
}

// An interval is a mean and its bounds, which may be NaN, at a place among the rows.
type interval struct{ row, mean, low, high float64 }

// addIntervals draws the k-th group of intervals, with markers of a size.
func (f *Figure) addIntervals(name string, k int, size float64, intervals []interval) {
	var x, y []float64
	group := classLook(k)
	for _, e := range intervals {
		x, y = append(x, e.mean), append(y, -e.row)
		f.whisker([]float64{e.low, e.high}, []float64{-e.row, -e.row}, group.colour)
	}
	f.Add(Points(x, y).Named(name).Colour(group.colour).Marker(group.marker).Size(size))
}

// whisker joins the two ends of an interval, unless they are NaN.
func (f *Figure) whisker(x, y []float64, colour color.NRGBA) {
	if !math.IsNaN(x[0]) && !math.IsNaN(y[0]) {
		f.Add(Line(x, y).Colour(colour).Dash(Solid).Width(0.8))
	}
}

// summaryPanels calls draw for each table and noise.
func summaryPanels(caller string, s compare.Summary, columns int, draw func(*Figure, []compare.Estimate)) *Figure {
	if len(s.Estimates) == 0 {
		return Plot().fail("%s has no estimates; check the error of Means or Differences, and any Where", caller)
	}
	groups := distinct(s.Estimates, func(e compare.Estimate) [2]string { return [2]string{e.Table, e.Noise} })
	noises := distinct(s.Estimates, func(e compare.Estimate) string { return e.Noise })
	var panels []*Figure
	for _, g := range groups {
		panel := Plot().Title(g[0])
		if len(noises) > 1 {
			panel.Title(g[0] + ", " + g[1])
		}
		draw(panel, s.Where(func(e compare.Estimate) bool { return e.Table == g[0] && e.Noise == g[1] }).Estimates)
		panels = append(panels, panel)
	}
	fig := panels[0]
	if len(panels) == 4 {
		columns = 2
	}
	if len(panels) > 1 {
		fig = Panels(columns, panels...)
	}

	better := "Lower"
	if s.Higher {
		better = "Higher"
	}
	note := fmt.Sprintf("%s is better. Whiskers are %g%% intervals.", better, 100*compare.Confidence)
	lost := distinct(s.Where(func(e compare.Estimate) bool { return e.Lost > 0 }).Estimates, methodOf)
	if lost != nil {
		note += fmt.Sprintf(" Failed runs are left out for %q.", lost)
	}
	if slices.ContainsFunc(s.Estimates, func(e compare.Estimate) bool { return e.Runs > 0 && math.IsNaN(e.Low) }) {
		note += " A point without them has too few different values to give one."
	}
	tables := distinct(s.Estimates, func(e compare.Estimate) string { return e.Table })
	return fig.Note(note).Alt(fmt.Sprintf("%s, with intervals, for the methods %q on the tables %q under %q.",
		measureOf(s), distinct(s.Estimates, methodOf), tables, noises))
}

func measureOf(s compare.Summary) string {
	if s.Baseline == "" {
		return s.Metric
	}
	return s.Metric + " − " + s.Baseline
}

func methodOf(e compare.Estimate) string { return e.Method }
func rateOf(e compare.Estimate) float64  { return e.Rate }

// dodge returns the offset of the i-th of n things that share a place of this width.
func dodge(i, n int, width float64) float64 { return width * ((float64(i)+0.5)/float64(n) - 0.5) }

// distinct returns the different keys, in order of first appearance.
func distinct[T any, K comparable](all []T, key func(T) K) (keys []K) {
	for _, e := range all {
		k := key(e)
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys
}
