package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/internal/part"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func TestSweepPrintsWhatTheLibraryGives(t *testing.T) {
	o := succeed(t, "sweep", wine, "--label", "label", "--model", "tree", "--ladder", "1:4", "--replicates", "20", "--seed", "7")
	want := must(biasvar.Sweep(t.Context(), must(rml.FromFrame(data.Wine(), "label")), tree.Depths(1, 4), biasvar.Options{Replicates: 20, Seed: 7})).Curve()
	if !strings.HasPrefix(o.stdout, "complexity,error,bias,variance,") {
		t.Errorf("the output starts %.40q", o.stdout)
	}
	for column, values := range [][]float64{want.Axis.Values, want.Error, want.Bias, want.Variance, want.ErrorSE} {
		fixture.Near(t, fmt.Sprint("column ", column), 0, numbers(o.stdout, column), values...)
	}
	contains(t, o.stderr, "least error")

	some := succeed(t, "sweep", wine, "--label", "label", "--ladder", "4,2", "--replicates", "20", "--seed", "7", "--quiet")
	fixture.Near(t, "some depths", 1e-15, numbers(some.stdout, 1), want.Error[1], want.Error[3])
	if some.stderr != "" {
		t.Errorf("--quiet printed %q", some.stderr)
	}
}

func TestEveryLadderRuns(t *testing.T) {
	for _, k := range ladders() {
		usual := must(k.steps(""))
		flags := []string{"--model", k.model, "--vary", k.Setting, "--replicates", "4", "--ladder", fmt.Sprint(usual[0], ",", usual[1])}
		got := numbers(succeed(t, append([]string{"sweep", wine, "--label", "label"}, flags...)...).stdout, 0)
		if slices.Sort(got); !slices.Equal(got, usual[:2]) {
			t.Errorf("%s over %s ran at %v, want %v", k.model, k.Setting, got, usual[:2])
		}
		if regression := append([]string{"sweep", diabetes, "--label", "target"}, flags...); k.needsClasses {
			refuse(t, "needs classes", regression...)
		} else {
			succeed(t, regression...)
		}
	}
	fixture.Near(t, "the default k", 0, numbers(succeed(t, "sweep", wine, "--label", "label", "--model", "knn", "--replicates", "4").stdout, 0), 32, 16, 8, 4, 2, 1)
}

func TestSteps(t *testing.T) {
	k, penalty := must(findLadder("knn", "")), must(findLadder("ridge", ""))
	fixture.Near(t, "list", 0, must(k.steps("8, 1:3,2")), 1, 2, 3, 8)
	fixture.Near(t, "falling", 0, must(k.steps("30:10:10")), 10, 20, 30)
	fixture.Near(t, "rounded", 0, must(k.steps("1:4:log9")), 1, 2, 3, 4)
	fixture.Near(t, "strides", 0, must(penalty.steps("0:0.3:0.1")), 0, 0.1, 0.2, 0.3)
	fixture.Near(t, "ratios", 0, must(penalty.steps("0.01:100:log5")), 0.01, 0.1, 1, 10, 100)
	for text, words := range map[string]string{
		"1-12": "write values", "1:": "write values", "NaN": "write values", "1:2:3:4": "write values", "1:log5:3": "write values", "1:log5": "write values",
		"1:1e18": "over the limit", "1:9:log1e9": "over the limit", "1:600,601:1200": "over the limit", "1:9:0": "stride",
		"0:9:log3": "positive ends", "1.5": "whole numbers", "0:3": "k = 0",
	} {
		fixture.Refusals{words: fixture.Err(k.steps(text))}.Check(t)
	}
	for flags, words := range map[string]string{
		"--model oak": "use one of ridge, knn, tree,", "--vary width": "use --vary depth", "--replicates 0": "at least 4",
		"--fraction 0": "between 0 and 1", "--loss log": "needs classes", "--workers -1": "--workers",
	} {
		refuse(t, words, append([]string{"sweep", diabetes, "--label", "target"}, strings.Fields(flags)...)...)
	}
}

