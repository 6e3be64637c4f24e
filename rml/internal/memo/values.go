package memo

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/internal/inputs"
	"github.com/rml-notebooks/robustml/internal/trail"
	"github.com/rml-notebooks/robustml/rml/internal/value"
)

// contents gathers the code that some values bring with them.
type contents struct {
	*Program
	names    map[string]bool    // The import path and name of each type and top-level function.
	literals map[string]located // By the hash of their code.
	notes    []trail.Note
	advice   string // What to do about a function that is refused.
}

type located struct {
	unit    *unit
	literal *ast.FuncLit
}

func (p *Program) newContents(advice string) *contents {
	return &contents{Program: p, advice: advice, names: map[string]bool{}, literals: map[string]located{}}
}

func (c *contents) observer() value.Observer { return value.Observer{Type: c.addType, Func: c.addFunc} }

func (c *contents) addType(importPath, name string) {
	importPath = unescape(importPath)
	c.names[importPath+" "+name] = true
	// A distribution of gonum's may have no source of random numbers, and os.DirFS leads to files.
	if inputs.Trusted(importPath) || importPath == "os" {
		c.notes = append(c.notes, c.graph.ScanName(importPath, name)...)
	}
}

// addFunc identifies a function value by its code.
func (c *contents) addFunc(f reflect.Value) (id string, err error) {
	frame := frameOf(f)
	importPath, name := splitName(frame.Function)
	if token.IsIdentifier(name) && importPath != "reflect" {
		c.names[importPath+" "+name] = true
		if c.isStandard(importPath) {
			c.notes = append(c.notes, c.graph.ScanName(importPath, name)...)
		}
		return frame.Function, nil
	}
	u, literal, err := c.literalOf(f, frame)
	if _, doubt := errors.AsType[Doubt](err); doubt {
		return "", err
	}
	if err != nil {
		return "", fmt.Errorf("this function %w, which hides what it computes; %s", err, c.advice)
	}
	if u == c.home {
		r := c.newReach()
		r.add(u, literal)
		r.finish()
		id = inputs.Sum(r.code...)
	} else { // The whole package is hashed, so the literal's place will do.
		id = fmt.Sprint(u.pkg.Path(), filepath.Base(frame.File), c.fset.Position(literal.Pos()).Offset)
	}
	c.literals[id] = located{u, literal}
	return id, nil
}

// addTo adds the code to a reach, in an order that no map decides.
func (c *contents) addTo(r *reach) {
	r.notes = append(r.notes, c.notes...)
	for _, qualified := range slices.Sorted(maps.Keys(c.names)) {
		importPath, name, _ := strings.Cut(qualified, " ")
		r.useName(importPath, name)
	}
	for _, id := range slices.Sorted(maps.Keys(c.literals)) {
		found := c.literals[id]
		pkg := c.graph[found.unit.pkg.Path()]
		if found.unit != c.home {
			r.packages[pkg.ImportPath] = true
			if inputs.Trusted(pkg.ImportPath) {
				continue
			}
			r.enter(pkg)
		}
		r.add(found.unit, found.literal)
	}
}
