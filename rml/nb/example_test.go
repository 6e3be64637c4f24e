package nb_test

import (
	"fmt"
	"math"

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
