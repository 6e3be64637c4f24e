package viz

import (
	"fmt"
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
		at := make([]float64, len(rates))
		names := make([]string, len(rates))
		for i, rate := range rates {
			at[i] = float64(i)
			names[i] = axis.Number(rate)
		}
		fig.XTicks(at, names...).XLim(-0.4, float64(len(rates))-0.6).Labels("rate of "+estimates[0].Noise, measureOf(s))
		if s.Baseline != "" {
			fig.Add(HLine(0).Dash(Solid).Width(0.6))
		}
		for k, method := range methods {
			var x, y []float64
			colour := palette[k%len(palette)]
			for i, rate := range rates {
				for _, e := range estimates {
					if e.Method != method || e.Rate != rate || e.Runs == 0 {
						continue
					}
					place := at[i] + dodge(k, len(methods), 0.4)
					x, y = append(x, place), append(y, e.Mean)
					if !math.IsNaN(e.Low) {
						fig.Add(Line([]float64{place, place}, []float64{e.Low, e.High}).Colour(colour).Dash(Solid).Width(0.8))
					}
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
	at := make([]float64, len(methods))
	for k := range at {
		at[k] = float64(-k)
	}
	fig := summaryPanels("Intervals", s, 2, func(fig *Figure, estimates []compare.Estimate) {
		fig.YTicks(at, methods...).YLim(0.4-float64(len(methods)), 0.6).Labels(measureOf(s), "")
		if s.Baseline != "" {
			fig.Add(VLine(0).Dash(Solid).Width(0.6))
		}
		for i, rate := range rates {
			var x, y []float64
			colour := palette[i%len(palette)]
			for _, e := range estimates {
				if e.Rate != rate || e.Runs == 0 {
					continue
				}
				place := at[slices.Index(methods, e.Method)] - dodge(i, len(rates), 0.75)
				x, y = append(x, e.Mean), append(y, place)
				if !math.IsNaN(e.Low) {
					fig.Add(whisker(e.Low, e.High, place).Colour(colour))
				}
			}
			fig.Add(Points(x, y).Named("rate " + axis.Number(rate)).Colour(colour).Marker(classLook(i).marker).Size(4))
		}
	})
	if fig.err != nil {
		return fig
	}
	rows, width := 1, 6.5
	if fig.columns > 0 {
		rows, width = (len(fig.panels)-1)/fig.columns+1, 7.5
	}
	panel := 0.8 + float64(len(methods))*max(0.2, 0.065*float64(len(rates)))
	return fig.Size(width, min(50, 0.9+float64(rows)*panel))
}

// whisker draws an interval along the x axis.
func whisker(lo, hi, y float64) Layer {
	return Line([]float64{lo, hi}, []float64{y, y}).Dash(Solid).Width(0.8)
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
func distinct[K comparable](estimates []compare.Estimate, key func(compare.Estimate) K) (keys []K) {
	for _, e := range estimates {
		if k := key(e); !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys
}
