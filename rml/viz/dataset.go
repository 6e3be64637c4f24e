package viz

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/limit"
)

// Scatter plots the rows of d by two named columns, each a feature or the
// label. Points are coloured by class, or by the target unless it is on an axis.
func Scatter(d *rml.Dataset, x, y string) *Figure {
	return scatter("Scatter", d, x, y, nil)
}

// Regions plots what a model of two numeric features predicts across the plane,
// with the rows of d on top: a tinted region for each class, or a colour map
// for regression. The model is consulted each time the figure is drawn.
func Regions(m rml.Model, d *rml.Dataset) *Figure {
	if m == nil {
		return Plot().fail("Regions has a nil model; fit one first")
	}
	s := m.Schema()
	if len(s.Features) != 2 {
		return Plot().fail("Regions needs a model of two features, and this one has %d; fit it on two columns",
			len(s.Features))
	}
	for _, f := range s.Features {
		if f.Categorical() {
			return Plot().fail("Regions needs numeric features, and %q is a category; "+
				"fit the model on two columns of numbers", f.Name)
		}
	}
	fig := scatter("Regions", d, s.Features[0].Name, s.Features[1].Name, s.Classes)
	if fig.err != nil {
		return fig
	}
	if _, err := s.Align(d); err != nil {
		return fig.fail("Regions: %w", err)
	}
	task := d.Schema().Task()
	if d.Labels() != nil && task != s.Task() {
		return fig.fail("Regions has a model for %v and data for %v; give data like that which the model was fitted on",
			s.Task(), task)
	}
	layer := Layer{kind: zonesKind, field: field{eval: predictor(m), classes: s.Classes}}
	if s.Task() == rml.Regression {
		layer.kind = surfaceKind
		layer.name = s.Label
	}
	fig.layers = slices.Insert(fig.layers, 0, layer)
	return fig
}

// predictor returns the model as a field: its value, or the index of its class.
func predictor(m rml.Model) func(x, y []float64) ([]float64, error) {
	return func(x, y []float64) ([]float64, error) {
		grid := mat.NewDense(len(x), 2, nil)
		// A view may reach a little beyond the numbers that a data set may hold.
		grid.Apply(func(i, j int, _ float64) float64 {
			return max(-limit.Magnitude, min(limit.Magnitude, [2]float64{x[i], y[i]}[j]))
		}, grid)
		d, err := rml.New(m.Schema(), grid, nil)
		if err != nil {
			return nil, err
		}
		p, err := m.Predict(context.Background(), d)
		if err == nil {
			err = p.Check(d)
		}
		if err != nil {
			return nil, err
		}
		return p.Labels(), nil
	}
}

// scatter gives looks to the classes in the given order, and then to any others.
func scatter(caller string, d *rml.Dataset, xName, yName string, order []string) *Figure {
	fig := Plot().Labels(xName, yName)
	if d.Len() == 0 {
		return fig.fail("%s has no rows; check the data set", caller)
	}
	x, xErr := column(d, xName, &fig.xAxis)
	y, yErr := column(d, yName, &fig.yAxis)
	if err := cmp.Or(xErr, yErr); err != nil {
		return fig.fail("%s: %w", caller, err)
	}
	s := d.Schema()
	labels := d.Labels()
	switch {
	case labels == nil:
		return fig.Add(Points(x, y).Colour(Black))
	case s.Task() == rml.Regression && (xName == s.Label || yName == s.Label):
		return fig.Add(Points(x, y))
	case s.Task() == rml.Regression:
		return fig.Add(Points(x, y).ColourBy(s.Label, labels))
	}
	xs, ys := make([][]float64, len(s.Classes)), make([][]float64, len(s.Classes))
	for i, label := range labels {
		k := int(label)
		xs[k], ys[k] = append(xs[k], x[i]), append(ys[k], y[i])
	}
	for k, class := range s.Classes {
		if !slices.Contains(order, class) {
			order = append(slices.Clip(order), class)
		}
		l := Points(xs[k], ys[k]).Named(class)
		l.look = classLook(slices.Index(order, class))
		l.wholeX = allWhole(x) && len(x) > 3
		fig.Add(l)
	}
	return fig
}

// column returns a feature or the label, and names the ticks of a category.
func column(d *rml.Dataset, name string, a *axisSettings) ([]float64, error) {
	var (
		s      = d.Schema()
		values []float64
		levels []string
	)
	j := s.Index(name)
	if j >= 0 {
		values = d.Column(j)
		levels = s.Features[j].Levels
	} else if name == s.Label {
		values = d.Labels()
		levels = s.Classes
	}
	if values == nil {
		var names []string
		for _, f := range s.Features[:min(len(s.Features), 12)] {
			names = append(names, fmt.Sprintf("%q", f.Name))
		}
		if len(names) < len(s.Features) {
			names = append(names, "…")
		}
		return nil, fmt.Errorf("the data has no column %q; its features are %s", name, strings.Join(names, ", "))
	}
	if len(levels) > 0 {
		a.ticks = namedTicks(levels)
		a.named = true
		a.limits = limits{-0.5, float64(len(levels)) - 0.5, true, true}
	}
	return values, nil
}
