package apitest

import (
	"reflect"
	"testing"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/blend"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/external"
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/models"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/train"
)

// The list of zeros is whole, so no learner or model of the library escapes this.
func TestEveryLearnerIsRegistered(t *testing.T) {
	registered := map[reflect.Type]bool{
		reflect.TypeFor[train.Refit]():        true, // it fits another learner, and has no model of its own
		reflect.TypeFor[compare.Oracle]():     true, // likewise
		reflect.TypeFor[compare.Tuner]():      true,
		reflect.TypeFor[train.ClassWeights](): true,
		reflect.TypeFor[train.CoTeaching]():   true,
		reflect.TypeFor[train.Confident]():    true,
		reflect.TypeFor[train.Corrected]():    true,
		reflect.TypeFor[external.Learner]():   true, // its program is the user's
		reflect.TypeFor[blend.Learner]():      true, // it is made of the others, and too slow to compare unasked
		reflect.TypeFor[blend.Model]():        true, // package models lists it, and its own
		reflect.TypeFor[models.Model]():       true,
	}
	classes := fixture.Must(synth.Moons{Rows: 40}.Sample(0))
	numbers := fixture.Must(synth.Friedman{Rows: 40}.Sample(0))
	for _, entry := range builtin.Learners() {
		l := entry.At(append(entry.Values, 0)[0])
		registered[reflect.TypeOf(l)] = true
		registered[reflect.TypeOf(entry.Model).Elem()] = true
		if m := fixture.Must(l.Fit(t.Context(), classes)); reflect.TypeOf(m) != reflect.TypeOf(entry.Model) {
			t.Errorf("%s fits a %T, and is registered with a %T", entry.Name, m, entry.Model)
		}
		if _, err := l.Fit(t.Context(), numbers); entry.ClassesOnly != (err != nil) {
			t.Errorf("%s has ClassesOnly %v, and a regression gave the error %v", entry.Name, entry.ClassesOnly, err)
		}
	}
	for _, zero := range zeros {
		switch zero.(type) {
		case rml.Learner, rml.Model:
			if typ := reflect.TypeOf(zero).Elem(); !registered[typ] {
				t.Errorf("add %v to builtin.Learners", typ)
			}
		}
	}
}
