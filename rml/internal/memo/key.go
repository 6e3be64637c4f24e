package memo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/internal/userpath"
	"github.com/rml-notebooks/robustml/rml/internal/value"
)

// ValueKey names the result of running the methods and functions of v, whose fields
// all count. Other work may go on while that is watched.
func (p *Program) ValueKey(v any) (Key, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.newContents("a type with fields can replace a function that captures variables")
	observer := c.observer()
	observer.AllFields = true
	digest, err := value.Digest(v, observer)
	if doubt, ok := errors.AsType[Doubt](err); ok {
		return Key{}, doubt
	}
	if err != nil {
		return Key{}, err
	}
	r := p.newReach()
	r.allMethods = true
	c.addTo(r)
	r.finish()
	if r.unlisted != nil {
		err := fmt.Errorf("its code uses the variable %s, whose value cannot be seen; "+
			"make that a constant, or a field", r.unlisted[0])
		if p.executable == "" {
			return Key{}, err
		}
		r.fail(Doubt(err.Error()))
	}
	if r.setting() != "" {
		r.fail(Doubt(fmt.Sprintf("the program changes %s, which it may read", r.setting())))
	}
	key, err := r.key(digest[:])
	key.concurrent = true
	return key, err
}

// A Call is one call of nb.Keep.
type Call struct {
	File     string
	Line     int
	Result   reflect.Type
	Inputs   []any
	FileType reflect.Type // The type of string that lists a file.
}

const nbPath = inputs.Library + "/rml/nb"

// longestPath is the length past which a string is not tried as a file's name.
const longestPath = 4096

// CallKey names the result of a call by the code that it runs and the contents of its inputs.
func (p *Program) CallKey(call Call) (Key, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r, err := p.reachOfCall(call.File, call.Line)
	if err != nil {
		return Key{}, err
	}

	listed, others := map[string]bool{}, map[string]bool{}
	c := p.newContents("build the value inside the kept function, and list the variables that it is made from")
	observer := c.observer()
	observer.Text = func(v reflect.Value) {
		if v.Type() == call.FileType {
			listed[userpath.Find(v.String())] = true
		} else if v.Len() <= longestPath {
			others[v.String()] = true
		}
	}
	var digests []byte
	resultType := reflect.Zero(reflect.PointerTo(call.Result)).Interface() // It is nil, so only its type is hashed.
	for i, input := range append(slices.Clone(call.Inputs), resultType) {
		digest, err := value.Digest(input, observer)
		if err != nil {
			return Key{}, fmt.Errorf("input %d, of type %T: %w", i+1, input, err)
		}
		digests = append(digests, digest[:]...)
	}
	c.addTo(r)
	r.finish()
	if err := r.checkCall(); err != nil {
		return Key{}, err
	}

	files, err := expand(slices.Collect(maps.Keys(listed)))
	if err != nil {
		return Key{}, fmt.Errorf("nb.File: %w", err)
	}
	isUnnamed := func(n trail.Note) bool { return n.Kind == inputs.Unnamed }
	declared := slices.ContainsFunc(r.notes, isUnnamed)
	if declared && files != nil { // The list may have left out a file that a string names.
		r.notes = slices.DeleteFunc(r.notes, isUnnamed)
		files = append(files, slices.DeleteFunc(slices.AppendSeq(r.strings, maps.Keys(others)), isNoFile)...)
	}
	for _, path := range files {
		r.notes = append(r.notes, trail.Note{Kind: trail.Read, Value: path})
	}
	unlisted := slices.IndexFunc(r.notes, isUnnamed)
	if unlisted >= 0 {
		r.fail(Doubt("it " + inputs.Untracked(r.notes[unlisted]) + "; list each file or folder as nb.File(path)"))
	}
	key, err := r.key(digests)
	key.declared = declared
	return key, err
}

