package nb_test

import (
	"fmt"
	"math"

	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/rml-notebooks/robustml/rml/nb"
)

func ExampleTable() {
	t := nb.NewTable("model", "depth", "error")
	t.Add("stump", 1, 0.31416)
	t.Add("tree", 12, 2.5e-9)
	t.Add("guess", nil, 0.5)
	nb.Show(t)
	// Output:
	// model  depth   error
	// stump      1  0.3142
	// tree      12  2.5e-9
	// guess      —  0.5000
}

func ExampleShow() {
	type fit struct {
		model string
		loss  float64
	}
	nb.Show([]float64{0.5, math.Pi})
	nb.Show([]fit{{"stump", 0.31416}, {"tree", 0.25}})
	nb.Show(map[string]int{"dog": 12, "cat": 7})
	nb.Show(mat.NewDense(2, 2, []float64{1, 2, 3, 4}).T())
	nb.Show(series.New([]int{31, 45}, series.Int, "age"))
	nb.Show(plot.New()) // In a notebook, this is a picture.
	// Output:
	// [0.5, 3.141592653589793]
	//    model    loss
	// 0  stump  0.3142
	// 1  tree   0.2500
	//      value
	// cat      7
	// dog     12
	//    0  1
	// 0  1  3
	// 1  2  4
	// age
	//  31
	//  45
	// An image of 576×384 pixels
}

func ExamplePrintf() {
	nb.Printf("The best depth is **%d**, with an error of %.1f%%.", 4, 6.25)
	// Output: The best depth is **4**, with an error of 6.2%.
}

func ExampleMarkdown() {
	fmt.Print(nb.Markdown(nb.NewTable("loss", "error").Add("log_loss", 0.25).Frame()))
	// Output:
	// | loss      | error |
	// | :-------- | ----: |
	// | log\_loss |  0.25 |
}

func ExampleFormat_LaTeX() {
	t := nb.NewTable("noise", "gain").Add("10%", -0.1234).Add("20%", 3e-7)
	fmt.Print(nb.Format{Digits: 2}.LaTeX(t.Frame()))
	// Output:
	// \begin{tabular}{lr}
	// \toprule
	// noise &               gain \\
	// \midrule
	// 10\%  &            $-0.12$ \\
	// 20\%  & $3 \times 10^{-7}$ \\
	// \bottomrule
	// \end{tabular}
}

func ExampleKeep() {
	terms := 1_000_000
	sum := nb.Keep(func() (float64, error) {
		var sum float64
		for n := 1; n <= terms; n++ {
			sum += 1 / float64(n*n)
		}
		return sum, nil
	}, terms)
	nb.Printf("%.4f", math.Sqrt(6*sum))
	// Output: 3.1416
}
