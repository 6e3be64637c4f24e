// Package catalogue lists the library's methods, ready for package compare. It is what
// the command rml compare runs.
//
// Each method has three settings to tune among, or one, so that none is favoured. The
// robust methods are each one change to the same small network, which is listed too, so
// their gain over it can be read off. The exception is "unhinged", which is linear.
package catalogue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/blend"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
)

// Methods returns every method that suits the task and the columns of a table. The first
// is "constant", which ignores the features: a method that cannot beat it learned nothing.
func Methods(s rml.Schema) []compare.Method {
	methods := []compare.Method{compare.Fixed("constant", constant{})}
	for _, l := range builtin.Learners() {
		switch {
		case l.ClassesOnly && s.Task() != rml.Classification:
		case l.Values == nil:
			methods = append(methods, compare.Fixed(l.Name, l.At(0)))
		default:
			methods = append(methods, compare.Tuned(l.Name, l.Parameter, l.Values, l.At))
		}
		if l.Name == "network" {
			methods = append(methods, networks(s)...)
		}
	}
	return methods
}

// Named returns the methods of [Methods] and [Oracles] that have these names, in any case, each once.
// It also knows "blend", the default of rml fit, which is too slow to compare unasked.
func Named(s rml.Schema, names ...string) ([]compare.Method, error) {
	all := slices.Concat(Methods(s), Oracles(s), []compare.Method{compare.Fixed("blend", blend.Learner{})})
	var chosen []compare.Method
	for _, name := range names {
		i := slices.IndexFunc(all, func(m compare.Method) bool { return strings.EqualFold(m.Name, strings.TrimSpace(name)) })
		if i < 0 {
			known := make([]string, len(all))
			for i, m := range all {
				known[i] = m.Name
			}
			return nil, fmt.Errorf("catalogue: no method called %q suits this %v; use any of %s",
				name, s.Task(), strings.Join(known, ", "))
		}
		if !slices.ContainsFunc(chosen, func(m compare.Method) bool { return m.Name == all[i].Name }) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}
