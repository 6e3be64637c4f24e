package key

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/source"
)

// sightings is the [codec.Observer] that gathers the code and files which inputs bring with them.
type sightings struct {
	cell     *Cell
	fileType reflect.Type

	packages    map[string]bool           // import paths and folders
	names       map[string]bool           // the notebook's types, functions and Type.methods
	closures    map[string]source.Closure // the notebook's, by ID
	listedFiles map[string]bool
	strings     map[string]bool
}

func newSightings(c *Cell, fileType reflect.Type) *sightings {
	return &sightings{
		cell: c, fileType: fileType,
		packages: map[string]bool{}, names: map[string]bool{}, closures: map[string]source.Closure{},
		listedFiles: map[string]bool{}, strings: map[string]bool{},
	}
}

func (s *sightings) addTo(reach *source.Reach) {
	for _, name := range slices.Sorted(maps.Keys(s.names)) {
		if typeName, method, ok := strings.Cut(name, "."); ok {
			reach.AddMethod(typeName, method)
		} else {
			reach.AddName(name)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.closures)) {
		reach.AddClosure(s.closures[id])
	}
}

const longestPath = 4096

func (s *sightings) Text(v reflect.Value) {
	if v.Type() == s.fileType {
		s.listedFiles[v.String()] = true
	} else if v.Len() <= longestPath {
		s.strings[v.String()] = true
	}
}

func (s *sightings) Type(pkgPath, name string) {
	if unescaped, err := url.PathUnescape(pkgPath); err == nil { // symbols spell some dots %2e
		pkgPath = unescaped
	}
	if pkgPath == "main" || pkgPath == s.cell.build.Info.Main.Path { // the second in a %test cell
		s.names[name] = true
	} else {
		s.packages[pkgPath] = true
	}
}

var (
	// The runtime's names for function literals, and for declared functions and methods.
	literalName  = regexp.MustCompile(`\.func\d+(\.\d+|\.func\d+)*$`)
	declaredName = regexp.MustCompile(`^((?:.*/)?[^./]+)\.([\pL\d_.]+)$`)
	receiver     = strings.NewReplacer("(*", "", ")", "")
)

// Func identifies a function value by its code, if it carries nothing else.
func (s *sightings) Func(pc uintptr) (id string, err error) {
	frame, _ := runtime.CallersFrames([]uintptr{pc + 1}).Next() // it expects a return address
	declared := declaredName.FindStringSubmatch(receiver.Replace(frame.Function))
	switch {
	case literalName.MatchString(frame.Function):
		id, err = s.literal(frame)
	case declared == nil || declared[1] == "reflect":
		err = errors.New("is bound to a receiver or to type arguments")
	default:
		s.Type(declared[1], declared[2])
		id = frame.Function
	}
	if err != nil {
		return "", fmt.Errorf("this function %w, which hides what it computes; build the value inside the kept function, and list the variables that it is made from", err)
	}
	return id, nil
}

func (s *sightings) literal(frame runtime.Frame) (string, error) {
	// Frame.Line is that of the first instruction, which may be anywhere in the body.
	start := reflect.ValueOf(frame).FieldByName("startLine")
	if !start.CanInt() {
		return "", errors.New("cannot be traced to its source by this version of Go")
	}
	line := int(start.Int())
	if s.cell.build.Owns(frame.File) {
		closure, err := s.cell.program.Closure(frame.File, line)
		if err != nil {
			return "", err
		}
		id := closure.ID()
		s.closures[id] = closure
		return id, nil
	}
	file, err := source.Parse(frame.File)
	if err != nil {
		return "", errors.New("has no source to read")
	}
	closure, err := file.Closure(frame.File, line)
	if err != nil {
		return "", err
	}
	// Inlining puts the caller's package in the function's name, so go by the folder.
	dir := filepath.Dir(frame.File)
	s.packages[dir] = true
	return fmt.Sprintf("%q %d %x", frame.File, line, closure.ID()), nil
}
