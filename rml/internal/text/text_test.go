package text

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/random"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "",
		"The cat's ＣＡＴ, cafe\u0301!": "! café cat s the",
		"Прекрасная книга":           "книга прекр прекрасная",
		"很好的iPad😀😀":                  "ipad 好 好的 很 很好 的 😀",
		"किताब":                      "किताब",
		"ดี":                         "ด ดี ี",
		"a\xffb":                     "a b",
		strings.Repeat("x", 50):      "",
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(terms(text))), " "); got != want {
			t.Errorf("%q has the terms %q, want %q", text, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]int{
		"It broke at once.": 4, "AB 1234 5678": 1, "/photos/cats/one.jpg": 1, "这本书非常好看": 3, "王小明": 1,
	} {
		if got := Words(text); got != want {
			t.Errorf("%q has %d words, want %d", text, got, want)
		}
	}
}

func TestSingularVectorsMatchGonum(t *testing.T) {
	const n, width, k = 80, 40, 3
	rng := random.New(1, "test", 0)
	a := mat.NewDense(n, width, nil)
	rows := make([]vector, n)
	for i := range n {
		for term := range width {
			a.Set(i, term, rng.NormFloat64()/float64(1+term))
			rows[i] = append(rows[i], entry{term, a.At(i, term)})
		}
	}
	var svd mat.SVD
	var want mat.Dense
	svd.Factorize(a, mat.SVDThinV)
	svd.VTo(&want)
	got := mat.NewDense(width, k, singularVectors(rows, width, k).Data())
	for j := range k {
		fixture.Near(t, "cosine", 1e-6, []float64{math.Abs(mat.Dot(got.ColView(j), want.ColView(j)))}, 1)
	}
}

func encode(e *Encoder, text string) (values []float64) {
	for _, component := range e.Encode(1, func(int) string { return text }) {
		values = append(values, component(0))
	}
	return values
}

func TestAStoredEncoderKeepsTheAnglesOfTFIDF(t *testing.T) {
	texts := []string{"red apple", "red pear", "green apple", "green pear", "", "red red plum", "好书", "好书"}
	fresh := Fit(len(texts), func(i int) string { return texts[i] })
	old := new(Encoder)
	fixture.Stored(t, "testdata/encoder.v1", fresh, old)
	red, apple := 1+math.Log(8.0/4), 1+math.Log(8.0/3)
	for _, e := range []*Encoder{fresh, old} {
		cosine := func(a, b string) float64 {
			return mat.Dot(mat.NewVecDense(e.Width(), encode(e, a)), mat.NewVecDense(e.Width(), encode(e, b)))
		}
		got := []float64{cosine("Red apple", "red pear"), cosine("red", "好书"), cosine("好书", "好书"), cosine("fig", "fig")}
		fixture.Near(t, "cosines", 0.03, got, red*red/(red*red+apple*apple), 0, 1, 0)
	}
}

func TestTextsThatShareAllOrNothingHaveNoEncoder(t *testing.T) {
	for _, texts := range [][]string{{"", ""}, {"day one", "day two"}, {"alone"}} {
		if Fit(len(texts), func(i int) string { return texts[i] }) != nil {
			t.Errorf("%q have an encoder", texts)
		}
	}
}
