package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/tree"
)

// The sweeps on classes time the whole rml command: starting, reading a CSV file and printing.

// ofClasses is a diamond's price in so many bands of equal size, or else a generated table.
// Beside the peer's file it puts the same table as CSV, and the command.
func ofClasses(classes int, generate func(rows int) (*rml.Dataset, error)) input {
	return func(path string, shipped bool, rows int) (job, []float64, error) {
		source := generate
		if shipped {
			source = func(rows int) (*rml.Dataset, error) { return priceBands(classes, rows) }
		}
		d, err := source(rows)
		if err != nil {
			return job{}, nil, err
		}
		j, err := writeMatrix(path, d)
		if err != nil {
			return job{}, nil, err
		}
		m, err := readMatrix(j)
		if err != nil {
			return job{}, nil, err
		}
		build := exec.Command("go", "build", "-o", path+".rml", "github.com/rml-notebooks/robustml/rml/cmd/rml")
		build.Stderr = os.Stderr
		return j, nil, errors.Join(writeCSV(path+".csv", rows, j.Columns+1, m.values.At), build.Run())
	}
}

func priceBands(classes, rows int) (*rml.Dataset, error) {
	d, err := draw(true, rows, "price", nil)
	if err != nil {
		return nil, err
	}
	bands := d.Labels()
	prices := slices.Sorted(slices.Values(bands))
	for i, price := range bands {
		cheaper, _ := slices.BinarySearch(prices, price)
		bands[i] = float64(cheaper * classes / rows)
	}
	s := d.Schema()
	s.Classes = classNames(classes)
	return rml.New(s, d.Matrix(), bands)
}

// clouds returns Gaussian clouds on a circle, whose neighbours overlap.
func clouds(classes, features int) func(rows int) (*rml.Dataset, error) {
	return func(rows int) (*rml.Dataset, error) {
		radius := 0.75 * float64(classes) // which keeps neighbours about as far apart
		return synth.Gaussians{Classes: classes, Features: features, Radius: radius, Rows: rows}.Sample(1)
	}
}

// alarms is an easy table of nine gauges that read whole numbers. The class is the first of six
// gauges to pass its limit, or in four rows of five none. Its trees are small and quick to
// fit, so what a sweep spends on anything else shows most here.
func alarms(rows int) (*rml.Dataset, error) {
	const gauges = 9
	limits := []float64{12, 17, 20, 23, 26, 29}
	random := rand.New(rand.NewPCG(1, 1))
	x, y := mat.NewDense(rows, gauges, nil), make([]float64, rows)
	for i := range rows {
		for j := range gauges {
			x.Set(i, j, math.Round(10*random.NormFloat64()))
		}
		for j, limit := range slices.Backward(limits) {
			if x.At(i, j) > limit {
				y[i] = float64(j + 1)
			}
		}
	}
	return rml.New(rml.Schema{Classes: classNames(len(limits) + 1)}, x, y)
}

func classNames(n int) (names []string) {
	for class := range n {
		names = append(names, strconv.Itoa(class))
	}
	return names
}

// command is [matrix.sweep] by the rml command, with the 0-1 loss that the peer decomposes.
func (m matrix) command(first, last int) work {
	return func(ctx context.Context, _ int) (answer, error) {
		cmd := exec.CommandContext(ctx, m.File+".rml", "sweep", m.File+".csv", "--quiet",
			"--label", fmt.Sprint("x", m.Columns+1), "--task", "classification", "--loss", "0-1",
			"--ladder", fmt.Sprint(first, ":", last), "--replicates", fmt.Sprint(m.Rounds))
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		return func() ([]float64, error) {
			curve := dataframe.ReadCSV(bytes.NewReader(out)).Col("error")
			halves, err := m.halves(ctx, tree.Depths(first, last), biasvar.ZeroOne)
			return append([]float64{curve.Min()}, halves...), errors.Join(curve.Err, err)
		}, err
	}
}