func FuzzSteps(f *testing.F) {
	for _, seed := range []string{"1:12", "1,2", "0.1:9:log4", "1:9:2", "-1e308:1e308"} {
		f.Add(seed, uint8(4))
	}
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		k := ladders()[int(kind)%len(ladders())]
		if values, err := k.steps(text); err == nil {
			if axis := k.Make(values, 0).Axis(); axis.Check() != nil || len(axis.Values) != len(values) {
				t.Errorf("%q gave the steps %v and the axis %v", text, values, axis)
			}
		}
	})
}

// Each patient has a coin for a label, so only a leak can beat a half.
func TestRelatedRowsDoNotLeak(t *testing.T) {
	t.Chdir(t.TempDir())
	rng := rand.New(rand.NewPCG(1, 2))
	copies, visits := "x,z,y\n", "patient,x,z,y\n"
	for patient := range 200 {
		x, z, y := rng.Float64(), rng.Float64(), []string{"ill", "well"}[rng.IntN(2)]
		for range 6 {
			copies += fmt.Sprintf("%v,%v,%s\n", x, z, y)
			visits += fmt.Sprintf("p%d,%v,%v,%s\n", patient, x+1e-9*rng.Float64(), z, y)
		}
	}
	for _, c := range []struct {
		table, flags string
		leaks        bool
	}{{copies, "", false}, {copies, "--split-duplicates", true}, {visits, "--group patient", false}, {visits, "--ignore patient", true}} {
		common := append([]string{writeFile(t, "t.csv", c.table), "--label", "y"}, strings.Fields(c.flags)...)
		swept := numbers(succeed(t, slices.Concat([]string{"sweep", "--model=knn", "--ladder=1", "--replicates=10"}, common)...).stdout, 1)[0] / 2
		compared := 1 - numbers(succeed(t, slices.Concat([]string{"compare", "--methods=knn", "--splits=5", "--out=-"}, common)...).stdout, 2)[0]
		if swept < 0.3 != c.leaks || compared < 0.3 != c.leaks {
			t.Errorf("with %q the error rates are %g and %g", c.flags, swept, compared)
		}
	}
}

func TestShardsMerge(t *testing.T) {
	t.Chdir(t.TempDir())
	sweep := []string{"sweep", diabetes, "--label", "target", "--ladder", "1:3", "--replicates", "50"}
	whole := succeed(t, sweep...)
	succeed(t, append(sweep, "--shard", "0/3", "--out", "a.shard")...)
	succeed(t, append(sweep, "--shard", "1/3", "--out", "b.shard", "--seed", "1")...)
	refuse(t, "its seed: 1, not 0", "merge", "a.shard", "b.shard")
	succeed(t, append(sweep, "--shard", "1/3", "--out", "b.shard")...)
	refuse(t, "shard 2/3 is missing", "merge", ".")
	writeFile(t, "c.shard", succeed(t, append(sweep, "--shard", "2/3")...).stdout)

	merged := succeed(t, "merge", "c.shard", "a.shard", "b.shard", "--save", "sweep.rml")
	for column := range 4 {
		fixture.Near(t, "merged", 1e-12, numbers(merged.stdout, column), numbers(whole.stdout, column)...)
	}
	if merged.stderr != whole.stderr {
		t.Errorf("the summary is %s, want %s", merged.stderr, whole.stderr)
	}
	fixture.Near(t, "loaded", 0, must(biasvar.Load("sweep.rml")).Curve().Error, numbers(merged.stdout, 1)...)

	refuse(t, "overwrite the input", "merge", ".", "--save", "a.shard", "--overwrite")
	refuse(t, "shard 0/3 is repeated", "merge", ".", "a.shard")
	refuse(t, `"sweep.rml" is not a shard`, "merge", ".", "sweep.rml")

	elsewhere := must(part.Load("b.shard"))
	elsewhere.CPU = "abacus"
	if err := shard.Part(must(elsewhere.MarshalBinary())).Save("b.shard"); err != nil {
		t.Fatal(err)
	}
	contains(t, succeed(t, "merge", ".", "--quiet").stderr, "warning: the shards come from different CPU types")
	if err := os.Truncate("b.shard", 2000); err != nil {
		t.Fatal(err)
	}
	refuse(t, `"b.shard": the stored shard.Part is damaged or cut off`, "merge", ".")
}
