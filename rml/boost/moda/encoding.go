package moda

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"slices"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var (
	modelFormat = codec.Format{Name: "moda.Model", Version: 1}
	plmFormat   = codec.Format{Name: "moda.PLM", Version: 1}
)

func init() { gob.Register(new(Model)) }

type stored struct {
	Space space
	PLMs  []storedPLM
}

type storedPLM struct {
	Class int
	Share float64
	Terms []storedTerm
	Trace Trace
}

// A storedTerm with neither a stump nor coordinates is a constant. Its α is in the trace.
type storedTerm struct {
	Place  place  `json:",omitzero"`
	Stump  *stump `json:",omitempty"`
	Affine affine `json:",omitempty"`
}

// MarshalBinary encodes the model in a versioned format. It refuses a model that holds
// a loss, a region or a hypothesis of your own, since functions cannot be stored.
func (m *Model) MarshalBinary() ([]byte, error) {
	return marshal(modelFormat, cmp.Or(m, new(Model)).plms)
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	plms, err := unmarshal(modelFormat, data)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(plms, positives(plms[0].space.Schema), func(h *PLM, class int) bool { return h.class == class }) {
		return modelFormat.Damaged()
	}
	m.plms = plms
	return nil
}

// MarshalBinary encodes h as [Model.MarshalBinary] does a model.
func (h *PLM) MarshalBinary() ([]byte, error) { return marshal(plmFormat, []*PLM{cmp.Or(h, new(PLM))}) }

// UnmarshalBinary decodes what [PLM.MarshalBinary] wrote.
func (h *PLM) UnmarshalBinary(data []byte) error {
	plms, err := unmarshal(plmFormat, data)
	if err == nil {
		*h = *plms[0]
	}
	return err
}

func marshal(f codec.Format, plms []*PLM) ([]byte, error) {
	if len(plms) == 0 || plms[0].space == nil {
		return nil, errEmpty
	}
	own := func(part string) error {
		return fmt.Errorf("moda: the model has a %s of your own, and functions cannot be stored; "+
			"use a built-in one, or store the predictions", part)
	}
	s := stored{Space: *plms[0].space}
	for _, h := range plms {
		if _, err := h.trace.Loss.MarshalText(); err != nil {
			return nil, own("loss")
		}
		p := storedPLM{Class: h.class, Share: h.share, Trace: h.trace}
		for _, t := range h.terms {
			if t.place.test != nil {
				return nil, own("region")
			}
			st := storedTerm{Place: t.place}
			switch h := t.h.(type) {
			case constant:
			case *stump:
				st.Stump = h
			case affine:
				st.Affine = h
			default:
				return nil, own("weak hypothesis")
			}
			p.Terms = append(p.Terms, st)
		}
		s.PLMs = append(s.PLMs, p)
	}
	var points []float64
	if s.Space.Prototypes != nil {
		points = s.Space.Prototypes.x
	}
	return codec.Marshal(f, s, points)
}

// unmarshal returns at least one PLM, and checks every index in them.
func unmarshal(f codec.Format, data []byte) ([]*PLM, error) {
	var points []float64
	s, err := codec.Unmarshal[stored](f, data, &points)
	if err != nil {
		return nil, err
	}
	schema, near := s.Space.Schema, s.Space.Prototypes
	sound := len(s.PLMs) > 0 && len(schema.Classes) > 1 && s.Space.Encoder.Fits(schema)
	if near != nil {
		near.x = points
		sound = sound && near.K > 0 && near.Encoder.Fits(schema) && len(points)%near.Encoder.Width() == 0
	}
	var plms []*PLM
	for _, p := range s.PLMs {
		sound = sound && within(p.Class, len(schema.Classes)) && len(p.Terms) <= len(p.Trace.Steps)
		h := &PLM{space: &s.Space, class: p.Class, share: p.Share, trace: p.Trace}
		for n := 0; sound && n < len(p.Terms); n++ {
			t := p.Terms[n]
			sound = t.sound(schema, n) && (t.Place.Prototype == 0 || near != nil)
			h.terms = append(h.terms, term{t.Place, t.hypothesis(), p.Trace.Steps[n].Alpha})
		}
		plms = append(plms, h)
	}
	if !sound {
		return nil, f.Damaged()
	}
	return plms, nil
}

func (t storedTerm) hypothesis() Hypothesis {
	switch {
	case t.Stump != nil:
		return t.Stump
	case t.Affine != nil:
		return t.Affine
	}
	return constant{}
}

// sound reports whether t can follow this many terms.
func (t storedTerm) sound(s rml.Schema, before int) bool {
	ok := true
	for _, b := range t.Place.Branches {
		ok = ok && within(b.Term, before) && within(b.Side, 2)
	}
	for _, c := range t.Affine {
		ok = ok && (c.Feature == -1 || within(c.Feature, len(s.Features)) && c.Level < len(s.Features[c.Feature].Levels))
	}
	if h := t.Stump; h != nil {
		ok = ok && within(int(h.Feature), len(s.Features)) &&
			(!h.Level || within(int(h.Threshold), len(s.Features[h.Feature].Levels)))
	}
	return ok
}

func within(index, length int) bool { return index >= 0 && index < length }
