package models_test

import (
	"bytes"
	"context"
	"encoding"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/mat"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/blend"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/boost/gbdt"
	"github.com/rml-notebooks/robustml/rml/boost/moda"
	"github.com/rml-notebooks/robustml/rml/forest"
	"github.com/rml-notebooks/robustml/rml/internal/fixture"
	"github.com/rml-notebooks/robustml/rml/knn"
	"github.com/rml-notebooks/robustml/rml/linear"
	"github.com/rml-notebooks/robustml/rml/loss"
	"github.com/rml-notebooks/robustml/rml/models"
	"github.com/rml-notebooks/robustml/rml/svm"
	"github.com/rml-notebooks/robustml/rml/train"
	"github.com/rml-notebooks/robustml/rml/tree"
	"github.com/rml-notebooks/robustml/rml/weight"
)

// penguins returns a quarter of a table that has categories and missing values.
func penguins(label string) *rml.Dataset {
	df := data.Penguins()
	var rows []int
	for i := 0; i < df.Nrow(); i += 4 {
		rows = append(rows, i)
	}
	return fixture.Must(rml.FromFrame(df.Subset(rows), label))
}

func fit(l rml.Learner, d *rml.Dataset) rml.Model {
	return fixture.Must(l.Fit(context.Background(), d))
}

// survives checks that m comes back from a file with the same predictions for every penguin.
func survives(t *testing.T, m rml.Model) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model")
	if err := models.Save(path, m); err != nil {
		t.Fatal(err)
	}
	back, s := fixture.Must(models.Load(path)), m.Schema()
	s.Label = ""
	all := fixture.Must(s.Read(data.Penguins()))
	got, want := fixture.Must(back.Predict(t.Context(), all)), fixture.Must(m.Predict(t.Context(), all))
	if reflect.TypeOf(back) != reflect.TypeOf(m) || !mat.Equal(got.Values, want.Values) || back.(rml.Measured).Complexity() != m.(rml.Measured).Complexity() {
		t.Errorf("a %T came back as a %T that differs from it", m, back)
	}
}

func TestEveryLearner(t *testing.T) {
	either := []rml.Learner{
		linear.Ridge{}, linear.Ridge{Degree: 2, Penalty: 1}, linear.Ridge{Unscaled: true, NoIntercept: true},
		knn.Learner{}, tree.Learner{}, forest.Learner{Trees: 5}, forest.Learner{Trees: 5, Extra: true},
		train.Learner{Epochs: 3}, train.Learner{Epochs: 3, Hidden: []int{4, 3}, Weighting: weight.SelfPaced{}},
		train.Refit{Learner: tree.Learner{MaxDepth: 2}, Rounds: 1},
	}
	classifiers := []rml.Learner{
		linear.Logistic{}, boost.AdaBoost{Rounds: 5}, boost.AdaBoost{Rounds: 5, Cap: 2, Softness: 0.01},
		boost.AdaBoost{Rounds: 2, Weak: linear.Logistic{Penalty: 100}},
		boost.AdaBoost{Rounds: 2, Weak: boost.AdaBoost{Rounds: 2, Weak: tree.Learner{MaxDepth: 1}}},
	}
	regressors := []rml.Learner{train.Learner{Epochs: 3, Loss: loss.Huber{}}}
	for _, k := range []svm.Kernel{svm.Linear{}, svm.Polynomial{}, svm.RBF{}} {
		classifiers = append(classifiers, svm.Learner{Kernel: k}, svm.Nu{Kernel: k, Clamp: true})
	}
	// A network's loss plays no part in predicting, so even a function of your own is no bar.
	own := loss.OfProbability{Loss: func(p float64) float64 { return 1 - p }}
	for _, l := range []loss.Objective{loss.CrossEntropy{}, loss.Focal{}, loss.Generalised{}, loss.Smoothed{}, loss.Bootstrap{}, own} {
		classifiers = append(classifiers, train.Learner{Epochs: 3, Loss: l}, gbdt.Learner{Rounds: 3, Loss: l})
	}
	for _, l := range loss.Propers() {
		for _, o := range []moda.Oracle{moda.Linear{}, moda.Linear{Newton: true}, moda.Tree{}, moda.AlternatingTree{}, moda.BranchingProgram{}, moda.Neighbours{}} {
			classifiers = append(classifiers, moda.Learner{Loss: l, Oracle: o, Rounds: 5})
		}
	}
	for label, learners := range map[string][]rml.Learner{"species": append(classifiers, either...), "body_mass_g": append(regressors, either...)} {
		d := penguins(label)
		for i, l := range learners {
			t.Run(fmt.Sprintf("%s/%d %T", label, i, l), func(t *testing.T) { survives(t, fit(l, d)) })
		}
	}
}

