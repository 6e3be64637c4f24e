package value

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
)

// A sealed marshals itself, as the library's models do. Its blank is invalid.
type sealed struct {
	name  string
	inner any
	cache struct {
		once  sync.Once
		value any
	}
}

func (s *sealed) MarshalBinary() ([]byte, error) {
	if s.name == "" {
		return nil, errors.New("no name")
	}
	return []byte(s.name), nil
}

func (s *sealed) UnmarshalBinary(b []byte) error { s.name = string(b); return nil }

type open struct {
	Zero  *int
	Frame dataframe.DataFrame
}

type node struct{ Next *node }

func init() {
	gob.Register(&sealed{})
	gob.Register(open{})
}

func roundTrip[T any](t rapid.TB, v T) T {
	t.Helper()
	data, err := Encode(v)
	if err != nil {
		t.Fatal(err)
	}
	got, err := Decode[T](data)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

type mixture struct {
	B      bool
	I      int8
	U      uint64
	F      []float64
	G      float32
	S      *string
	M      map[string][]*int
	A      [2]uint16
	Empty  []struct{}
	Nested []map[int][]byte
}

func TestRoundTripOfPlainData(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		want := rapid.Make[mixture]().Draw(t, "value")
		if diff := cmp.Diff(want, roundTrip(t, want)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestRoundTripOfWhatGobLoses(t *testing.T) {
	df := dataframe.New(
		series.New([]float64{1e-300, math.NaN(), math.Inf(-1)}, series.Float, "x"),
		series.New([]any{math.MaxInt64, nil, 0}, series.Int, "n"),
		series.New([]any{"", nil, "01"}, series.String, "s"),
		series.New([]any{true, nil, false}, series.Bool, "b"),
	)
	type result struct {
		Time       time.Time
		Matrix     *mat.Dense
		Nil, Empty []int
		Floats     []float64
		Held       []any
		Blank      dataframe.DataFrame
		Series     series.Series
	}
	got := roundTrip(t, result{
		Time: time.Unix(5, 0), Matrix: mat.NewDense(1, 1, []float64{7}), Empty: []int{},
		Floats: []float64{math.Copysign(0, -1), math.NaN()},
		Held:   []any{&sealed{name: "a"}, &sealed{name: "b"}, open{new(int), df}, &open{}, nil, 1i},
	})
	held := got.Held[2].(open)
	summary := fmt.Sprintln(got.Time.Unix(), got.Matrix.At(0, 0), got.Nil == nil, got.Empty == nil, got.Floats,
		got.Held[0].(*sealed).name, got.Held[1].(*sealed).name, *held.Zero, got.Held[3].(*open).Zero, got.Held[4:], got.Blank.Ncol())
	if want := "5 7 true false [-0 NaN] a b 0 <nil> [<nil> (0+1i)] 0\n"; summary != want {
		t.Errorf("got %q, want %q", summary, want)
	}
	if diff := cmp.Diff(df.Maps(), held.Frame.Maps()) + cmp.Diff(df.Types(), held.Frame.Types()); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	loop := &node{}
	loop.Next = loop
	refusal := func(_ []byte, err error) string { return fmt.Sprint(err) }
	for want, got := range map[string]string{
		"unexported field x":            refusal(Encode(map[int][]struct{ x int }{})),
		"field F: a func() cannot":      refusal(Encode(struct{ F func() }{})),
		"a chan int cannot":             refusal(Encode([]any{make(chan int)})),
		"gob.Register":                  refusal(Encode[any](node{})),
		"contains itself":               refusal(Encode(loop)),
		"holds a nil *value.open":       refusal(Encode[any]((*open)(nil))),
		"dataframe holds an error: bad": refusal(Encode(dataframe.DataFrame{Err: errors.New("bad")})),
		"no name":                       refusal(Encode(&sealed{})),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEmbeddedMarshalerDoesNotHideOtherFields(t *testing.T) {
	type stamped struct {
		time.Time
		Score int
	}
	if got := roundTrip(t, stamped{time.Unix(5, 0), 3}); got.Unix() != 5 || got.Score != 3 {
		t.Errorf("got %v and %d", got.Time, got.Score)
	}
	if digest(t, stamped{Score: 1}) == digest(t, stamped{Score: 2}) {
		t.Error("the digest misses a field")
	}
}

// The fixture is part of version 1 of the store's files. Change both or neither.
func TestVersion1(t *testing.T) {
	type result struct {
		N int
		X []float64
		M map[string]bool
		F dataframe.DataFrame
	}
	want, err := os.ReadFile("testdata/v1.bin")
	if err != nil {
		t.Fatal(err)
	}
	got, err := Encode(result{-3, []float64{0.5}, map[string]bool{"b": false, "a": true}, dataframe.New(series.New([]any{7, nil}, series.Int, "k"))})
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %v and %q, want %q", err, got, want)
	}
	for i := range want {
		if _, err := Decode[result](want[:i]); err == nil {
			t.Errorf("decoded the first %d bytes", i)
		}
	}
}

// byAddress knows a function by where it is.
func byAddress(f reflect.Value) (string, error) { return fmt.Sprint(f.Pointer()), nil }

func digest(t *testing.T, v any) [32]byte {
	t.Helper()
	sum, err := Digest(v, Observer{Func: byAddress})
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

func TestDigestIsOfContent(t *testing.T) {
	type private struct {
		mu    sync.Mutex
		ctx   context.Context
		inner any
	}
	type depth int
	values := func() []any {
		loop := &node{}
		loop.Next = loop
		large := map[float64]int{math.NaN(): 1}
		for i := range 50 {
			large[float64(i)] = i
		}
		locked := &private{inner: "locked", ctx: t.Context()}
		locked.mu.Lock()
		return []any{
			nil, 1, depth(1), 1.0, math.NaN(), "1", new(1), new(2), []int(nil), []int{},
			[]string{"a", "b"}, []string{"ab", ""}, [][]int{{1}, {}}, [][]int{{}, {1}},
			large, loop, &node{&node{}}, math.Sin, math.Cos, locked,
			&private{inner: map[int]*sealed{1: {name: "a"}}}, &private{inner: map[int]*sealed{1: {name: "b"}}},
			dataframe.New(series.Floats([]float64{1e-9})), dataframe.New(series.Floats([]float64{2e-9})),
		}
	}
	first, second := values(), values()
	for i, a := range first {
		for j, b := range second {
			if same := digest(t, a) == digest(t, b); same != (i == j) {
				t.Errorf("values %d and %d: same digest is %v", i, j, same)
			}
		}
	}
	if _, err := Digest(struct{ c chan int }{}, Observer{Func: byAddress}); err == nil {
		t.Error("a channel has a digest")
	}
}

func TestDigestFindsCodeButNotCaches(t *testing.T) {
	type box[T any] struct{}
	s := &sealed{name: "a", inner: []any{node{}}}
	s.cache.value = open{}
	seen := map[string]bool{}
	observer := Observer{Type: func(_, name string) { seen[name] = true }}
	if _, err := Digest([]any{s, box[mixture]{}}, observer); err != nil || !seen["node"] || !seen["mixture"] || seen["open"] {
		t.Errorf("got %v and the types %v", err, seen)
	}
}
