package cart

import (
	"encoding/binary"
	"math"

	"github.com/rml-notebooks/robustml/rml"
)

// The bits of a node's first number. The rest is its count of parts.
const (
	isSplit = 1 << iota
	isLevel
	isMissingLeft
	flagBits = iota
)

// Encode packs the tree. A node is its flags and count of parts; then its feature and
// threshold, if it is a split; then its parts. A part is twice its output, plus one if
// its value is 1, and otherwise followed by the value. Whole numbers are varints, so a
// leaf of one class takes two bytes.
func (t *Tree) Encode() (b []byte) {
	whole := func(n int) { b = binary.AppendUvarint(b, uint64(n)) }
	float := func(v float64) { b = binary.LittleEndian.AppendUint64(b, math.Float64bits(v)) }
	for at, n := range t.nodes {
		parts := t.prediction(int32(at))
		whole(len(parts)<<flagBits | isSplit*bit(n.right != 0) | isLevel*bit(n.Level) | isMissingLeft*bit(n.MissingLeft))
		if n.right != 0 {
			whole(int(n.Feature))
			float(n.Threshold)
		}
		for _, p := range parts {
			if whole(2*int(p.output) + bit(p.value == 1)); p.value != 1 {
				float(p.value)
			}
		}
	}
	return b
}

// Decode unpacks what [Tree.Encode] wrote. It reports whether that was one whole tree
// for the schema.
func Decode(b []byte, s rml.Schema) (*Tree, bool) {
	t, r := new(Tree), reader{b, true}
	var waiting []int // the splits whose right child is still to come
	for r.sound {
		head := r.below((s.Outputs() + 1) << flagBits)
		n := node{Rule: Rule{Level: head&isLevel != 0, MissingLeft: head&isMissingLeft != 0}}
		if head&isSplit != 0 {
			n.Feature, n.Threshold = int32(r.below(len(s.Features))), r.float()
		}
		for range head >> flagBits {
			code := r.below(2 * s.Outputs())
			p := part{int32(code / 2), 1}
			if code%2 == 0 {
				p.value = r.float()
			}
			t.parts = append(t.parts, p)
		}
		n.end = int32(len(t.parts))
		t.nodes = append(t.nodes, n)
		switch last := len(waiting) - 1; {
		case head&isSplit != 0:
			waiting = append(waiting, len(t.nodes)-1)
		case head>>flagBits == 0: // a leaf that predicts nothing
			return nil, false
		case last < 0:
			return t, r.sound && len(r.rest) == 0
		default:
			t.nodes[waiting[last]].right, waiting = int32(len(t.nodes)), waiting[:last]
		}
	}
	return nil, false
}

// A reader gives zeros, and stops being sound, where the bytes are wrong.
type reader struct {
	rest  []byte
	sound bool
}

func (r *reader) below(limit int) int {
	v, size := binary.Uvarint(r.rest)
	if size <= 0 || v >= uint64(limit) {
		r.sound = false
		return 0
	}
	r.rest = r.rest[size:]
	return int(v)
}

func (r *reader) float() float64 {
	if len(r.rest) < 8 {
		r.sound = false
		return 0
	}
	v := math.Float64frombits(binary.LittleEndian.Uint64(r.rest))
	r.rest, r.sound = r.rest[8:], r.sound && !math.IsNaN(v) && !math.IsInf(v, 0)
	return v
}
