package gbdt

import (
	"encoding/gob"
	"math"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var format = codec.Format{Name: "gbdt.Model", Version: 1}

func init() { gob.Register(new(Model)) }

type stored struct {
	coding
	Stop Stop
}

// MarshalBinary encodes the model in a versioned format. The loss and the weighting play no
// part in predicting, so a model that was fitted with your own can be stored too.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.empty() {
		return nil, errEmpty
	}
	var numbers []float64
	for _, t := range slices.Concat(m.rounds...) {
		numbers = t.encode(numbers)
	}
	return codec.Marshal(format, stored{m.coding, m.stop}, numbers, m.losses)
}

// encode appends each node in turn. A leaf is 0 and its value. A split is the place of its left
// child and its feature; then for a number, whether missing values go left and the threshold;
// and for a category, how many levels go left and which.
func (t tree) encode(numbers []float64) []float64 {
	for _, n := range t {
		numbers = append(numbers, float64(n.left))
		switch {
		case n.left == 0:
			numbers = append(numbers, n.value)
		case n.levels == nil:
			numbers = append(numbers, float64(n.feature), float64(bit(n.missingLeft)), n.value)
		default:
			var levels []float64
			for level, in := range n.levels {
				if in == 1 {
					levels = append(levels, float64(level))
				}
			}
			numbers = append(append(numbers, float64(n.feature), float64(len(levels))), levels...)
		}
	}
	return numbers
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var numbers, losses []float64
	s, err := codec.Unmarshal[stored](format, data, &numbers, &losses)
	if err != nil {
		return err
	}
	r := reader{numbers, s.sound()}
	var rounds [][]tree
	for r.sound && len(r.rest) > 0 {
		trees := make([]tree, len(s.Start))
		for k := range trees {
			trees[k] = r.tree(s.Schema.Features)
		}
		rounds = append(rounds, trees)
	}
	if !r.sound || len(losses) > 0 && len(losses) < len(rounds) {
		return format.Damaged()
	}
	*m = Model{s.coding, rounds, losses, s.Stop}
	return nil
}

// sound reports whether a decoded coding fits its schema.
func (c coding) sound() bool {
	last := -1
	for _, class := range c.Seen {
		if class <= last || class >= len(c.Schema.Classes) {
			return false
		}
		last = class
	}
	scores := len(c.Seen)
	if scores <= 2 {
		scores = 1
	}
	return len(c.Start) == scores && (len(c.Seen) > 0) == (c.Schema.Task() == rml.Classification)
}

// A reader gives zeros, and stops being sound, where the numbers are wrong.
type reader struct {
	rest  []float64
	sound bool
}

func (r *reader) tree(features []rml.Feature) (t tree) {
	for size := 1; len(t) < size && r.sound; {
		n := node{left: int32(r.below(2 * maxLeaves))}
		if n.left == 0 {
			t = append(t, node{value: r.number()})
			continue
		}
		n.feature = int32(r.below(len(features)))
		r.sound = r.sound && int(n.left) > len(t)
		switch {
		case !r.sound:
		case features[n.feature].Categorical():
			levels := len(features[n.feature].Levels)
			for range r.below(levels + 1) {
				n.levels = n.levels.with(r.below(levels))
			}
		default:
			n.missingLeft = r.below(2) == 1
			n.value = r.number()
		}
		size = max(size, int(n.left)+2)
		t = append(t, n)
	}
	return t
}

func (r *reader) number() float64 {
	if len(r.rest) == 0 || !finite(r.rest[0]) {
		r.sound = false
		return 0
	}
	v := r.rest[0]
	r.rest = r.rest[1:]
	return v
}

func (r *reader) below(limit int) int {
	v := r.number()
	if v < 0 || v >= float64(limit) || v != math.Trunc(v) {
		r.sound = false
		return 0
	}
	return int(v)
}