// reachOfCall starts from the call of nb.Keep on the given line.
func (p *Program) reachOfCall(file string, line int) (*reach, error) {
	if !p.isHomeFile(file) {
		return nil, errors.New("call it from the notebook, not from a package")
	}
	var calls []*ast.CallExpr
	for n := range p.home.nodes() {
		if call, ok := n.(*ast.CallExpr); ok && p.line(call.Lparen, file) == line && p.home.callee(call) == nbPath+".Keep" {
			calls = append(calls, call)
		}
	}
	if len(calls) != 1 {
		return nil, errors.New("call it by its name, and at most once on a line")
	}
	if p.home.inGeneric(calls[0]) {
		return nil, errors.New("it cannot see the type arguments of a generic function; call it from an ordinary one")
	}
	r := p.newReach()
	for _, spec := range p.home.fileOf(calls[0]).Imports {
		if spec.Name != nil && spec.Name.Name == "_" { // It may change what other packages do.
			r.packages[inputs.ImportPath(spec)] = true
		}
	}
	for _, input := range calls[0].Args[1:] {
		r.code = append(r.code, text(input))
		if ref, ok := p.home.reference(p.home.unwrap(input)); ok {
			r.listed = append(r.listed, ref)
		}
	}
	r.add(p.home, calls[0].Args[0])
	return r, nil
}

// callee returns the qualified name of the function or type that is called, or "".
func (u *unit) callee(call *ast.CallExpr) string {
	function := call.Fun
	if instance, ok := function.(*ast.IndexExpr); ok {
		function = instance.X
	}
	ref, _ := u.reference(function)
	return qualified(ref.object)
}

// unwrap returns x from the inputs &x and nb.File(x), which cover all of x.
func (u *unit) unwrap(input ast.Expr) ast.Expr {
	switch e := input.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return e.X
		}
	case *ast.CallExpr:
		if u.callee(e) == nbPath+".File" {
			return e.Args[0]
		}
	}
	return input
}

// checkCall refuses a kept function that uses something which its call should list.
func (r *reach) checkCall() error {
	switch {
	case r.assigned != "":
		return fmt.Errorf("the function assigns to %s, which a kept result cannot repeat; "+
			"declare the variable inside the function, and return it if it is needed", r.assigned)
	case r.unlisted != nil:
		return fmt.Errorf("the function uses variables that are not listed; "+
			"add %s after it, as in nb.Keep(func() ... { ... }, %[1]s)", strings.Join(r.unlisted, ", "))
	case r.setting() != "":
		return fmt.Errorf("the notebook changes %s, which the function may read; list it after the function", r.setting())
	}
	return nil
}

// expand returns the paths with all that lies below them. It follows symbolic links,
// and the system ends a loop of them with an error.
func expand(paths []string) ([]string, error) {
	for i := 0; i < len(paths); i++ {
		info, err := os.Stat(paths[i])
		var entries []fs.DirEntry
		if err == nil && info.IsDir() {
			entries, err = os.ReadDir(paths[i])
		}
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			paths = append(paths, filepath.Join(paths[i], entry.Name()))
		}
	}
	return paths, nil
}

func isNoFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.Mode().IsRegular()
}

// key hashes the code that is in reach, with the digest of the values that it is given.
func (r *reach) key(digest []byte) (Key, error) {
	if r.doubt != nil {
		return Key{}, r.doubt
	}
	k := Key{stateful: r.globals != nil}
	parts := []string{string(digest), r.executable}
	for _, note := range trail.Sorted(r.notes) {
		switch note.Kind {
		case inputs.Ambient, inputs.Unnamed:
			return Key{}, Doubt("it " + inputs.Untracked(note))
		case inputs.Arguments:
			parts = append(parts, os.Args[1:]...)
		case trail.Read, trail.Wrote, trail.Variable:
			k.notes = append(k.notes, note)
			parts = append(parts, string(note.Kind), note.Value)
		}
	}
	if r.executable == "" {
		packages, err := r.hashPackages(r.linked())
		if err != nil {
			return Key{}, err
		}
		parts = append(parts, r.toolchain(), packages, inputs.Sum(r.code...))
	}
	k.sum = sha256.Sum256([]byte(inputs.Sum(parts...)))
	return k, nil
}
