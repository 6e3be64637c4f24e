package source

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"hash"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Reach gathers some code and every declaration that it uses, directly or not.
// It hashes them in the order of use, which their order in the file cannot change.
type Reach struct {
	p        *Program
	listed   []reference // the variables whose contents the caller vouches for
	hash     hash.Hash
	added    map[ast.Node]bool
	pending  []*ast.FuncDecl // methods of the types in reach
	selected map[string]bool // every name that follows a dot
	whole    bool            // whether every method counts as called
	found    Findings
}

// Findings is what the code in a [Reach] depends on.
type Findings struct {
	Sum      []byte   // a hash of the code
	Packages []string // the import paths that it uses
	Unlisted []string // the variables that it uses and that are not listed
	Assigned string   // a variable from outside that it assigns to, if any
	Strings  []string // its string literals
	Reader   string   // a function that it calls to read files, if any
	Ambient  string   // a part of the process's environment that it reads, if any

	// Ambiguous means that it uses a name which more than one file declares.
	Ambiguous bool

	// Settings holds the unlisted variables of other packages that the program
	// assigns to, anywhere. It maps each to its package's import path.
	Settings map[string]string
}

var (
	readers = []string{
		"os.Open", "os.OpenFile", "os.OpenInRoot", "os.OpenRoot", "os.ReadFile", "os.ReadDir", "os.DirFS",
		"io/ioutil.ReadFile", "io/ioutil.ReadDir",
		"path/filepath.Glob", "path/filepath.Walk", "path/filepath.WalkDir", nbPath + ".File",
	}
	ambient = []string{"os.Getenv", "os.LookupEnv", "os.ExpandEnv", "os.Environ", "os.Args", "os.Stdin", "flag.Arg", "flag.Args"}
)

func (p *Program) newReach() *Reach {
	r := &Reach{p: p, hash: sha256.New(), added: map[ast.Node]bool{}, selected: map[string]bool{}}
	r.found.Packages = slices.Clone(p.imports["."]) // their use leaves no trace
	return r
}

// Reach starts an empty [Reach] for a value that is handed to other code. That may
// call any method, so a type comes with all of them.
func (p *Program) Reach() *Reach {
	r := p.newReach()
	r.whole = true
	return r
}

// AddName adds the top-level function or type with the given name, if there is one.
func (r *Reach) AddName(name string) {
	if obj := r.p.top[name]; obj != nil && (obj.Kind == ast.Fun || obj.Kind == ast.Typ) {
		r.use(reference{obj, []string{name}})
	}
}

// AddMethod adds a top-level type, and counts one of its methods as called.
func (r *Reach) AddMethod(typeName, method string) {
	r.selected[method] = true
	r.AddName(typeName)
}

// AddFunc adds a function as the runtime describes it: a declared one, or else the
// literals that start on its line. It reports whether there was any.
func (r *Reach) AddFunc(name, file string, line int) bool {
	name = strings.NewReplacer("(*", "", ")", "").Replace(strings.TrimPrefix(name, "main."))
	if owner, method, _ := strings.Cut(name, "."); r.p.top[name] != nil || r.p.hasMethod(owner, method) {
		fmt.Fprintf(r.hash, "func %q\n", name)
		r.AddMethod(owner, method)
		return true
	}
	literals := r.p.literalsAt(file, line)
	if len(literals) > 1 { // the number in its name tells them apart
		fmt.Fprintf(r.hash, "func %q\n", name)
	}
	for _, lit := range literals {
		fmt.Fprintf(r.hash, "literal %q\n", r.p.tokens(lit)) // even if it was added, to say which this function is
		r.add(lit)
	}
	return literals != nil
}

// AddClosure adds a closure from the same program.
func (r *Reach) AddClosure(c Closure) { r.add(c.lit) }

