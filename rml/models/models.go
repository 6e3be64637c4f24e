// Package models goes from a table to predictions, as the commands rml fit and rml predict do:
//
//	model, _, err := models.FitFile(ctx, "train.csv", "outcome", models.Options{})
//	predicted, _, err := models.PredictFile(ctx, model, "new.csv")
//
// It also saves any built-in model to a file, and loads it again. The file holds all that the model
// needs: the names of its columns and classes, its encoding of the features and its parameters. The
// loaded model predicts exactly as the saved one did. A file is data and never code.
//
// This package imports every learner, so a program that only loads and predicts needs no
// other.
package models

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"regexp"

	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/blend"
	"github.com/rml-notebooks/robustml/rml/boost"
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
	"github.com/rml-notebooks/robustml/rml/internal/output"
)

// kinds returns an empty model of each type that a file may hold. None of them runs a program.
func kinds() []builtin.Model {
	all := []builtin.Model{new(Model), new(blend.Model)}
	for _, l := range builtin.Learners() {
		all = append(all, l.Model)
	}
	return all
}

// empty returns an empty model of the type that has this name, such as "tree.Model". The name of
// its type begins a model's file.
func empty(kind string) (builtin.Model, error) {
	for _, m := range kinds() {
		if reflect.TypeOf(m).Elem().String() == kind {
			return m, nil
		}
	}
	return nil, fmt.Errorf("it holds a %.40s, which this build does not know; update rml", kind)
}

// Save writes a model to a file, in one step: whatever happens, the file is either as it
// was or complete. It replaces an earlier model or an empty file, and nothing else.
//
// The model must be made of built-in parts. One that would need your own code in order to
// predict is refused.
func Save(path string, m rml.Model) error {
	data, err := encode(m)
	if err == nil {
		err = replaceable(path)
	}
	if err != nil {
		return fmt.Errorf("models: cannot save to %q: %w", path, err)
	}
	err = output.Check(path)
	if err == nil {
		err = output.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("models: %w", err)
	}
	return nil
}

// Load reads a model that [Save] wrote. To reach more than [rml.Model] offers, assert its
// type, as in m.(*linear.Model).
func Load(path string) (rml.Model, error) {
	m, err := load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("models: cannot load %q: %w; check the name and the working directory",
			path, fs.ErrNotExist)
	} else if err != nil {
		return nil, fmt.Errorf("models: cannot load %q: %w", path, err)
	}
	return m, nil
}

func load(path string) (rml.Model, error) {
	trail.Add(trail.Read, path)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	r := bufio.NewReader(file)
	kind, err := peekKind(r)
	if err != nil {
		return nil, err
	}
	if kind == "" {
		return nil, errors.New("it is not a saved model; name a file that models.Save wrote, or rml fit")
	}
	m, err := empty(kind)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return m, m.UnmarshalBinary(data)
}

// peekKind returns the kind of model that a file holds, or "" if it holds none. It looks
// only at the start, so a large file of another sort is refused at once.
func peekKind(r *bufio.Reader) (string, error) {
	start, err := r.Peek(64)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if header := regexp.MustCompile(`^([a-z]+\.Model) v\d+ [0-9a-f]{8}\r?\n`).FindSubmatch(start); header != nil {
		return string(header[1]), nil
	}
	return "", nil
}

// replaceable returns an error if saving at path would destroy anything but a model.
func replaceable(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("the name is empty; name a file")
	case err != nil || info.IsDir():
		return nil // there is nothing to lose, and output.Check says what else is wrong
	case !info.Mode().IsRegular():
		return errors.New("it is not an ordinary file; name another")
	case info.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	kind, err := peekKind(bufio.NewReader(file))
	if err == nil && kind == "" {
		return errors.New("the file exists and is not a saved model; name another, or remove it first")
	}
	return err
}

// encode returns the bytes of a model, once it has seen them decode again.
func encode(m rml.Model) ([]byte, error) {
	twin, err := emptyTwin(m)
	if err != nil {
		return nil, err
	}
	data, err := m.(builtin.Model).MarshalBinary()
	if err != nil {
		return nil, err
	}
	if err := twin.UnmarshalBinary(data); err != nil {
		return nil, fmt.Errorf("the model would not load again: %w", err)
	}
	if fmt.Sprintf("%q", twin.Schema()) != fmt.Sprintf("%q", m.Schema()) {
		return nil, errors.New("the name of a column, level or class is not valid UTF-8, and would change; " +
			"read the table with package table, and fit again")
	}
	return data, nil
}

// emptyTwin returns an empty model of the same type as m, if m is wholly built in.
func emptyTwin(m rml.Model) (builtin.Model, error) {
	value := reflect.ValueOf(m)
	if m == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("the model is nil; check the error that Fit returned")
	}
	if vote, ok := m.(*boost.Model); ok {
		for _, weak := range vote.Weak() {
			if _, err := emptyTwin(weak); err != nil {
				return nil, fmt.Errorf("among the weak models, %w", err)
			}
		}
	}
	for _, twin := range kinds() {
		if reflect.TypeOf(twin) == value.Type() {
			return twin, nil
		}
	}
	return nil, fmt.Errorf("a %T is not a built-in model, and code cannot be saved; "+
		"save its predictions, or fit it again where it is needed", m)
}
