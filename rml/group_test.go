package rml_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
)

func TestGroupsComeFromAColumnAndSurviveSubsetsAndStorage(t *testing.T) {
	df := dataframe.New(
		series.New([]string{"b", "a", "", "b", ""}, series.String, "patient"),
		series.New([]float64{1, 2, 3, 4, 5}, series.Float, "x"),
		series.New([]string{"p", "q", "p", "q", "p"}, series.String, "y"))
	d := must(rml.FromFrame(df, "y", rml.GroupedBy("patient")))
	if got, want := d.Groups(), []int{0, 1, 2, 0, 3}; !slices.Equal(got, want) || len(d.Schema().Features) != 1 {
		t.Fatalf("groups %v and %v, want %v and one feature", got, d, want)
	}
	var stored rml.Dataset
	if err := stored.UnmarshalBinary(must(must(d.Subset([]int{4, 3, 0})).MarshalBinary())); err != nil {
		t.Fatal(err)
	}
	if got, want := stored.Groups(), []int{0, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("a stored subset has groups %v, want %v", got, want)
	}
}

func TestDuplicatesJoinGroups(t *testing.T) {
	x := mat.NewDense(6, 1, []float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), 7, 8})
	d := must(rml.New(rml.Schema{}, x, []float64{1, 2, 3, 4, 5, 6}))
	if got, want := d.GroupDuplicates().Groups(), []int{0, 0, 1, 1, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("groups %v, want %v", got, want)
	}
	linked := must(d.WithGroups([]int{9, 5, 5, 3, 3, 4}))
	if got, want := linked.GroupDuplicates().Groups(), []int{0, 0, 0, 0, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("joined groups %v, want %v", got, want)
	}
	if distinct := must(d.Subset([]int{0, 2, 4})); distinct.GroupDuplicates().Groups() != nil {
		t.Error("distinct rows were given groups")
	}
}

func TestOneCoincidenceDoesNotJoinLargeGroups(t *testing.T) {
	for shared, want := range map[int]int{1: 2, 10: 1} {
		x, sites := mat.NewDense(100, 1, nil), make([]int, 100)
		for i := range sites {
			sites[i] = i / 50
			x.Set(i, 0, float64(i%(100-shared)))
		}
		if got := must(must(rml.New(rml.Schema{}, x, nil)).WithGroups(sites)).GroupDuplicates().GroupCount(); got != want {
			t.Errorf("two sites that share %d rows make %d groups, want %d", shared, got, want)
		}
	}
}

func TestRowsRepeatedByChanceStayApart(t *testing.T) {
	few, many := mat.NewDense(200, 2, nil), mat.NewDense(200, 2, nil)
	for i := range 200 {
		few.SetRow(i, []float64{float64(i % 2), float64(i % 3)})
		many.SetRow(i, []float64{float64(i % 20), float64(i % 20 * 7)}) // ten copies of each
	}
	if groups := must(rml.New(rml.Schema{}, few, nil)).GroupDuplicates().Groups(); groups != nil {
		t.Errorf("the six cells of a grid were taken for copies: %v", groups)
	}
	if groups := must(rml.New(rml.Schema{}, many, nil)).GroupDuplicates().Groups(); len(groups) == 0 || slices.Max(groups) != 19 {
		t.Errorf("groups %v, want 20 of them", groups)
	}
}

func TestSplitsKeepGroupsTogetherAndStayStratified(t *testing.T) {
	d := must(rml.FromFrame(data.BreastCancer(), "label"))
	groups := make([]int, d.Len())
	for i := range groups {
		groups[i] = i / 3
	}
	d = must(d.WithGroups(groups))
	share := func(d *rml.Dataset) float64 { return mat.Sum(mat.NewVecDense(d.Len(), d.Labels())) / float64(d.Len()) }
	for seed := range uint64(5) {
		for _, s := range append(must(rml.Folds(d, 5, seed)), must(rml.Holdout(d, 0.2, seed))) {
			for _, id := range s.Test.IDs() {
				if slices.ContainsFunc(s.Train.IDs(), func(other int) bool { return groups[other] == groups[id] }) {
					t.Fatalf("seed %d: the group of row %d is on both sides", seed, id)
				}
			}
			if n := s.Test.Len(); n+s.Train.Len() != d.Len() || math.Abs(float64(n)-0.2*569) > 6 || math.Abs(share(s.Test)-share(d)) > 0.03 {
				t.Errorf("seed %d: %d test rows with a share of %.3f, against %.3f", seed, n, share(s.Test), share(d))
			}
		}
	}
	one := must(d.WithGroups(make([]int, d.Len())))
	_, errFolds := rml.Folds(one, 2, 0)
	_, errHoldout := rml.Holdout(one, 0.5, 0)
	for _, err := range []error{errFolds, errHoldout} {
		if err == nil || !strings.Contains(err.Error(), "1 groups") {
			t.Errorf("splitting one group: %v", err)
		}
	}
}
