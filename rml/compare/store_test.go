package compare_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/table"
)

func TestStoreFitsOnlyWhatIsNew(t *testing.T) {
	tables, methods := moons(0), []compare.Method{neighbours(1, 5)}
	o := compare.Options{Splits: 3, Noises: []compare.Noise{compare.Symmetric(0.2)}, Store: t.TempDir()}
	after := func(change string, want int) {
		t.Helper()
		unstored := o
		unstored.Store = ""
		r := must(compare.Run(t.Context(), tables, methods, o))
		if diff := cmp.Diff(must(compare.Run(t.Context(), tables, methods, unstored)).Runs(), r.Runs()); diff != "" || r.Fitted() != want {
			t.Errorf("after %s: %d fits, want %d\n%s", change, r.Fitted(), want, diff)
		}
	}
	after("the start", 6)
	files := must(filepath.Glob(filepath.Join(o.Store, "*")))
	if err := errors.Join(os.Truncate(files[0], 30), os.Rename(files[1], files[2])); err != nil {
		t.Fatal(err)
	}
	after("cutting one file and moving another over a third", 3)
	methods[0].Name, tables[0].Name = "renamed", "too"
	after("renaming", 0)
	methods = append(methods, logistic)
	after("adding a method", 3)
	methods[0].Grid[1].Learner = neighbours(7).Grid[0].Learner
	after("changing an option under the same name", 3)
	o.Splits++
	after("adding a seed", 3)
	tables[0].Data = moons(1)[0].Data
	after("changing the data", 12)
	o.Noises[0].Apply = compare.Asymmetric().Apply
	after("changing the noise", 12)
	o.Metrics = []compare.Metric{{Name: "accuracy", Higher: true, Score: rml.AUC}}
	after("changing the metric", 12)
}

func TestInterruptedRunResumes(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	methods, o := []compare.Method{neighbours(1, 5)}, compare.Options{Store: t.TempDir(), Workers: 1}
	_, err := compare.Run(rml.WithProgress(ctx, func(p rml.Progress) {
		if p.Done == 7 {
			cancel()
		}
	}), moons(0), methods, o)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got the error %v", err)
	}
	var last rml.Progress
	r := must(compare.Run(rml.WithProgress(t.Context(), func(p rml.Progress) { last = p }), moons(0), methods, o))
	if r.Fitted() != 13 || last.Done != 20 || last.Total != 20 {
		t.Errorf("%d fits, want 13; the last report was %+v", r.Fitted(), last)
	}
}

func TestStoreTellsTunedClosuresApart(t *testing.T) {
	rules := compare.Tuned("rule", "right", []bool{false, true}, func(right bool) rml.Learner {
		return learnerFunc(func(d *rml.Dataset) (rml.Model, error) { return rule{right}.Fit(context.Background(), d) })
	})
	o := compare.Options{Store: t.TempDir(), Splits: 1, Workers: 1}
	for _, want := range []int{2, 0} {
		if r := must(compare.Run(t.Context(), parity(), []compare.Method{rules}, o)); r.Fitted() != want || r.Runs()[0].Scores[0] != 1 {
			t.Errorf("%d fits, want %d: %+v", r.Fitted(), want, r.Runs())
		}
	}
}

func TestStoreRefusesWhatItCannotSee(t *testing.T) {
	run := func(l rml.Learner) error {
		return fixture.Err(compare.Run(t.Context(), parity(), []compare.Method{compare.Fixed("mine", l)}, compare.Options{Store: t.TempDir(), Splits: 1}))
	}
	type channelled struct {
		rule
		c chan int
	}
	fixture.Refusals{
		"captures variables": run(learnerFunc(func(d *rml.Dataset) (rml.Model, error) { return rule{}.Fit(t.Context(), d) })),
		"field c":            run(channelled{c: make(chan int)}),
	}.Check(t)
	if err := run(learnerFunc(func(d *rml.Dataset) (rml.Model, error) { return rule{}.Fit(context.Background(), d) })); err != nil {
		t.Error(err)
	}
}

