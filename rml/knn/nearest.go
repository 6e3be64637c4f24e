package knn

import (
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// A neighbour packs a distance above a row's number, so that neighbours sort as plain
// integers: nearest first, and then earliest. That rounds the distance to 24 bits, so
// rows which are equally near also stay tied after scaling has blurred them.
type neighbour uint64

const rowBits = 28 // enough for encode.MaxCells

func newNeighbour(distance float64, row int) neighbour {
	return neighbour((math.Float64bits(distance)+1<<(rowBits-1))>>rowBits<<rowBits) | neighbour(row)
}

func (n neighbour) row() int { return int(n & (1<<rowBits - 1)) }

func (n neighbour) distance() float64 { return math.Float64frombits(uint64(n) >> rowBits << rowBits) }

// reach returns the greatest distance that rounds to n's.
func (n neighbour) reach() float64 {
	if math.IsInf(n.distance(), 1) {
		return n.distance()
	}
	return math.Float64frombits(math.Float64bits(n.distance()) + 1<<(rowBits-1) - 1)
}

// A search finds neighbours by measuring the distance to every training row. That is
// quick for many queries at once, so the art is in sorting as few rows as possible.
type search struct {
	x       simd.Matrix // the training rows
	weights []float64
	total   float64 // of the weights

	distances        simd.Matrix // from some queries to each training row
	rows             []int
	unsorted, sorted []neighbour
}

const (
	together   = 32  // queries that are measured at once
	sampleSize = 192 // rows that a radius is guessed from
)

func (m *Model) newSearch(queries int) *search {
	x := simd.View(len(m.y), m.encoder.Width(), m.x).ByColumns()
	return &search{x: x, weights: m.w, total: m.total, distances: simd.New(min(queries, together), len(m.y))}
}

// each calls visit with the squared distances from each query to the training rows.
func (s *search) each(queries simd.Matrix, visit func(query int, distances []float64)) {
	n, _ := queries.Dims()
	for first := 0; first < n; first += together {
		count := min(together, n-first)
		simd.SquaredDistances(s.distances.Rows(0, count), queries.Rows(first, first+count), s.x)
		for i := range count {
			visit(first+i, s.distances.Row(i))
		}
	}
}

// nearest returns the nearest rows in order: enough for a weight of k, or else all.
// The result lasts until the next call.
//
// It guesses a radius that holds a few more than k, and sorts only the rows inside.
// A poor guess costs another try, and cannot change the answer.
func (s *search) nearest(distances []float64, k float64) []neighbour {
	for share := k / s.total; ; share = 2*share + 1.0/sampleSize {
		radius := s.radius(distances, share)
		s.rows = simd.AppendAtMost(s.rows[:0], distances, radius)
		inside, weight := resize(&s.unsorted, len(s.rows)), 0.0
		for i, row := range s.rows {
			inside[i], weight = newNeighbour(distances[row], row), weight+s.weights[row]
		}
		if weight >= k || math.IsInf(radius, 1) {
			sortInto(resize(&s.sorted, len(inside)), inside)
			return s.sorted
		}
	}
}

// radius returns a distance that very likely holds a share of the rows, to judge by
// an evenly spaced sample. It never parts rows that are tied.
func (s *search) radius(distances []float64, share float64) float64 {
	stride := (len(distances) + sampleSize - 1) / sampleSize
	sample := resize(&s.unsorted, len(distances)/stride)
	expected := min(share, 1) * float64(len(sample))
	rank := int(expected + 1.5*math.Sqrt(expected) + 0.5)
	if rank >= len(sample) {
		return math.Inf(1)
	}
	for i := range sample {
		sample[i] = newNeighbour(distances[i*stride], i)
	}
	return choose(sample, rank).reach()
}

func resize(s *[]neighbour, n int) []neighbour {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}
