package learnertest

import (
	"fmt"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

// The places of two features of a [frame].
const (
	sizeColumn     = 0
	constantColumn = 3
)

// frame returns an awkward table: numbers on different scales and with ties, a
// category, a constant column and missing values. Its label y can be learned, and
// has this many classes, or is a number if classes is 0.
func frame(rows, classes int, seed uint64) dataframe.DataFrame {
	rng := random.New(seed, "conformance", classes)
	var size, count, numbers []float64
	var colour, names []string
	for i := range rows {
		s := rng.NormFloat64()
		c := float64(rng.IntN(4))
		k := rng.IntN(3)
		y := 2*s + c/2 + float64(k-1) + 0.3*rng.NormFloat64()
		numbers = append(numbers, y)
		names = append(names, fmt.Sprint("class ",
			min(max(0, int(math.Floor((y-0.75)/2+float64(classes)/2))), classes-1)))
		size = append(size, 1000+50*s)
		count = append(count, c)
		colour = append(colour, []string{"red", "green", "blue"}[k])
		switch i % 13 {
		case 3:
			size[i] = math.NaN()
		case 8:
			colour[i] = ""
		}
	}
	label := series.New(names, series.String, "y")
	if classes == 0 {
		label = series.New(numbers, series.Float, "y")
	}
	return dataframe.New(
		series.New(size, series.Float, "size"), series.New(count, series.Float, "count"),
		series.New(colour, series.String, "colour"), series.New(make([]int, rows), series.Int, "constant"), label,
	)
}

func table(rows, classes int, seed uint64) *rml.Dataset {
	return fixture.Must(rml.FromFrame(frame(rows, classes, seed), "y"))
}