// Finish adds the methods that may be called and returns the findings. Any
// package may call an exported method. Only code in reach can call the others.
func (r *Reach) Finish() Findings {
	for {
		i := slices.IndexFunc(r.pending, func(m *ast.FuncDecl) bool {
			return !r.added[m] && (r.whole || m.Name.IsExported() || r.selected[m.Name.Name])
		})
		if i < 0 {
			break
		}
		r.add(r.pending[i])
	}
	f := r.found
	f.Sum = r.hash.Sum(nil)
	f.Settings = maps.Clone(r.p.settings)
	for _, ref := range r.listed {
		delete(f.Settings, ref.String())
	}
	return f
}

func (r *Reach) add(root ast.Node) {
	if r.added[root] {
		return
	}
	r.added[root] = true
	fmt.Fprintf(r.hash, "code %q\n", r.p.tokens(root))
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			r.selected[n.Sel.Name] = true
		case *ast.BasicLit:
			if s, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING {
				r.found.Strings = append(r.found.Strings, s)
			}
		}
		for _, target := range targets(n) {
			if id, _ := base(target); id != nil {
				if obj := r.p.resolve(id); obj != nil && !contains(root, obj.Pos()) {
					r.found.Assigned = obj.Name
				}
			}
		}
	}
	for _, ref := range r.p.references(root) {
		r.use(ref)
	}
}

func (r *Reach) use(ref reference) {
	if ref.obj == nil {
		if len(ref.names) > 1 {
			r.usePackage(ref)
		}
		return
	}
	if r.p.twice[ref.obj.Name] {
		r.found.Ambiguous = true
	}
	switch decl, _ := ref.obj.Decl.(ast.Node); ref.obj.Kind {
	case ast.Var:
		r.useVariable(ref)
	case ast.Con:
		r.useConstant(decl.(*ast.ValueSpec))
	case ast.Typ:
		if !r.added[decl] && r.p.top[ref.obj.Name] == ref.obj {
			r.pending = append(r.pending, r.p.methods[ref.obj.Name]...)
		}
		r.add(decl)
	case ast.Fun:
		r.add(decl)
	}
}

func (r *Reach) useVariable(ref reference) {
	if lit := r.p.fixedFunc(ref.obj); lit != nil {
		r.add(lit)
	} else if !r.isListed(ref) && !r.p.isContext(ref.obj) && !slices.Contains(r.found.Unlisted, ref.obj.Name) {
		r.found.Unlisted = append(r.found.Unlisted, ref.obj.Name)
	}
}

// isListed reports whether ref, or something that it is a member of, is listed.
func (r *Reach) isListed(ref reference) bool {
	return slices.ContainsFunc(r.listed, func(l reference) bool {
		return l.obj == ref.obj && len(l.names) <= len(ref.names) && slices.Equal(l.names, ref.names[:len(l.names)])
	})
}

// useConstant adds one line of a block of constants, and what its place there decides.
func (r *Reach) useConstant(spec *ast.ValueSpec) {
	if r.added[spec] {
		return
	}
	specs := r.p.blocks[spec].Specs
	index := slices.Index(specs, ast.Spec(spec))
	source := index
	for specs[source].(*ast.ValueSpec).Values == nil {
		source-- // a constant with no value repeats the one above
	}
	isIota := func(ref reference) bool { return ref.obj == nil && ref.names[0] == "iota" }
	if slices.ContainsFunc(r.p.references(specs[source]), isIota) {
		fmt.Fprintln(r.hash, "iota", index)
	}
	fmt.Fprintf(r.hash, "value %q\n", r.p.tokens(specs[source]))
	r.add(spec)
	r.add(specs[source])
}

func (r *Reach) usePackage(ref reference) {
	paths := r.p.imports[ref.names[0]]
	if paths == nil && ref.names[0] != "error" { // a package whose name is not the end of its path
		paths = r.p.Imports()
	}
	fmt.Fprintf(r.hash, "import %s %q\n", ref.names[0], paths)
	r.found.Packages = append(r.found.Packages, paths...)
	if len(paths) != 1 {
		return
	}
	switch name := paths[0] + "." + ref.names[1]; {
	case slices.Contains(readers, name):
		r.found.Reader = ref.String()
	case slices.Contains(ambient, name) && !r.isListed(ref):
		r.found.Ambient = ref.String()
	}
}