// TestEditsUnderGoRun edits a researcher's program between runs. It prints how many
// fits it made, and each method's score, which is the constant that the method predicts.
func TestEditsUnderGoRun(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/program")); err != nil {
		t.Fatal(err)
	}
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	goLine := "go " + strings.TrimSpace(string(must(exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.GoVersion}}").Output())))
	write("go.mod", "module study\n"+goLine+"\n")
	write("go.work", fmt.Sprintf("%s\nuse .\nuse %q\n", goLine, must(filepath.Abs("../.."))))
	for _, step := range []struct {
		file  string
		edits []string
		want  string
	}{
		{"main.go", nil, "3 fits: 1 10 100"},
		{"main.go", []string{"// more", `compare.Fixed("new", lib.Constant{Value: func() float64 { return 7 }}),`}, "1 fits: 1 10 100 7"},
		{"main.go", []string{"base = 1", "base = 2", "return 10 ", "return 20 "}, "2 fits: 2 20 100 7"},
		{"lib/lib.go", []string{"return 100", "return 200"}, "4 fits: 2 20 200 7"},
		{"lib/lib.go", []string{`"context"`, `"context"; "os"`, "return 200", `return float64(len(os.Getenv("SIZE")))`}, "4 fits: 2 20 0 7"},
		{"main.go", nil, "0 fits: 2 20 0 7"},
		{"main.go", []string{`"log"`, `"log"; "os"`, "	zeros, _ :=", `os.Setenv("SIZE", "big"); zeros, _ :=`}, "1 fits: 2 20 3 7"},
		{"main.go", []string{`"os"`, `"os"; "time"`, "return 7", "return float64(min(time.Now().Year(), 8))"}, "1 fits: 2 20 3 8"},
		{"main.go", nil, "new: its fits are not stored, because it uses time.Now"},
		{"main.go", []string{"const base =", "var base float64 ="}, "uses the variable base"},
	} {
		write(step.file, strings.NewReplacer(step.edits...).Replace(string(must(os.ReadFile(filepath.Join(dir, step.file))))))
		cmd := exec.CommandContext(t.Context(), "go", "run", ".")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS=", "GOWORK=")
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), step.want) {
			t.Fatalf("after the edits %q: got %s, want %s", step.edits, out, step.want)
		}
	}

	// A built program goes by its own hash, and its source only says which fits are in doubt.
	build := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(t.TempDir(), "study"))
	build.Dir, build.Env = dir, append(os.Environ(), "GOFLAGS=", "GOWORK=")
	must(build.Output())
	built := func(want string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), build.Args[3])
		cmd.Dir, cmd.Env = dir, build.Env
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("the built program printed %s, want %s", out, want)
		}
	}
	built("4 fits")
	built("2 fits") // one reads the clock, and one a variable
	write("main.go", "package main\n")
	built("literal: its fits are not stored, because the program's source")
}

func TestStoreFollowsWhatATunedFunctionRead(t *testing.T) {
	dir := t.TempDir()
	rules := func() []compare.Method {
		paths := []string{filepath.Join(dir, "sides.csv")}
		return []compare.Method{compare.Tuned("rule", "file", paths, func(path string) rml.Learner {
			right := must(table.Read(context.Background(), path, table.Options{})).Len() > 1
			return learnerFunc(func(d *rml.Dataset) (rml.Model, error) { return rule{right}.Fit(context.Background(), d) })
		})}
	}
	var scores []float64
	for _, content := range []string{"a\n1\n", "a\n1\n2\n"} {
		if err := os.WriteFile(filepath.Join(dir, "sides.csv"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		r := must(compare.Run(t.Context(), parity(), rules(), compare.Options{Store: dir, Splits: 1}))
		scores = append(scores, r.Runs()[0].Scores[0])
	}
	if scores[0] == scores[1] {
		t.Errorf("both rules score %g", scores[0])
	}
}
