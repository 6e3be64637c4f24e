package catalogue_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/catalogue"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/synth"
	"github.com/rml-notebooks/robustml/rml/weight"
)

func must[T any](v T, err error) T { return fixture.Must(v, err) }

func TestEveryMethodRunsAndBeatsTheConstant(t *testing.T) {
	numbers := []string{"bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g", "year"}
	for name, d := range map[string]*rml.Dataset{
		"classes":    must(rml.FromFrame(data.Penguins(), "species")),
		"numbers":    must(rml.FromFrame(data.Penguins().Filter(dataframe.F{Colname: "body_mass_g", Comparator: series.Greater, Comparando: 0}), "body_mass_g")),
		"categories": must(rml.FromFrame(data.Penguins(), "species", rml.Ignore(numbers...))),
	} {
		methods := append(catalogue.Methods(d.Schema()), catalogue.Oracles(d.Schema())...)
		r := must(compare.Run(t.Context(), []compare.Table{{Name: name, Data: d}}, methods, compare.Options{Splits: 1}))
		means := must(r.Means(r.Metrics()[0])).Ranked().Estimates
		if slices.ContainsFunc(r.Runs(), func(o compare.Outcome) bool { return o.Failed > 0 }) {
			t.Errorf("%s: %v", name, r)
		}
		if last := means[len(means)-1]; name != "categories" && last.Method != "constant" {
			t.Errorf("%s: %s came last, with %g", name, last.Method, last.Mean)
		}
	}
}

func TestSampleKeepsGroupsWhole(t *testing.T) {
	d := must(synth.Moons{Rows: 400}.Sample(1))
	groups := make([]int, d.Len())
	for i := range groups {
		groups[i] = i / 4
	}
	sample, sizes := must(catalogue.Sample(must(d.WithGroups(groups)), 100, 1)), map[int]int{}
	for _, id := range sample.IDs() {
		sizes[groups[id]]++
	}
	if sample.Len() != 4*len(sizes) || sample.Len() < 90 || sample.Len() > 110 || must(catalogue.Sample(d, 400, 1)) != d {
		t.Errorf("the sample has %d rows in %d groups", sample.Len(), len(sizes))
	}
}

func Example() {
	wine := must(rml.FromFrame(data.Wine(), "label"))
	methods := must(catalogue.Named(wine.Schema(), "constant", "tree", "logistic")) // or catalogue.Methods, for all
	result := must(compare.Run(context.Background(), []compare.Table{{Name: "wine", Data: wine}}, methods, compare.Options{
		Noises: []compare.Noise{compare.Symmetric(0.2)},
	}))
	for _, e := range must(result.Means("accuracy")).Ranked().Estimates {
		fmt.Println(e.Method)
	}
	// Output:
	// logistic
	// tree
	// constant
}

func ExampleNetwork() {
	wine := must(rml.FromFrame(data.Wine(), "label"))
	mine := compare.Tuned("mine", "power", []float64{0.5, 1, 2}, func(power float64) rml.Learner {
		l := catalogue.Network()
		l.Weighting = weight.Func(func(r weight.Row) float64 { return math.Pow(r.P(), power) })
		return l
	})
	methods := append(must(catalogue.Named(wine.Schema(), "network")), mine)
	result := must(compare.Run(context.Background(), []compare.Table{{Name: "wine", Data: wine}}, methods, compare.Options{
		Noises: []compare.Noise{compare.Symmetric(0.3)},
	}))
	fmt.Println("It gains on the plain network:", must(result.Differences("accuracy", "network")).Estimates[0].Mean > 0)
	// Output: It gains on the plain network: true
}
