// Package fingerprint hashes a value together with the code that it can run.
//
// The code is known in one of two ways. A program that was compiled just now, by
// go run or a notebook's kernel, has its source at hand, and only the part that the
// value reaches is hashed. For any other, or on any doubt about the source, it is
// the whole executable.
package fingerprint

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/build"
)

// A Sum is a fingerprint.
type Sum = [sha256.Size]byte

// A Program is the running program. It is not safe for concurrent use.
type Program struct {
	sources *sources // nil if it cannot be trusted
}

// Running reads the running program's source, if it can.
func Running(ctx context.Context) Program { return Program{openSources(ctx)} }

// Of returns the fingerprint of v. It refuses a value whose behaviour depends on
// something that it cannot read, and says how to mend that.
func (p Program) Of(v any) (Sum, error) {
	w := newWalk()
	if err := w.value(reflect.ValueOf(&v).Elem()); err != nil {
		return Sum{}, err
	}
	var sum Sum
	err := errDoubt
	if p.sources != nil {
		sum, err = p.sources.hash(w.code)
	}
	if errors.Is(err, errDoubt) {
		sum, err = hashExecutable(w.code)
	}
	w.Write(sum[:])
	return Sum(w.Sum(nil)), err
}

// Fields returns a fingerprint of the types and contents of v alone, which is the same
// in every build. It cannot see code, or the variables that a function captures.
func Fields(v any) (Sum, error) {
	w := newWalk()
	w.lenient = true
	err := w.value(reflect.ValueOf(&v).Elem())
	return Sum(w.Sum(nil)), err
}

// hashExecutable cannot see which variables code uses. Flags are what usually
// sets those of package main, so for its code the arguments count too.
func hashExecutable(c *code) (Sum, error) {
	sum, err := build.Executable()
	if err != nil {
		return sum, fmt.Errorf("the program cannot read itself, to tell what code it runs: %w", err)
	}
	h := sha256.New()
	h.Write(sum[:])
	for _, f := range c.funcs {
		fmt.Fprintf(h, "%q\n", f.name)
	}
	if c.types != nil || slices.ContainsFunc(c.funcs, func(f function) bool { return strings.HasPrefix(f.name, "main.") }) {
		fmt.Fprintf(h, "%q\n", os.Args[1:])
	}
	return Sum(h.Sum(nil)), nil
}
