// Package text turns free text into numbers, by latent semantic analysis (Deerwester et al., 1990).
// A text's terms are weighted by TF-IDF, and projected on the leading singular vectors of the
// matrix of texts and terms. No label has a part in it.
package text

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml/internal/codec"
	"github.com/rml-notebooks/robustml/rml/internal/random"
	"github.com/rml-notebooks/robustml/rml/internal/simd"
)

// Limits that keep the memory and time of [Fit] bounded, however long the table is.
const (
	maxTerms     = 1 << 14
	sampledTerms = 1 << 20 // summed over the texts that are learned from
)

// An Encoder gives each text the same number of components.
type Encoder struct {
	stored
	index    map[string]int // into Terms
	loadings simd.Matrix    // by term, then component
}

type stored struct {
	Terms []string
	Texts int   // that were learned from
	Found []int // in how many of them each term is
	// Loadings has a byte for each term and component: the signed root of the loading, so that
	// the many small ones keep their precision.
	Loadings []byte
}

// Name returns the name of the feature that is a component of a column's text.
func Name(column string, component int) string { return fmt.Sprintf("%s:%d", column, component+1) }

// Width returns the most components that so many texts get.
func Width(texts int) int {
	const (
		least, most       = 16, 200
		textsPerComponent = 4
		cells             = 1 << 23 // a long table gets fewer components, to stay within this
	)
	return max(least, min(most, texts/textsPerComponent, cells/max(1, texts)))
}

// Fit learns an encoder from n texts. It returns nil if no term is in some of them and not in
// others, leaving aside those that are in only one.
func Fit(n int, text func(i int) string) *Encoder {
	var sample []int
	found := map[string]int{}
	total := 0
	for _, i := range random.New(0, "texts", 0).Perm(n) {
		counts := terms(text(i))
		if len(counts) > 0 {
			sample = append(sample, i)
		}
		for term := range counts {
			found[term]++
		}
		total += len(counts)
		if total >= sampledTerms {
			break
		}
	}
	maps.DeleteFunc(found, func(_ string, texts int) bool { return texts == 1 || texts == len(sample) })
	if len(found) == 0 {
		return nil
	}
	commonest := slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(found[b]-found[a], cmp.Compare(a, b))
	})
	e := &Encoder{stored: stored{Terms: commonest[:min(len(commonest), maxTerms)], Texts: len(sample)}}
	for _, term := range e.Terms {
		e.Found = append(e.Found, found[term])
	}
	e.indexTerms()

	vectors := make([]vector, len(sample))
	for at, i := range sample {
		vectors[at] = e.weigh(text(i))
	}
	for _, v := range singularVectors(vectors, len(e.Terms), Width(n)).Data() {
		root := math.Copysign(math.Sqrt(min(1, math.Abs(v))), v)
		e.Loadings = append(e.Loadings, byte(math.Round(steps*(root+1))))
	}
	e.expandLoadings()
	return e
}

// steps is how many values of a stored loading lie on each side of zero.
const steps = 127

func (e *Encoder) indexTerms() {
	e.index = make(map[string]int, len(e.Terms))
	for t, term := range e.Terms {
		e.index[term] = t
	}
}

func (e *Encoder) expandLoadings() {
	values := make([]float64, len(e.Loadings))
	for at, b := range e.Loadings {
		root := float64(b)/steps - 1
		values[at] = root * math.Abs(root)
	}
	e.loadings = simd.View(len(e.Terms), e.Width(), values)
}

// Width returns the number of components.
func (e *Encoder) Width() int { return len(e.Loadings) / len(e.Terms) }

// A vector is the weights of a text's terms, in the order of the terms.
type vector []entry

type entry struct {
	term   int
	weight float64
}

// weigh returns the vector of length 1 in which a term has a weight in proportion to
// (1 + log count)·(1 + log((1 + texts)/(1 + texts with it))). Unknown terms have none.
func (e *Encoder) weigh(text string) vector {
	var v vector
	for term, count := range terms(text) {
		if t, ok := e.index[term]; ok {
			rarity := 1 + math.Log(float64(1+e.Texts)/float64(1+e.Found[t]))
			v = append(v, entry{t, (1 + math.Log(float64(count))) * rarity})
		}
	}
	slices.SortFunc(v, func(a, b entry) int { return a.term - b.term })
	var squares float64
	for _, x := range v {
		squares += x.weight * x.weight
	}
	for i := range v {
		v[i].weight /= math.Sqrt(squares)
	}
	return v
}

// project adds to dst the product of v and a matrix that has a row for each term.
func (v vector) project(dst []float64, basis simd.Matrix) {
	for _, x := range v {
		simd.Axpy(x.weight, basis.Row(x.term), dst)
	}
}

// Encode returns a function for each component, which gives its value in each of n texts. They are
// all 0 for a text with no known term.
func (e *Encoder) Encode(n int, text func(i int) string) []func(i int) float64 {
	x := simd.New(n, e.Width())
	for i := range n {
		e.weigh(text(i)).project(x.Row(i), e.loadings)
	}
	components := make([]func(int) float64, e.Width())
	for k := range components {
		components[k] = func(i int) float64 { return x.At(i, k) }
	}
	return components
}

var format = codec.Format{Name: "text.Encoder", Version: 1}

// MarshalBinary encodes e in a versioned format, which is valid UTF-8.
func (e *Encoder) MarshalBinary() ([]byte, error) { return codec.Marshal(format, e.stored) }

// UnmarshalBinary decodes what [Encoder.MarshalBinary] wrote.
func (e *Encoder) UnmarshalBinary(data []byte) error {
	s, err := codec.Unmarshal[stored](format, data)
	if err != nil {
		return err
	}
	n := len(s.Terms)
	if n == 0 || len(s.Found) != n || len(s.Loadings) < n || len(s.Loadings)%n != 0 ||
		slices.Min(s.Found) < 1 || slices.Max(s.Found) > s.Texts {
		return format.Damaged()
	}
	e.stored = s
	e.indexTerms()
	e.expandLoadings()
	return nil
}