func TestEveryStepOfEveryLadder(t *testing.T) {
	net, d := train.Learner{Epochs: 3}, penguins("species")
	for i, l := range []rml.Ladder{
		linear.Ridge{}.Penalties(10, 1), linear.Ridge{Penalty: 1}.Degrees(1, 2), linear.Logistic{}.Penalties(10, 1), linear.Logistic{}.Degrees(1, 2),
		knn.Ks(9, 1), tree.Depths(0, 3), forest.Sizes(1, 3), boost.AtRounds(1, 4), boost.AdaBoost{Weak: tree.Learner{MaxDepth: 1}}.AtRounds(1, 3),
		moda.Learner{}.AtRounds(1, 4), moda.Learner{Oracle: moda.Neighbours{}}.AtRounds(1, 4),
		svm.Learner{}.Costs(0.1, 10), svm.Learner{}.Lambdas(1, 100), svm.Nu{Clamp: true}.Nus(0.3, 0.1),
		net.AtEpochs(1, 3), net.Penalties(1, 0.1), net.Widths(2, 4),
	} {
		staged := fixture.Must(l.Fit(t.Context(), d))
		for step, v := range l.Axis().Values {
			t.Run(fmt.Sprint(i, " ", l.Axis().Name, " ", v), func(t *testing.T) { survives(t, staged.Model(step)) })
		}
	}
}

// A model's file is its stored form, so each package's fixture stands for a user's file too.
func TestFilesOfEveryKindLoad(t *testing.T) {
	kinds := map[string]bool{}
	for _, path := range append(fixture.Must(filepath.Glob("../*/testdata/*.v1")), fixture.Must(filepath.Glob("../boost/*/testdata/*.v1"))...) {
		if m, err := models.Load(path); err == nil {
			kinds[fmt.Sprintf("%T", m)] = true
		} else if name, _, _ := bytes.Cut(fixture.Must(os.ReadFile(path)), []byte(" ")); bytes.HasSuffix(name, []byte(".Model")) {
			t.Error(err)
		}
	}
	if len(kinds) != 11 {
		t.Errorf("loaded %v, want all eleven kinds", kinds)
	}
}

func TestStoredFile(t *testing.T) {
	const path = "testdata/penguins.v1"
	d := penguins("species")
	fresh := fit(tree.Learner{MaxDepth: 3}, d)
	fixture.Stored(t, path, fresh.(encoding.BinaryMarshaler), new(tree.Model))
	got := fixture.Must(fixture.Must(models.Load(path)).Predict(t.Context(), d))
	fixture.Near(t, "probabilities", 1e-12, got.Values.RawMatrix().Data, fixture.Must(fresh.Predict(t.Context(), d)).Values.RawMatrix().Data...)
}

