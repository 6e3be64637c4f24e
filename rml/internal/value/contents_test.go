package value_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/value"
	"github.com/rml-notebooks/robustml/rml/synth"
)

type rounded float64

func (rounded) String() string { return "about 1" }

// forgetful leaves its field out of its bytes.
type forgetful struct{ n int }

func (forgetful) MarshalBinary() ([]byte, error) { return nil, nil }

type ring struct {
	next *ring
	n    int
}

func values() []any {
	type private struct{ a, b any }
	loop := func(n int) *ring {
		r := &ring{n: n}
		r.next = r
		return r
	}
	return []any{
		nil, 1, int8(1), 1.0, math.Nextafter(1, 2), rounded(1), rounded(1.1), "1", true,
		[]int(nil), []int{}, []string{"a b"}, []string{"a", "b"}, [][]int{{1}, {}}, [][]int{{}, {1}},
		private{1, nil}, private{nil, 1}, private{math.Sinh, math.Cosh}, private{math.Cosh, math.Sinh},
		map[string]int{"a": 1, "b": 2, "c": 3}, map[string]int{"a": 2, "b": 1, "c": 3}, loop(1), loop(2),
		forgetful{1}, forgetful{2},
		private{a: fixture.Must(synth.Moons{}.Sample(1))}, private{a: fixture.Must(synth.Moons{}.Sample(2))},
	}
}

func TestEqualJustWhenTheContentsAre(t *testing.T) {
	byAddress := func(f reflect.Value) (string, error) { return fmt.Sprint(f.Pointer()), nil }
	observer := value.Observer{Func: byAddress, AllFields: true}
	seen, again := map[[32]byte]int{}, values()
	for i, v := range values() {
		sum := fixture.Must(value.Digest(v, observer))
		if j, ok := seen[sum]; ok {
			t.Errorf("values %d and %d have one digest", j, i)
		}
		if seen[sum] = i; sum != fixture.Must(value.Digest(again[i], observer)) {
			t.Errorf("value %d has two digests", i)
		}
	}
}
