package main

import (
	"encoding/binary"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rml-notebooks/robustml/rml"
)

// writeMatrix writes d as rows of little-endian float64, with the label last, and returns
// a job on all of it. Numbers are standardised, with NaN if missing, and categories are
// one-hot. Features are rounded to float32, so a peer that prefers that sees the same values.
func writeMatrix(path string, d *rml.Dataset) (job, error) {
	var columns [][]float64
	for j, f := range d.Schema().Features {
		values := d.Column(j)
		if !f.Categorical() {
			columns = append(columns, standardise(values))
		}
		for level := range f.Levels {
			columns = append(columns, indicate(values, func(v float64) bool { return v == float64(level) }))
		}
	}
	content := make([]byte, 0, 8*d.Len()*(len(columns)+1))
	for i := range d.Len() {
		for _, column := range columns {
			content = binary.LittleEndian.AppendUint64(content, math.Float64bits(float64(float32(column[i]))))
		}
		content = binary.LittleEndian.AppendUint64(content, math.Float64bits(d.Label(i)))
	}
	j := job{File: path, Columns: len(columns), Rows: d.Len(), Classes: len(d.Schema().Classes), Threads: 1}
	return j, os.WriteFile(path, content, 0o600)
}

func standardise(values []float64) []float64 {
	mean, sd := stat.MeanStdDev(slices.DeleteFunc(slices.Clone(values), math.IsNaN), nil)
	if sd == 0 {
		sd = 1
	}
	for i, v := range values {
		values[i] = (v - mean) / sd
	}
	return values
}

// indicate returns 1 for each value that passes a test, and 0 for the rest.
func indicate[T any](values []T, test func(T) bool) []float64 {
	marks := make([]float64, len(values))
	for i, v := range values {
		if test(v) {
			marks[i] = 1
		}
	}
	return marks
}

// A matrix is a job with the contents of its file.
type matrix struct {
	job
	values *mat.Dense
}

func readMatrix(j job) (matrix, error) {
	content, err := os.ReadFile(j.File)
	if err != nil {
		return matrix{}, err
	}
	values := make([]float64, len(content)/8)
	if _, err := binary.Decode(content, binary.LittleEndian, values); err != nil {
		return matrix{}, err
	}
	return matrix{j, mat.NewDense(len(values)/(j.Columns+1), j.Columns+1, values)}, nil
}

// dataset copies some rows. Each timed run does so afresh, or it would find the columns
// already sorted by the last.
func (m matrix) dataset(from, to int) (*rml.Dataset, error) {
	s := rml.Schema{Classes: classNames(m.Classes)}
	return rml.New(s, m.values.Slice(from, to, 0, m.Columns), mat.Col(nil, m.Columns, m.values)[from:to])
}
