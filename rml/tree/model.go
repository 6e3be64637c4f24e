package tree

import (
	"context"
	"encoding/gob"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/batch"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

// A Model is a fitted tree.
type Model struct {
	schema rml.Schema
	nodes  []node // the root first, and each node before its children
}

type node struct {
	Value       []float64 // the mean target, or the shares of the classes
	Rule        rule      `json:",omitzero"`
	Left, Right int       `json:",omitzero"` // zero in a leaf
}

// A rule sends a row left if its feature is at most Threshold or, for a level of
// a category, equal to it.
type rule struct {
	Feature     int
	Threshold   float64
	Level       bool `json:",omitzero"`
	MissingLeft bool `json:",omitzero"`
}

func (r rule) left(x []float64) bool {
	switch v := x[r.Feature]; {
	case math.IsNaN(v):
		return r.MissingLeft
	case r.Level:
		return v == r.Threshold
	default:
		return v <= r.Threshold
	}
}

func (n *node) leaf() bool { return n.Left == 0 }

func (n *node) child(x []float64) int {
	if n.Rule.left(x) {
		return n.Left
	}
	return n.Right
}

// Schema returns the schema of the training data.
func (m *Model) Schema() rml.Schema { return m.schema.Clone() }

// Predict gives each row the weighted mean of the training rows in its leaf.
func (m *Model) Predict(ctx context.Context, d *rml.Dataset) (*rml.Predictions, error) {
	return batch.Only(batch.Predict(ctx, m.schema, d, 1, func(out [][]float64, x []float64) {
		n := &m.nodes[0]
		for !n.leaf() {
			n = &m.nodes[n.child(x)]
		}
		copy(out[0], n.Value)
	}))
}

// Complexity returns the number of leaves.
func (m *Model) Complexity() float64 { return float64((len(m.nodes) + 1) / 2) }

// pruned returns the tree cut off at a depth.
func (m *Model) pruned(depth int) *Model {
	p := &Model{schema: m.schema}
	var keep func(from, depth int) int
	keep = func(from, depth int) int {
		n, at := m.nodes[from], len(p.nodes)
		p.nodes = append(p.nodes, node{Value: n.Value})
		if !n.leaf() && depth > 0 {
			n.Left, n.Right = keep(n.Left, depth-1), keep(n.Right, depth-1)
			p.nodes[at] = n
		}
		return at
	}
	keep(0, depth)
	return p
}

var format = codec.Format{Name: "tree.Model", Version: 1}

func init() { gob.Register(new(Model)) }

type stored struct {
	Schema rml.Schema
	Nodes  []node
}

// MarshalBinary encodes the model in a versioned format.
func (m *Model) MarshalBinary() ([]byte, error) {
	return codec.Marshal(format, stored{m.schema, m.nodes})
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	s, err := codec.Unmarshal[stored](format, data)
	if err != nil {
		return err
	}
	sound := len(s.Nodes) > 0
	for at, n := range s.Nodes {
		sound = sound && len(n.Value) == s.Schema.Outputs() &&
			n.Rule.Feature >= 0 && n.Rule.Feature < len(s.Schema.Features) &&
			(n.leaf() || at < n.Left && n.Left < n.Right && n.Right < len(s.Nodes))
	}
	if !sound {
		return format.Damaged()
	}
	*m = Model{s.Schema, s.Nodes}
	return nil
}
