package pretty

import (
	"errors"
	"image"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/rml/internal/ints"
	"github.com/rml-notebooks/robustml/rml/internal/tabular"
)

type run struct {
	name string
	took time.Duration
	Loss float64
}

type node struct{ left, right *node }

type vertex struct{ edges map[*vertex]bool }

type pointer *pointer

func TestString(t *testing.T) {
	ring := &node{}
	ring.left = &node{right: ring}
	list := []any{1, nil}
	list[1] = list
	index := map[string]any{}
	index["self"] = index
	graph := []vertex{{}, {}}
	graph[0].edges = map[*vertex]bool{&graph[0]: true, &graph[1]: false}
	shared := &node{}
	var p pointer
	p = &p

	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, "nil"},
		{(*int)(nil), "(*int)(nil)"},
		{math.Pi, "3.141592653589793"},
		{float32(0.1), "0.1"},
		{new(new(7)), "7"},
		{2i, "(0+2i)"},
		{[]string{"a b", ""}, `["a b", ""]`},
		{[]int(nil), "[]"},
		{[]any{true, nil, errors.New("no"), *big.NewInt(5)}, "[true, nil, no, 5]"},
		{[][]int{{1}, {2, 3}}, "[[1], [2, 3]]"},
		{[]byte("año"), `[]byte("año")`},
		{[]uint8{1, 200}, "[1, 200]"},
		{map[any]int{10: 1, 9: 2, "a": 3, nil: 4}, `{nil: 4, 9: 2, 10: 1, "a": 3}`},
		{map[float64]int{math.NaN(): 1}, "{NaN: 1}"},
		{&run{"a", time.Second, 0.5}, `pretty.run{name: "a", took: 1s, Loss: 0.5}`},
		{struct{ at time.Time }{time.Unix(0, 0).UTC()}, "{at: 1970-01-01 00:00:00 +0000 UTC}"},
		{struct{ w *mat.Dense }{mat.NewDense(2, 3, nil)}, "{w: 2×3 matrix}"},
		{[]any{dataframe.New(series.Ints(1)), image.NewGray(image.Rect(0, 0, 3, 2))}, "[1×1 dataframe, 3×2 image]"},
		{math.Sqrt, "func(float64) float64"},
		{ring, "pretty.node{left: pretty.node{left: nil, right: (cycle)}, right: nil}"},
		{list, "[1, (cycle)]"},
		{index, `{"self": (cycle)}`},
		{graph[0].edges, "{pretty.vertex{edges: (cycle)}: true, pretty.vertex{edges: {}}: false}"},
		{p, "pretty.pointer"},
		{[]*node{shared, shared}, "[pretty.node{left: nil, right: nil}, pretty.node{left: nil, right: nil}]"},
		{run{name: strings.Repeat("é", 60)}, "pretty.run{\n  name: \"" + strings.Repeat("é", 60) + "\",\n  took: 0s,\n  Loss: 0,\n}"},
	} {
		if got := Of(c.value).String(); got != c.want {
			t.Errorf("%T: got %s, want %s", c.value, got, c.want)
		}
	}
}

func TestLongValuesAreCut(t *testing.T) {
	got := strings.Join(strings.Fields(Of(ints.UpTo(1_000_000)).String()), " ")
	if !strings.Contains(got, "48, 49, … 999900 more …, 999950,") || !strings.HasSuffix(got, "999999, ]") {
		t.Errorf("a long list is %s", got)
	}

	tree := &node{} // It has 2¹⁰⁰ paths.
	for range 100 {
		tree = &node{tree, tree}
	}
	for _, value := range []any{tree, make([][50][50]int, 50), []string{strings.Repeat("a", 1e6)}} {
		if got := Of(value).String(); len(got) > 150_000 || !strings.Contains(got, "…") {
			t.Errorf("a %T takes %d bytes, or does not say that it is cut", value, len(got))
		}
	}
}

var limits = tabular.Limits{Digits: 4, Rows: 3, Columns: 3, Letters: 20}

func TestTable(t *testing.T) {
	cyclic := map[string]any{}
	cyclic["self"] = cyclic
	for _, c := range []struct {
		value any
		want  string
	}{
		{[][]float64{{1, 0.5}, {2, math.NaN()}}, "   0    1\n0  1  0.5\n1  2    —\n"},
		{[]*run{{"a", time.Second, 0.25}}, "   name  took  Loss\n0  a     1s    0.25\n"},
		{map[int]string{10: "x", 9: "y"}, "    value\n 9  y\n10  x\n"},
		{map[float64]int{0.100001: 1, 0.100002: 2}, "          value\n0.100001      1\n0.100002      2\n"},
		{map[string]run{"k": {Loss: 1}}, "   name  took  Loss\nk        0s       1\n"},
		{map[string][]int{"a": {1}, "b": {2, 3}}, "   value\na  [1]\nb  [2, 3]\n"},
		{cyclic, "      value\nself  {\"self\": (cycle)}\n"},
	} {
		table, ok := Of(c.value).Table()
		if diff := cmp.Diff(c.want, table.Grid(limits).Text()); !ok || diff != "" {
			t.Errorf("%T: %v\n%s", c.value, ok, diff)
		}
	}

	for _, value := range []any{
		1, run{}, []int{1}, []run{}, map[int]int{}, [][]int{{1}, {2, 3}}, []*run{{}, nil}, []*run{nil}, []any{run{}, node{}},
		[]time.Time{{}}, [][]byte{[]byte("ab")}, []*mat.Dense{{}},
	} {
		if _, ok := Of(value).Table(); ok {
			t.Errorf("%#v makes a table", value)
		}
	}
}

func TestOnlyTheEndsOfAMatrixAreRead(t *testing.T) {
	const n = 100_000 // As a dense matrix, it would take 80 GB.
	m := mat.NewDiagDense(n, nil)
	m.SetDiag(n-1, 7)
	want := "       0  1  …  99999\n    0  0  0  …      0\n    1  0  0  …      0\n    …  …  …  …      …\n" +
		"99999  0  0  …      7\nShowing 3 of 100000 rows and 3 of 100000 columns.\n"
	if diff := cmp.Diff(want, MatrixTable(m).Grid(limits).Text()); diff != "" {
		t.Error(diff)
	}
}
