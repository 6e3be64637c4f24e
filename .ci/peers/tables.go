package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/synth"
)

const (
	testRows    = 10_000
	readColumns = 20
)

// An input writes a table of so many rows, from diamonds or from a generator. It returns
// the job, and the truth that answers are checked against.
type input func(path string, shipped bool, rows int) (j job, truth []float64, err error)

// numbers is the price of a diamond, or Friedman's problem.
func numbers(path string, shipped bool, rows int) (job, []float64, error) {
	d, err := draw(shipped, rows, "price", synth.Friedman{Noise: 1, Rows: rows})
	if err != nil {
		return job{}, nil, err
	}
	j, err := writeMatrix(path, d)
	return j, nil, err
}

// twoClasses is whether a diamond's cut is ideal, or two overlapping clouds. The truth is
// the classes of further rows.
func twoClasses(path string, shipped bool, rows int) (job, []float64, error) {
	d, err := draw(shipped, rows+testRows, "cut", synth.Gaussians{Features: 20, Rows: rows + testRows})
	if err == nil && shipped {
		s := d.Schema()
		ideal := float64(slices.Index(s.Classes, "Ideal"))
		s.Classes = []string{"other", "ideal"}
		d, err = rml.New(s, d.Matrix(), indicate(d.Labels(), func(cut float64) bool { return cut == ideal }))
	}
	if err != nil {
		return job{}, nil, err
	}
	j, err := writeMatrix(path, d)
	j.Rows = rows
	return j, d.Labels()[rows:], err
}

// mislabelled is the five cuts of diamonds, or three clouds, with a tenth of the labels
// changed. The truth is 1 for those rows.
func mislabelled(path string, shipped bool, rows int) (job, []float64, error) {
	d, err := draw(shipped, rows, "cut", synth.Gaussians{Classes: 3, Features: 20, Rows: rows})
	if err != nil {
		return job{}, nil, err
	}
	d, wrong, err := synth.Corrupt(d, synth.Symmetric{Rate: 0.1}, 1)
	if err != nil {
		return job{}, nil, err
	}
	j, err := writeMatrix(path, d)
	return j, indicate(wrong, func(w bool) bool { return w }), err
}

// draw returns diamonds in random order, or else a sample from the generator.
func draw(shipped bool, rows int, label string, g rml.Generator) (*rml.Dataset, error) {
	if !shipped {
		return g.Sample(1)
	}
	d, err := rml.FromFrame(data.Diamonds(), label)
	if err != nil {
		return nil, err
	}
	return d.Subset(rand.New(rand.NewPCG(1, 1)).Perm(d.Len())[:rows])
}

// floats is a CSV file: of the diamonds' short decimals, each column drawn from one of
// theirs, or of normal numbers with all their digits. A short file beside it is for warming up.
func floats(path string, shipped bool, rows int) (job, []float64, error) {
	random := rand.New(rand.NewPCG(1, 1))
	cell := func(_, _ int) float64 { return random.NormFloat64() }
	if shipped {
		var columns [][]float64
		diamonds := data.Diamonds()
		for _, name := range []string{"carat", "depth", "table", "price", "x", "y", "z"} {
			columns = append(columns, diamonds.Col(name).Float())
		}
		cell = func(_, j int) float64 { return columns[j%len(columns)][random.IntN(diamonds.Nrow())] }
	}
	err := errors.Join(writeCSV(path, rows, readColumns, cell), writeCSV(path+".head", warmUpRows, readColumns, cell))
	return job{File: path, Columns: readColumns, Rows: rows}, nil, err
}

// writeCSV names the columns x1, x2, ….
func writeCSV(path string, rows, columns int, cell func(row, column int) float64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	var line []byte
	for i := range rows + 1 {
		line = line[:0]
		for j := range columns {
			if i == 0 {
				line = fmt.Appendf(line, "x%d,", j+1)
			} else {
				line = append(strconv.AppendFloat(line, cell(i-1, j), 'g', -1, 64), ',')
			}
		}
		line[len(line)-1] = '\n'
		_, _ = w.Write(line) // Flush reports any failure.
	}
	// Sync, so that no writing back goes on beside the timed reads.
	return errors.Join(w.Flush(), file.Sync(), file.Close())
}
