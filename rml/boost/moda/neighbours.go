package moda

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/encode"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// Neighbours is the oracle of a leveraged nearest-neighbour vote. The prototypes are
// the distinct training points. A region is the points that have one prototype among
// their K nearest, and its hypothesis is a constant. So a row's score sums a learned
// coefficient for each of its neighbours.
//
// With S the sum of a region's residuals and n its number of rows, each round takes
// the largest S²/n. The largest J would often be the region that was just solved.
//
// Distances are Euclidean, with categories one-hot and missing values at the training
// mean. The time to find them grows as the square of the number of rows.
type Neighbours struct {
	// K counts prototypes, whatever their weight. Any that tie with the last are
	// included. The default is 10. With no more than K distinct points, every region
	// is the whole space, and the model is a constant.
	K int
	// Unscaled leaves numbers in their own units. Otherwise they are standardised.
	Unscaled bool
}

// constants is the weak learner that always returns h = 1.
type constants struct{}

func (constants) Learn(*State, Region) Hypothesis { return constant{} }

func (Neighbours) weak() WeakLearner { return constants{} }

// Regions implements [Oracle].
func (o Neighbours) Regions(s *State) iter.Seq[Region] {
	return func(yield func(Region) bool) {
		reaches, ok := s.reaches.get(s, func() ([][]int, error) { return o.reaches(s) })
		for ok {
			best, bar := 0, 0.0
			for j, rows := range reaches {
				var sum, size float64
				for _, i := range rows {
					sum += s.residual[i]
					size += s.mass[i]
				}
				if sum*sum > bar*size {
					best = j
					bar = above(math.Abs(sum) / math.Sqrt(size))
				}
			}
			ok = s.offer(yield, Region{place{Prototype: best + 1}, reaches[best]})
		}
	}
}

// reaches finds the prototypes, and returns the rows in the region of each.
func (o Neighbours) reaches(s *State) ([][]int, error) {
	if o.K < 0 {
		return nil, fmt.Errorf("moda: K is %d; use at least 1 neighbour", o.K)
	}
	p := &prototypes{K: cmp.Or(o.K, 10), Encoder: encode.Fit(s.data, !o.Unscaled)}
	table, err := p.Encoder.Table(s.data)
	if err != nil {
		return nil, fmt.Errorf("moda: %w", err)
	}
	width := p.Encoder.Width()
	row := func(i int) []float64 { return table[i*width : (i+1)*width] }
	order := slices.Clone(s.all)
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(row(a), row(b)) })
	var copies [][]int // the rows at each prototype
	for n, i := range order {
		if n == 0 || !slices.Equal(row(i), row(order[n-1])) {
			copies, p.x = append(copies, nil), append(p.x, row(i)...)
		}
		copies[len(copies)-1] = append(copies[len(copies)-1], i)
	}
	reaches := make([][]int, len(copies))
	for n, rows := range copies {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		for _, j := range p.nearest(s.x[rows[0]]) {
			reaches[j] = append(reaches[j], rows...)
		}
		rml.ReportProgress(s.ctx, rml.Progress{Task: "neighbourhoods", Done: n + 1, Total: len(copies)})
	}
	s.Prototypes = p
	return reaches, nil
}

type prototypes struct {
	K       int
	Encoder encode.Encoder
	x       []float64 // encoded, one after another
}

// nearest returns the K prototypes nearest to x, and any that tie with the last.
func (p *prototypes) nearest(x []float64) []int {
	query := make([]float64, p.Encoder.Width())
	p.Encoder.Row(query, x)
	var near []int
	for _, n := range simd.Nearest(simd.View(len(p.x)/len(query), len(query), p.x), query, p.K, nil) {
		near = append(near, n.Row)
	}
	return near
}
