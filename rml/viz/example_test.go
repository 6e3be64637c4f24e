package viz_test

import (
	"fmt"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/viz"
)

func ExamplePlot() {
	loss, weight := []float64{0.5, 1, 2, 4}, []float64{0.15, 0.4, 0.75, 0.96}
	fig := viz.Plot(
		viz.Line(loss, weight).Named("focal"),
		viz.VLine(3).Named("threshold"),
	).Title("Hard rows weigh more").Labels("loss", "weight").LogX()
	fmt.Println(fig.AltText())
	// Output: Hard rows weigh more. Plot of weight against loss (log scale). It shows focal, a curve from 0.15 to 0.96; threshold, a vertical line at 3.
}

func ExamplePanels() {
	fig := viz.Panels(2,
		viz.Plot(viz.Func(math.Sin, 0, 6)).Title("sine"),
		viz.Plot(viz.Func(math.Cos, 0, 6)).Title("cosine"),
	).ShareY().Size(6.5, 2.5).Font(viz.Serif)
	pdf, err := fig.PDF()
	fmt.Println(string(pdf[:4]), err)
	// Output: %PDF <nil>
}

func ExampleTradeoff() {
	fig := viz.Tradeoff(biasvar.Curve{
		Axis:     rml.Axis{Name: "depth", Values: []float64{1, 2, 3}},
		Error:    []float64{5, 4, 6},
		Bias:     []float64{4, 2, 1},
		Variance: []float64{1, 2, 5},
	})
	fmt.Println(fig.AltText())
	// Output: Plot of squared loss against depth. It shows error, a curve from 5 to 6 with a low of 4; bias, a curve from 4 to 1; variance, a curve from 1 to 5; least error, a mark at (2, 4); bias = variance, a mark at (2, 2).
}

// Misuse does not break the chain of calls. It is reported at the end.
func ExampleFigure_Save() {
	err := viz.Plot(viz.Line([]int{1, 2, 3}, []float64{0.5, 0.2})).Title("Loss").Save("loss.pdf")
	fmt.Println(err)
	// Output: viz: layer 1 (Line): x has 3 values and y has 2; give one y per x
}
