package knn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// ties reports whether two neighbours are equally near.
func (n neighbour) ties(other neighbour) bool { return n>>rowBits == other>>rowBits }

func (n neighbour) distance() float64 { return math.Float64frombits(uint64(n) >> rowBits << rowBits) }

// A search finds neighbours by measuring the distance to every training row. That is
// quick for many queries at once, so the art is in sorting as few rows as possible.
type search struct {
	chunks  []simd.Matrix // of the training rows
	weights []float64
	total   float64 // of the weights

	distances        simd.Matrix // from some queries to each training row
	guess            int64       // the last radius, as a level
	rows             []int
	unsorted, sorted []neighbour
}

const (
	together  = 16  // queries that are measured at once
	chunkRows = 112 // training rows that stay in the cache meanwhile
)

func (m *Model) newSearch(queries int) *search {
	return newSearch(simd.View(len(m.y), m.encoder.Width(), m.x), m.w, queries)
}

func newSearch(x simd.Matrix, weights []float64, queries int) *search {
	n := len(weights)
	s := &search{
		weights: weights, total: floats.Sum(weights), guess: levelOf(1),
		distances: simd.New(min(queries, together), n),
	}
	for first := 0; first < n; first += chunkRows {
		s.chunks = append(s.chunks, x.Rows(first, min(first+chunkRows, n)).ByColumns())
	}
	return s
}

// each calls visit with the squared distances from each query to the training rows.
func (s *search) each(queries simd.Matrix, visit func(query int, distances []float64)) {
	n, _ := queries.Dims()
	for first := 0; first < n; first += together {
		count := min(together, n-first)
		some, distances := queries.Rows(first, first+count), s.distances.Rows(0, count)
		for c, chunk := range s.chunks {
			rows, _ := chunk.Dims()
			simd.SquaredDistances(distances.Cols(c*chunkRows, c*chunkRows+rows), some, chunk)
		}
		for i := range count {
			visit(first+i, s.distances.Row(i))
		}
	}
}

// nearest returns the nearest rows in order: enough for a weight of k and all that tie
// with those, or else all. The result lasts until the next call.
//
// It finds a radius that holds a few more than k, and sorts only the rows inside.
func (s *search) nearest(distances []float64, k float64) []neighbour {
	n := len(distances)
	for want := max(1, int(math.Ceil(k/s.total*float64(n)))); ; want *= 2 { // more, if those rows are light
		s.rows = simd.AppendAtMost(s.rows[:0], distances, s.radius(distances, min(want, n)))
		inside, weight := resize(&s.unsorted, len(s.rows)), 0.0
		for i, row := range s.rows {
			inside[i], weight = newNeighbour(distances[row], row), weight+s.weights[row]
		}
		if weight >= k || len(inside) == n {
			sortInto(resize(&s.sorted, len(inside)), inside)
			return s.sorted
		}
	}
}

// A level is a rounded distance, as an integer. Doubling a distance adds an octave.
const (
	octave   = 1 << (52 - rowBits)
	infinite = 0x7FF * octave
)

func levelOf(distance float64) int64 { return int64(newNeighbour(distance, 0) >> rowBits) }

// reach returns the greatest distance that rounds to a level.
func reach(level int64) float64 {
	return math.Float64frombits(uint64(min(level<<rowBits+1<<(rowBits-1)-1, infinite<<rowBits)))
}

// radius returns a distance that holds at least want rows, and never parts rows that
// are tied. Counting is far quicker than sorting, so it bisects until the rows are not
// many more. It starts from its last answer, with steps that double.
func (s *search) radius(distances []float64, want int) float64 {
	most := want + want/4 + len(distances)/100 + 2
	low, high := int64(-1), int64(infinite)
	for level, step := s.guess, int64(octave/4); high-low > octave/256; step *= 2 {
		switch count := simd.CountAtMost(distances, reach(level)); {
		case count < want:
			low, level = level, min(level+step, (level+high)/2)
		case count > most:
			high, level = level, max(level-step, (low+level)/2)
		default:
			low, high = level, level
		}
	}
	s.guess = high
	return reach(high)
}

func resize(s *[]neighbour, n int) []neighbour {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}