func write(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSaveReplacesOnlyModels(t *testing.T) {
	d := penguins("species")
	path := write(t, nil)
	if err := errors.Join(models.Save(path, fit(tree.Learner{}, d)), models.Save(path, fit(knn.Learner{}, d))); err != nil {
		t.Fatal(err)
	}
	if models.Save(path, nil) == nil {
		t.Error("saved nil")
	}
	m, ok := fixture.Must(models.Load(path)).(*knn.Model)
	if files := fixture.Must(os.ReadDir(filepath.Dir(path))); !ok || len(files) != 1 {
		t.Fatalf("the folder holds %v, want just the last sound model", files)
	}
	for _, content := range [][]byte{[]byte("x,y\n1,2\n"), []byte("tree.Model v1 is my best\n"), fixture.Must(d.MarshalBinary())} {
		path, link := write(t, content), filepath.Join(t.TempDir(), "link")
		if err := os.Symlink(path, link); err != nil {
			t.Fatal(err)
		}
		fixture.Refusals{"is not a saved model": models.Save(path, m), "remove it first": models.Save(link, m)}.Check(t)
		if !bytes.Equal(fixture.Must(os.ReadFile(path)), content) {
			t.Errorf("overwrote %.20q", content)
		}
	}
}

// majority is a learner of a user's own.
type majority struct{}

func (majority) Fit(_ context.Context, d *rml.Dataset) (rml.Model, error) {
	return rml.NewModel(d.Schema(), func(out, _ []float64) { out[0] = 1 }), nil
}

// wrapped has a tree's methods, MarshalBinary among them, and could predict anything.
type wrapped struct{ *tree.Model }

func TestSaveRefuses(t *testing.T) {
	d, dir := penguins("species"), t.TempDir()
	path, sound := filepath.Join(dir, "model"), fit(tree.Learner{}, d)
	latin := fixture.Must(rml.New(rml.Schema{Classes: []string{"caf\xe9", "tea"}}, mat.NewVecDense(2, []float64{0, 1}), []float64{0, 1}))
	own := fixture.Must(loss.Square.Partials().Proper())
	fixture.Refusals{
		"is not a built-in model": models.Save(path, fit(majority{}, d)),
		"models_test.wrapped":     models.Save(path, wrapped{sound.(*tree.Model)}),
		"among the weak models":   models.Save(path, fit(boost.AdaBoost{Weak: majority{}, Rounds: 1}, d)),
		"loss of your own":        models.Save(path, fit(moda.Learner{Loss: own, Rounds: 2}, d)),
		"the model is nil":        models.Save(path, (*svm.Model)(nil)),
		"not valid UTF-8":         models.Save(path, fit(tree.Learner{}, latin)),
		"is a folder":             models.Save(dir, sound),
		"there is no folder":      models.Save(filepath.Join(path, "model"), sound),
		"the name is empty":       models.Save("", sound),
	}.Check(t)
	if files := fixture.Must(os.ReadDir(dir)); len(files) > 0 {
		t.Errorf("refusals left %v", files)
	}
}

func TestLoadRefuses(t *testing.T) {
	sound := fixture.Must(os.ReadFile("testdata/penguins.v1"))
	load := func(content []byte) error {
		m, err := models.Load(write(t, content))
		if m != nil {
			t.Errorf("got a model from %.30q", content)
		}
		return err
	}
	changed := func(from, to string) error { return load(bytes.Replace(sound, []byte(from), []byte(to), 1)) }
	fixture.Refusals{
		"cut off":                load(sound[:len(sound)-1]),
		"damaged":                changed("Adelie", "Adelia"),
		"restore it":             changed("\n{", "\r\n{ "),
		"has version 2":          changed(" v1", " v2"),
		"holds a future.Model":   changed("tree", "future"),
		"is not a saved model":   load(nil),
		"that models.Save wrote": load(fixture.Must(penguins("species").MarshalBinary())),
		"is a directory":         fixture.Err(models.Load(t.TempDir())),
	}.Check(t)
	if _, err := models.Load(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}

func TestEmptyModelsGiveErrors(t *testing.T) {
	d, path := penguins("species"), filepath.Join(t.TempDir(), "model")
	for _, m := range []rml.Measured{
		new(boost.Model), new(forest.Model), new(gbdt.Model), new(knn.Model), new(linear.Model),
		new(blend.Model), new(models.Model),
		new(moda.Model), new(svm.Model), new(train.Model), new(tree.Model),
	} {
		t.Run(fmt.Sprintf("%T", m), func(t *testing.T) {
			fixture.Refusals{
				"model is empty": fixture.Err(m.Predict(t.Context(), d)),
				"is empty; fit":  fixture.Err(m.(encoding.BinaryMarshaler).MarshalBinary()),
				"fit one first":  models.Save(path, m),
			}.Check(t)
			if _, err := rml.PredictFrame(t.Context(), m, data.Penguins()); err == nil || m.Complexity() != 0 {
				t.Errorf("got the error %v and the complexity %g", err, m.Complexity())
			}
		})
	}
}

func Example() {
	dir, _ := os.MkdirTemp("", "models")
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, path := context.Background(), filepath.Join(dir, "penguins.model")

	penguins, _ := rml.FromFrame(data.Penguins().Select([]string{"species", "island", "bill_length_mm"}), "species")
	fitted, _ := forest.Learner{}.Fit(ctx, penguins)
	if err := models.Save(path, fitted); err != nil {
		fmt.Println(err)
	}

	loaded, _ := models.Load(path)
	found := dataframe.LoadRecords([][]string{{"island", "bill_length_mm"}, {"Biscoe", "49.5"}, {"Dream", "36.0"}})
	predictions, _ := rml.PredictFrame(ctx, loaded, found)
	fmt.Println(predictions.Col("prediction"))
	// Output:
	// [Gentoo Adelie]
}
